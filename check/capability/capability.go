// Package capability holds CAP-01, which counts the actions that a homepage
// declares in JSON-LD, by the method that friendly4AI publishes. An audit runs it
// by default. It has a score of its own and never changes the overall one.
package capability

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
)

const id = "CAP-01"

// Checks returns CAP-01, in a new slice.
func Checks() []check.Check {
	return []check.Check{check.Func(check.Info{
		ID: id, Title: "Declared capabilities",
		Rule:     "Pass (100): the JSON-LD declares two or more distinct actions. Warn (50): one, or only vague ones. Fail (0): none.",
		Why:      "A declared action tells an agent what can be done, where, and with which inputs.",
		Fix:      "Declare at least two things that a visitor can do as potentialAction entries, each with an Action type, a name and a target.",
		Source:   "friendly4AI, Machine-Readable Capability Metadata",
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail},
	}, judge)}
}

// A Summary is what a site declares that it can do. Its text is the site's own.
type Summary struct {
	// Score is 100 for two or more Items, 50 for one or if Vague, and otherwise 0.
	Score int `json:"score"`
	// Vague means that there are action properties, but nothing in them counts.
	Vague bool `json:"vague"`
	// Inconclusive means that an outage or a limit hid part of the page.
	Inconclusive bool   `json:"inconclusive"`
	Items        []Item `json:"items"`
}

// An Item is one distinct action, as [jsonld.Capability] describes it.
type Item struct {
	Type   string  `json:"type"`
	Name   string  `json:"name"`
	Target string  `json:"target"`
	Method string  `json:"method"`
	Inputs []Input `json:"inputs"`
	// Notes say what would hinder an agent. They do not change the score.
	Notes []string `json:"notes"`
	// Line is in the homepage, and Pointer in the JSON-LD block around it.
	Line    int    `json:"line"`
	Pointer string `json:"pointer"`
}

// An Input is a parameter of an action.
type Input struct {
	Name     string `json:"name"`
	Required bool   `json:"required"`
}

func newItem(c jsonld.Capability) Item {
	inputs := make([]Input, len(c.Inputs))
	for i, input := range c.Inputs {
		inputs[i] = Input(input)
	}
	return Item{c.Type, c.Name, c.Target, c.Method, inputs, append([]string{}, c.Notes...), c.Place.Line, c.Place.Pointer}
}

// Summarize returns the Summary behind CAP-01's result, given the results of a
// site's checks by id. It is nil if that check did not run to its end.
func Summarize(ctx context.Context, site *check.Site, results map[string]check.Result) *Summary {
	result := results[id]
	if result.Status != check.Pass && result.Status != check.Warn && result.Status != check.Fail {
		return nil
	}
	summary, err := summarize(ctx, site)
	if err != nil {
		return nil
	}
	summary.Inconclusive = result.Inconclusive
	return &summary
}

var summarize = check.Memo(func(ctx context.Context, site *check.Site) (Summary, error) {
	items, vague := site.Graph(ctx).Capabilities()
	summary := Summary{Score: 50 * min(len(items), 2), Vague: vague, Items: make([]Item, len(items))}
	for i, item := range items {
		summary.Items[i] = newItem(item)
	}
	if vague {
		summary.Score = 50
	}
	return summary, nil
})

func judge(ctx context.Context, site *check.Site) (check.Result, error) {
	summary, err := summarize(ctx, site)
	if err != nil {
		return check.Result{}, err
	}
	var r check.Result
	var labels []string
	for _, item := range summary.Items {
		if labels = append(labels, label(item)); len(r.Evidence) < 10 {
			note := strings.Join(append([]string{label(item)}, item.Notes...), "; ")
			if sitedata.IsBoilerplate(item.Type, len(item.Inputs)) {
				note += "; counted, but plugins add it to every page"
			}
			r.Evidence = append(r.Evidence, sitedata.At(ctx, site, jsonld.Place{Line: item.Line, Pointer: item.Pointer}, item.Target, note))
		}
	}
	switch {
	case len(labels) > 1:
		r.Status, r.Message = check.Pass, "The page declares "+prose.Count(len(labels), "action")+": "+prose.List(labels)+"."+boilerplateRemark(ctx, site, summary.Items)
		return r, nil
	case len(labels) == 1:
		r.Status, r.Message = check.Warn, "The page declares only one action: "+labels[0]+"."
	case summary.Vague:
		r.Status, r.Message = check.Warn, "The JSON-LD has potentialAction or action, but nothing there has an Action type, a name or a target."
	default:
		r.Status, r.Message = check.Fail, "The page declares no action in JSON-LD."
	}
	r.Evidence = append(r.Evidence, sitedata.Uncounted(site.Page(ctx), site.Graph(ctx))...)
	r.Example = sitedata.ActionsExample(ctx, site)
	return r, nil
}

func boilerplateRemark(ctx context.Context, site *check.Site, items []Item) string {
	switch {
	case slices.ContainsFunc(items, func(item Item) bool { return !sitedata.IsBoilerplate(item.Type, len(item.Inputs)) }):
		return ""
	case sitekind.Of(ctx, site).Sells:
		return " Plugins add these to every page, and none is a way to buy, book or apply (see TRU-04)."
	}
	return " Plugins add these to every page."
}

func label(item Item) string {
	if item.Type != "" && item.Name != "" {
		return safetext.Excerpt(item.Type, 40) + " " + safetext.Quote(item.Name)
	}
	return safetext.Excerpt(cmp.Or(item.Type, item.Name, item.Target), 80)
}
