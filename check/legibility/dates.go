package legibility

import (
	"context"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

var dates = criterion{
	id: "C1", title: "Machine-readable dates",
	signals: "datePublished; dateModified; a time element with a datetime; there are such dates, all in ISO 8601, and nothing was modified before it was published.",
	why:     "An agent that cannot date a page must guess from prose or take it for stale.",
	fix:     "Give the page a datePublished and a dateModified in JSON-LD, and wrap the dates that it shows in time elements.",
	assess:  assessDates,
}

func assessDates(ctx context.Context, site *check.Site, a *assessment) {
	m := readJSONLD(ctx, site)
	published, modified := m.declared("datePublished"), m.declared("dateModified")
	var review dateReview
	for node := range m.graph.Nodes() {
		if ctx.Err() == nil && node.Has("datePublished", "dateModified") {
			review.readNode(m, node)
		}
	}
	element, elements := observed(false, "no time element has a datetime"), 0
	for t := range m.page.Times() {
		if t.DateTime == "" || strings.HasPrefix(t.DateTime, sitedata.Todo) {
			continue
		}
		place := func(note string) check.Evidence {
			return check.Evidence{URL: m.page.URL(), Line: t.Line, Excerpt: t.DateTime, Note: note}
		}
		if elements++; elements == 1 {
			element.evidence = append(element.evidence, place("a time element"))
		}
		if !isTimeOrDuration(t.DateTime) {
			review.readDate("a time element's datetime", t.DateTime, place)
		}
	}
	if elements > 0 {
		element.met, element.value = true, prose.Count(elements, "time element")+prose.Plural(elements, " has", " have")+" a datetime"
	}
	sound := observed(review.count > 0, "the dates are ISO 8601 and in order ("+strconv.Itoa(review.count)+" in all)")
	soundFix := "Write dates in ISO 8601, as 2026-03-31 or 2026-03-31T09:00:00+01:00."
	switch {
	case review.fault != "":
		sound = observed(false, review.fault, review.evidence...)
		if review.backwards {
			soundFix += " A dateModified cannot be earlier than its datePublished."
		}
	case review.count == 0:
		sound.value = "there is no date to read"
	}
	a.score("published", "datePublished", published, "Give the page a datePublished in JSON-LD.")
	a.score("modified", "dateModified", modified, "Give the page a dateModified, and change it whenever the content changes.")
	a.score("time-element", "a time element with a datetime", element, "Wrap the dates that the page shows in time elements.")
	a.score("sound-dates", "the dates are ISO 8601, and none is modified before it is published", sound, soundFix)
	m.explainGaps(a)
	suggestDates(ctx, site, m, a)
}

// A dateReview counts dates and keeps what is wrong with them.
type dateReview struct {
	count     int
	fault     string // the first
	backwards bool
	evidence  []check.Evidence
}

func (r *dateReview) noteFault(subject, text, fault string, place func(note string) check.Evidence) {
	if r.fault == "" {
		r.fault = subject + " " + safetext.Quote(text) + " is " + fault
	}
	if len(r.evidence) < maxListed {
		r.evidence = append(r.evidence, place(subject+" is "+fault))
	}
}

func (r *dateReview) readDate(subject, text string, place func(note string) check.Evidence) bool {
	r.count++
	sound := date.IsISO(text)
	if !sound {
		r.noteFault(subject, text, "not ISO 8601", place)
	}
	return sound
}

func (r *dateReview) readNode(m markup, node *jsonld.Node) {
	at := func(value jsonld.Value) func(string) check.Evidence {
		return func(note string) check.Evidence { return m.at(value.Place(), value.Text(), note) }
	}
	published := "" // the earliest
	for value := range node.Values("datePublished") {
		if text := value.Text(); r.readDate("datePublished", text, at(value)) && (published == "" || isEarlier(text, published)) {
			published = text
		}
	}
	for value := range node.Values("dateModified") {
		if text := value.Text(); r.readDate("dateModified", text, at(value)) && published != "" && isEarlier(text, published) {
			r.backwards = true
			r.noteFault("dateModified", text, "before its datePublished", at(value))
		}
	}
}

// isEarlier compares two ISO 8601 dates. If either has no time of day, only their
// days are compared.
func isEarlier(a, b string) bool {
	dayA, _, timedA := strings.Cut(a, "T")
	dayB, _, timedB := strings.Cut(b, "T")
	if !timedA || !timedB {
		if strings.HasPrefix(dayA, dayB) || strings.HasPrefix(dayB, dayA) {
			return false
		}
		a, b = dayA, dayB
	}
	timeA, okA := date.Parse(a)
	timeB, okB := date.Parse(b)
	return okA && okB && timeA.Before(timeB)
}

// isTimeOrDuration reports whether a datetime is valid and holds no
// date, such as 09:30, PT2H or 1h 30m.
func isTimeOrDuration(text string) bool {
	switch {
	case len(text) >= 5 && text[2] == ':':
		return date.IsISO("2000-01-01T" + text)
	case len(text) >= 3 && text[0] == 'P':
		return strings.Trim(text[1:], "0123456789.,YMWDTHS") == "" && strings.ContainsAny(text, "0123456789")
	}
	startsWithDigit, endsWithUnit := text[0]-'0' < 10, text[len(text)-1] >= 'a'
	return startsWithDigit && endsWithUnit && strings.Trim(text, "0123456789. wdhms") == ""
}

func suggestDates(ctx context.Context, site *check.Site, m markup, a *assessment) {
	if a.lacks("published", "modified") {
		// The entity that has one of the dates should get the other.
		node := best(m.graph.OfType("WebPage", "Article"), func(n *jsonld.Node) int { return countTrue(n.Has("datePublished", "dateModified")) })
		typ := typeUnder(node, "WebPage")
		if node.Is("Article") {
			typ = typeUnder(node, "Article")
		}
		adviseMerge(a, node)
		a.suggest(newEntity(typ, pageID(ctx, site, node)).
			addIf(a.lacks("published"), `"datePublished": %s`, taggedDate(m.page, "article:published_time", "TODO: the day that it first appeared, as YYYY-MM-DD")).
			addIf(a.lacks("modified"), `"dateModified": %s`, taggedDate(m.page, "article:modified_time", "TODO: the day of its last real change, as YYYY-MM-DD")).script())
	}
	if a.lacks("time-element") {
		a.suggest(`<time datetime="TODO: a date that the page shows, as YYYY-MM-DD">TODO: the same in words</time>`)
	}
}

// taggedDate returns the date in a meta tag, if it is ISO 8601.
func taggedDate(p *page.Page, name, fallback string) string {
	if meta, _ := p.Meta(name); date.IsISO(meta.Content) {
		return meta.Content
	}
	return fallback
}
