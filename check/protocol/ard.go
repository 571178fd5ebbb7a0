package protocol

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
)

const ardPath = wellKnown + "ard.json"

func ardCheck() check.Check {
	return define(check.Info{
		ID: "PRO-14", Title: "ARD resource catalog",
		Rule: "Reads what an Agentmap line or rel=ard names, or else " + ardPath + " or the former ai-catalog. Pass: each entry has an identifier, a type, and one of url and data. " +
			"Warn: only the former name, no entries, no displayName, or an identifier that is not a urn:air. Fail: a required field is missing or wrong, or a pointer is dead. NA: there is none.",
		Why:    "The catalog is how agents find a site's MCP servers, agents and skills without guessing.",
		Fix:    "Publish the catalog at " + ardPath + ". Give each entry an identifier, a displayName, a type, and either url or data.",
		Source: "Agentic Resource Discovery 0.91, as Lighthouse describes it",
	}, resultOf(resourceCatalog), func(ctx context.Context, site *check.Site) string {
		return snippet.JSON(`{
  "entries": [{
    "identifier": %s,
    "displayName": %s,
    "type": "`+mcpCardType+`",
    "url": %s
  }]
}`, "urn:air:"+domain(ctx, site)+":mcp:main", sitedata.Name(ctx, site), site.Origin(ctx)+"/mcp/server-card")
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
		r.each(ctx, pointed, func(_ check.File, root jsondoc.Value) { r.read(root) })
	} else {
		former := home.formerResources
		if len(former) == 0 {
			former = guesses(wellKnown + "ai-catalog.json")
		}
		r.first(ctx, append(guesses(ardPath), former...), func(index int, root jsondoc.Value) {
			if index > 0 && len(r.unread) == 0 {
				r.Warn(root, "is found only under its former name, ai-catalog: publish it at "+ardPath+" too")
			}
			r.read(root)
		})
	}
	return finding{r.result("The resource catalog", "There is no ARD resource catalog."), r.cards, r.unread}, err
})

type ardReview struct {
	review
	cards        []lead
	servers, a2a int // cards of each kind so far
}

func (r *ardReview) read(root jsondoc.Value) {
	entries := root.Get("entries")
	if r.Is(entries, jsondoc.Array) && entries.Len() == 0 {
		r.Warn(entries, "is empty")
	}
	for entry := range r.objects(entries) {
		if id := entry.Get("identifier"); r.Text(id) != "" && !isAIR(id.Text()) {
			r.Warn(id, "is not of the form urn:air:<domain>:<name>")
		}
		if name := entry.Get("displayName"); name.Text() == "" { // MCP's own examples leave it out
			r.Warn(name, "is missing")
		}
		kind := entry.Get("type")
		if former := entry.Get("mediaType"); !kind.Exists() && former.Exists() {
			r.Warn(former, "is named type in the current version")
			kind = former
		}
		mediaType, _, _ := strings.Cut(r.Text(kind), ";")
		switch address, data := entry.Get("url"), entry.Get("data"); {
		case address.Exists() == data.Exists():
			r.Fail(entry, "must have exactly one of url and data")
		case data.Exists() || r.Text(address) != "":
			r.keep(strings.ToLower(strings.TrimSpace(mediaType)), address, data)
		}
	}
	r.describe(check.Evidence{URL: root.URL()}, "a resource catalog of "+prose.Count(entries.Len(), "resource"))
}

func (r *ardReview) keep(mediaType string, address, data jsondoc.Value) {
	count := &r.servers
	if mediaType == a2aCardType {
		count = &r.a2a
	} else if mediaType != mcpCardType {
		return
	}
	if *count++; *count > maxLeads {
		return
	}
	l := lead{inline: data}
	if address.Exists() {
		l = leadAt(address)
	}
	l.mediaType = mediaType
	r.cards = append(r.cards, l)
}

func isAIR(identifier string) bool {
	rest, ok := strings.CutPrefix(identifier, "urn:air:")
	publisher, name, _ := strings.Cut(rest, ":")
	return ok && publisher != "" && name != ""
}
