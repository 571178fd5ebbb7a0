package protocol

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
)

const ardPath = wellKnown + "ard.json"

func ardCheck() check.Check {
	return define(check.Info{
		ID: "PRO-14", Title: "ARD resource catalog",
		Rule: "Reads what an Agentmap line or rel=ard names, or else " + ardPath + " or the former ai-catalog. Pass: each entry has a urn:air identifier, a displayName, a type, one of url and data, and 2 to 5 representativeQueries. " +
			"Warn: only the former name, no entries, or another number of queries. Fail: a required field is missing or wrong, a trustManifest has no identity, or a pointer is dead. " +
			"Under the former name, what only ARD requires warns. NA: there is none.",
		Why:    "The catalog is how agents find a site's MCP servers, agents and skills without guessing.",
		Fix:    "Publish the catalog at " + ardPath + ". Give each entry an identifier, a displayName, a type, either url or data, and 2 to 5 representativeQueries.",
		Source: "Agentic Resource Discovery 0.91, as Lighthouse describes it",
	}, resultOf(resourceCatalog), func(ctx context.Context, site *check.Site) string {
		return snippet.JSON(`{
  "entries": [{
    "identifier": %s,
    "displayName": "TODO: what people call the resource",
    "type": "TODO: its media type, such as `+mcpCardType+`",
    "url": "TODO: its address",
    "representativeQueries": ["TODO: a request that it serves", "TODO: another"]
  }]
}`, "TODO: urn:air:"+domain(ctx, site)+": and a name for the resource")
	})
}

// leadsOfType returns, in a new slice, the first few leads to one kind of document.
func (f finding) leadsOfType(mediaType string) (leads []lead) {
	for _, l := range f.leads {
		if l.mediaType == mediaType {
			leads = follow(leads, l)
		}
	}
	return leads
}

// resourceCatalog leads to MCP server cards and A2A agent cards.
var resourceCatalog = check.Memo(func(ctx context.Context, site *check.Site) (finding, error) {
	home, err := announcements(ctx, site)
	r := ardReview{review: home.review(site)}
	rules, pointed := r.robotsFile(ctx), slices.Clone(home.resources)
	for line := range rules.Rules.Lines("agentmap") {
		if weburl.ParseStrict(line.Value) == nil {
			r.warnAt(lineOf(rules, line), "the Agentmap line should hold an absolute URL")
		}
		if line.Value != "" {
			pointed = follow(pointed, lead{url: resolve(rules.URL, line.Value), from: lineOf(rules, line)})
		}
	}
	if len(pointed) > 0 {
		r.each(ctx, pointed, func(_ check.File, root jsondoc.Value) { r.read(root, r.Fail) })
	} else {
		former := home.formerResources
		if len(former) == 0 {
			former = guesses(wellKnown + "ai-catalog.json")
		}
		r.first(ctx, append(guesses(ardPath), former...), func(index int, root jsondoc.Value) {
			if index == 0 {
				r.read(root, r.Fail)
				return
			}
			if len(r.unread) == 0 {
				r.Warn(root, "is found only under its former name, ai-catalog: publish it at "+ardPath+" too")
			}
			r.read(root, r.Warn)
		})
	}
	search := searchCards(ctx, site, r.catalogs)
	return finding{r.result("The resource catalog", "There is no ARD resource catalog."), search.cards, slices.Concat(r.unread, search.unread)}, err
})

type ardReview struct {
	review
	catalogs []jsondoc.Value
}

// A complaint is Fail or Warn.
type complaint func(v jsondoc.Value, what string)

// read judges a catalog. breaksARD records what ARD forbids and AI Catalog allows.
func (r *ardReview) read(root jsondoc.Value, breaksARD complaint) {
	r.catalogs = append(r.catalogs, root)
	entries := root.Get("entries")
	if r.Is(entries, jsondoc.Array) && entries.Len() == 0 {
		r.Warn(entries, "is empty")
	}
	for entry := range r.objects(entries) {
		if id := entry.Get("identifier"); r.Text(id) != "" && !airIdentifier.MatchString(id.Text()) {
			breaksARD(id, "is not of the form urn:air:<domain>:<name>, in letters, digits, dots, hyphens and underscores")
		}
		if name := entry.Get("displayName"); strings.TrimSpace(name.Text()) == "" {
			breaksARD(name, "is missing")
		}
		if trust := entry.Get("trustManifest"); trust.Exists() && (!trust.Has("identity") || trust.Get("identity").Raw() == `""`) {
			breaksARD(trust, "must be an object with an identity")
		}
		r.readTarget(entry)
		r.readQueries(entry.Get("representativeQueries"), breaksARD)
	}
	r.describe(check.Evidence{URL: root.URL()}, "a resource catalog of "+prose.Count(entries.Len(), "resource"))
}

var airIdentifier = regexp.MustCompile(`^urn:air:[A-Za-z0-9.-]+(:[A-Za-z0-9._-]+)+$`)

func (r *ardReview) readTarget(entry jsondoc.Value) {
	kind := entry.Get("type")
	if former := entry.Get("mediaType"); !kind.Exists() && former.Exists() {
		r.Warn(former, "is named type in the current version")
		kind = former
	}
	r.Text(kind)
	switch address := entry.Get("url"); {
	case address.Exists() == entry.Has("data"):
		r.Fail(entry, "must have exactly one of url and data")
	case address.Exists():
		r.Text(address)
	}
}

func (r *ardReview) readQueries(queries jsondoc.Value, breaksARD complaint) {
	allStrings := queries.Kind() == jsondoc.Array
	for query := range queries.Items() {
		allStrings = allStrings && query.Kind() == jsondoc.String
	}
	switch n := queries.Len(); {
	case !queries.Exists():
		r.Warn(queries, "is missing, and registries index an entry by 2 to 5 of them")
	case !allStrings:
		breaksARD(queries, "must be an array of strings")
	case n < 2 || n > 5:
		r.Warn(queries, "holds "+strconv.Itoa(n)+", and should hold 2 to 5")
	}
}
