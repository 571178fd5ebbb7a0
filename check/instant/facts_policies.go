package instant

import (
	"context"
	"fmt"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/safetext"
)

var policyKinds = [...]struct {
	topic         keyword.Topic
	name, example string
}{
	{keyword.Terms, "terms", `<a href="TODO: the address of your terms">Terms</a>`},
	{keyword.Privacy, "privacy", `<a href="TODO: the address of your privacy policy">Privacy</a>`},
	{keyword.Refund, "refunds or returns", `<a href="TODO: the address of your refund policy, if you have one">Refunds</a>`},
	{keyword.Cancellation, "cancellation", `<a href="TODO: the address of your cancellation policy, if you have one">Cancellation</a>`},
}

func judgePolicies(ctx context.Context, site *check.Site) check.Result {
	var r check.Result
	var found, examples []string
	links, chance := sitedata.PolicyLinks(ctx, site)
	for _, kind := range policyKinds {
		link, sure := sitedata.BestLink(links, kind.topic, true)
		if link == nil {
			examples = append(examples, kind.example)
			continue
		}
		note := kind.name
		if !sure {
			note += ": counted for its words, but it may not lead to a policy of yours"
		}
		found, r.Evidence = append(found, kind.name), append(r.Evidence, sitedata.LinkEvidence(site.Page(ctx), link.Link, note))
	}
	switch len(found) {
	case 0:
		r.Status, r.Message = fail, "The page links to no terms, privacy, refund or cancellation policy."
	case 1:
		r.Status, r.Message = warn, "The page links to only one kind of policy: "+found[0]+"."
	default:
		r.Status, r.Message = pass, fmt.Sprintf("The page links to %d kinds of policy: %s.", len(found), strings.Join(found, ", "))
		return r
	}
	for _, near := range nearLink(ctx, site, keyword.NearPolicy, "not counted: it does not say terms, privacy, refunds, returns or cancellation") {
		if len(r.Evidence) == 0 || near.Excerpt != r.Evidence[0].Excerpt {
			r.Evidence = append(r.Evidence, near)
		}
	}
	if chance != nil {
		r.Evidence = append(r.Evidence, sitedata.LinkEvidence(site.Page(ctx), chance.Link, "not counted: it holds one of the words, but is not the name of a policy"))
	}
	r.Evidence, r.Example = append(r.Evidence, languageGap(ctx, site)...), strings.Join(examples, "\n")
	return r
}

// languageGap says so if links in the page's own language could not be understood.
func languageGap(ctx context.Context, site *check.Site) []check.Evidence {
	home, lang := site.Page(ctx), sitedata.Language(ctx, site)
	if home.Count("a") == 0 || keyword.Knows(lang) {
		return nil
	}
	return []check.Evidence{{URL: home.URL(), Note: "we have no keywords for the language " + safetext.Quote(lang) + ", so only English words were looked for"}}
}
