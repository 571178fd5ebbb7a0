package sitedata

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/jsonld"
)

// ActionsExample declares what the page lets a visitor do and the JSON-LD does not yet say,
// and leaves the rest of two actions to be filled in.
func ActionsExample(ctx context.Context, site *check.Site) string {
	declared, _ := site.Graph(ctx).Capabilities()
	isNew := func(kind string) bool {
		return kind != "" && !slices.ContainsFunc(declared, func(c jsonld.Capability) bool { return c.Type == kind })
	}
	var actions []string
	values := []string{WebSiteID(ctx, site)}
	if kind, name, target := linkedAction(ctx, site); isNew(kind) {
		actions, values = append(actions, `{"@type": %s, "name": %s, "target": %s}`), append(values, kind, name, target)
	} else {
		actions = append(actions, unfilledAction)
	}
	if target, parameter := searchOf(ctx, site); target != "" && isNew("SearchAction") {
		actions = append(actions, `{"@type": "SearchAction", "target": {"@type": "EntryPoint", "urlTemplate": %s}, "query-input": "required name=query"}`)
		values = append(values, target+"?"+parameter+"={query}")
	} else if len(declared) == 0 {
		actions = append(actions, `{"@type": "SearchAction", "target": "TODO: the address of your search, with {query} for the words"}`)
	}
	return snippet.JSONLD("\"@type\": \"WebSite\",\n\"@id\": %s,\n\"potentialAction\": [\n  "+strings.Join(actions, ",\n  ")+"\n]", values...)
}

// IsBoilerplate reports whether a declared action is one that plugins add to every page.
func IsBoilerplate(actionType string, inputs int) bool {
	switch actionType {
	case "ReadAction", "CommentAction", "SeekToAction":
		return true
	case "SearchAction":
		// One with several inputs searches flights or rooms, not the site.
		return inputs <= 1
	}
	return false
}

// unfilledAction is a potentialAction for an example, with nothing known.
const unfilledAction = `{"@type": "Action", "name": "TODO: what it does, with a more exact type such as OrderAction", "target": "TODO: the address at which it starts"}`

var (
	actionTypes = [...]string{"QuoteAction", "ReserveAction", "BuyAction", "SubscribeAction", "RegisterAction", "CommunicateAction"}
	actionWords = phrase.Lists("quote", "book, booking, reserve", "buy, checkout", "subscribe", "sign up, signup, start trial", "contact")
)

// linkedAction returns the homepage's plainest call to action as JSON-LD would declare
// it. kind is "" unless a link to another page of the site says what it starts.
func linkedAction(ctx context.Context, site *check.Site) (kind, name, target string) {
	link := MainAction(ctx, site, site.Localized()).Link
	said, u := actionWords(link.Text), otherPage(ctx, site, link.Href)
	if said == 0 || u == nil || u.RawQuery != "" || !isPlainCall(link.Text) {
		return "", "", ""
	}
	return actionTypes[bits.TrailingZeros16(uint16(said))], link.Text, u.String()
}
