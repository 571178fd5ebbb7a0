package truth

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/truth/internal/placeholder"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
)

const replacePlaceholders = "Put the real value in place of each placeholder, or take the property out. Where a template writes it, mend the template or the setting that it reads."

func valuesCheck() check.Check {
	return check.Func(check.Info{
		ID: "TRU-01", Title: "Real values",
		Rule: "Fail: JSON-LD, llms.txt or an agent manifest holds a placeholder: a TODO, an unrendered template, lorem ipsum, \"Your Company\" and its kin, a theme's default, " +
			"undefined or null as text, or an address at example.com, .org or .net. Warn: an address or a contact point has no content, or a sameAs is a network's front page or a share link. " +
			"Na: there is none of the three. Otherwise pass. Of a further page, only the JSON-LD is judged.",
		Why:      "An agent repeats a placeholder to its user as a fact.",
		Fix:      replacePlaceholders,
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Warn, check.Fail, check.NA},
		Scope:    check.EachPage,
	}, judgeValues)
}

// maxFaults bounds the faults of one sort that are pointed at. Finding a place costs a pass over its document.
const maxFaults = 10

// A faultList counts faults, and keeps the places of the first.
type faultList struct {
	count  int
	places []check.Evidence
}

// add calls at only if the place will be kept.
func (l *faultList) add(note string, at func() check.Evidence) {
	if l.count++; len(l.places) < maxFaults {
		place := at()
		place.Note = note
		l.places = append(l.places, place)
	}
}

func (l *faultList) summary(noun string) string {
	first := l.places[0].Note
	if excerpt := l.places[0].Excerpt; excerpt != "" {
		first += " (" + safetext.Quote(excerpt) + ")"
	}
	if l.count == 1 {
		return "Agents are given 1 " + noun + ": " + first + "."
	}
	return "Agents are given " + prose.Count(l.count, noun) + ". The first: " + first + "."
}

// A valueReview gathers what TRU-01 finds.
type valueReview struct {
	site                 *check.Site
	page                 string   // its URL
	read                 []string // what there was to judge
	placeholders, hollow faultList
	unread               []check.Evidence
}

func judgeValues(ctx context.Context, site *check.Site) (check.Result, error) {
	r := valueReview{site: site}
	var err error
	if !site.Inner() { // first, so that the files are asked for beside the homepage
		err = r.readFiles(ctx)
	}
	r.readGraph(ctx)
	result := check.Result{Status: check.Pass, Inconclusive: len(r.unread) > 0, Evidence: slices.Concat(r.placeholders.places, r.hollow.places, r.unread)}
	switch {
	case r.placeholders.count > 0:
		result.Status, result.Message, result.Inconclusive = check.Fail, r.placeholders.summary("placeholder"), false
	case r.hollow.count > 0:
		result.Status, result.Message = check.Warn, r.hollow.summary("hollow value")
		result.Fix = "Fill in each address and contact point, and list in sameAs only the addresses of your own profiles. Take out what you have no value for."
	case len(r.read) > 0:
		result.Message = "There is no placeholder in " + prose.List(r.read) + "."
	default:
		result.Status, result.Message = check.NA, "There is no JSON-LD, llms.txt or agent manifest to judge."
	}
	return result, err
}

func (r *valueReview) readGraph(ctx context.Context) {
	graph := r.site.Graph(ctx)
	if graph.Blocks() == 0 {
		return
	}
	r.page = r.site.Homepage(ctx).URL
	broken := graph.Errors()
	if len(broken) < graph.Blocks() {
		r.read = append(r.read, "the JSON-LD")
	}
	for node := range graph.Nodes() {
		if ctx.Err() != nil {
			return
		}
		r.readNode(ctx, node)
	}
	for property, value := range graph.Absent() {
		if value.Text() != "" {
			r.addValue(ctx, &r.placeholders, "the "+safetext.Excerpt(property, 40)+" is "+string(placeholder.Todo), value)
		} else if property == "address" || property == "contactPoint" {
			r.addValue(ctx, &r.hollow, "the "+property+" has no content", value)
		}
	}
	for _, fault := range broken {
		if placeholder.HoldsTemplate(fault.Excerpt) {
			r.placeholders.add("a JSON-LD block does not parse, as it holds "+string(placeholder.Template), func() check.Evidence {
				return check.Evidence{URL: r.page, Line: fault.Line, Excerpt: fault.Excerpt}
			})
		}
	}
}

func (r *valueReview) readNode(ctx context.Context, node *jsonld.Node) {
	if id := node.ID(); !strings.HasPrefix(id, r.page) && !node.Has("url") { // with a url, that one is judged
		if kind := placeholder.InText(id, r.page); kind == placeholder.Address || kind == placeholder.Template {
			r.placeholders.add("an @id is "+string(kind), func() check.Evidence { return sitedata.At(ctx, r.site, node.Place(), id, "") })
		}
	}
	for property := range node.Properties() {
		judge := judgeFor(node, property)
		if judge == nil {
			continue
		}
		for value := range node.Values(property) {
			if ctx.Err() != nil {
				return
			}
			if kind := judge(value.Text(), r.page); kind != "" {
				r.addValue(ctx, &r.placeholders, subject(node, property)+" is "+string(kind), value)
			} else if lack := hollowness(node, property, value); lack != "" {
				r.addValue(ctx, &r.hollow, subject(node, property)+" "+lack, value)
			}
		}
	}
}

// judgeFor returns nil for a property that holds code, single words or a visitor's own.
func judgeFor(node *jsonld.Node, property string) func(text, page string) placeholder.Kind {
	switch property {
	case "keywords", "articleSection", "codeSampleType", "valuePattern":
		return nil
	case "text", "articleBody":
		if node.Is("SoftwareSourceCode", "Comment", "SocialMediaPosting") && !node.Is("BlogPosting", "Question", "Answer") {
			return nil
		}
	case "name", "legalName":
		if node.Is("Organization", "Person", "WebSite", "Brand", "Product", "Service") {
			return placeholder.InName
		}
	case "telephone", "faxNumber":
		return placeholder.InTelephone
	}
	return placeholder.InText
}

func subject(node *jsonld.Node, property string) string {
	return "the " + sitedata.TypeName(node) + "'s " + safetext.Excerpt(property, 40)
}

func (r *valueReview) addValue(ctx context.Context, list *faultList, note string, value jsonld.Value) {
	list.add(note, func() check.Evidence { return sitedata.At(ctx, r.site, value.Place(), value.Text(), "") })
}
