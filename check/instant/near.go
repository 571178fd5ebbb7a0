package instant

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// A near miss is something on the page that its owner may take to meet a rule. A check
// that does not pass points at it, and says why it does not count.

// nearProperty points at a property that is the wanted one in other letter case, or one
// of those that are written in its place.
func nearProperty(ctx context.Context, site *check.Site, node *jsonld.Node, wanted string, alike ...string) []check.Evidence {
	for property := range node.Properties() {
		var why string
		switch {
		case property != wanted && strings.EqualFold(property, wanted):
			why = "it must be spelled " + wanted
		case slices.Contains(alike, property):
			why = "the rule asks for " + wanted
		default:
			continue
		}
		for value := range node.Values(property) {
			return []check.Evidence{sitedata.At(ctx, site, value.Place(), property, "not counted: "+why)}
		}
	}
	return nil
}

// nearMeta points at a meta tag whose content would do for what is wanted.
func nearMeta(p *page.Page, name, wanted string) []check.Evidence {
	meta, _ := p.Meta(name)
	if !sitedata.IsGiven(meta.Content) {
		return nil
	}
	return []check.Evidence{{URL: p.URL(), Line: meta.Line, Excerpt: meta.Content, Note: name + " does not count, but could be copied to " + wanted}}
}

// nearLink points at the link that is most plainly about a topic, if one plainly is.
func nearLink(ctx context.Context, site *check.Site, topic keyword.Topic, note string) []check.Evidence {
	link, sure := sitedata.BestLink(sitedata.Links(ctx, site), topic, false)
	if !sure {
		return nil
	}
	return []check.Evidence{sitedata.LinkEvidence(site.Page(ctx), link.Link, note)}
}

// linkEnding points at the first link whose address ends in one of some lower-case ways.
func linkEnding(p *page.Page, note string, endings ...string) []check.Evidence {
	for link := range p.Links() {
		if hasEnding(strings.TrimRight(link.Href, "/ "), endings...) {
			return []check.Evidence{sitedata.LinkEvidence(p, link, note)}
		}
	}
	return nil
}

func hasEnding(text string, endings ...string) bool {
	for _, ending := range endings {
		if start := len(text) - len(ending); start >= 0 && text[len(text)-1]|0x20 == ending[len(ending)-1]|0x20 && strings.EqualFold(text[start:], ending) {
			return true
		}
	}
	return false
}
