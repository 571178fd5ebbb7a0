package legibility

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/check/legibility/internal/timetext"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
)

var timeSensitive = criterion{
	id: "C2", title: "Time-sensitive markup", publicInterest: VeryHigh,
	signals: "Given an Event, or text that announces one with its date: startDate; endDate; and if the text says cancelled or postponed, eventStatus. " +
		"Given a LocalBusiness, or text with weekdays and a span of times: structured opening hours. " +
		"Given a validThrough, or text with a deadline or an offer's end: validThrough or priceValidUntil. Microdata and RDFa count. Na if none of this is on the page.",
	why:    "Hours and deadlines in prose cannot be filtered on, so an agent cannot say who is open or what closes soon.",
	fix:    "Repeat the page's opening hours, event dates and deadlines in JSON-LD.",
	assess: assessTimeSensitive,
}

func assessTimeSensitive(ctx context.Context, site *check.Site, a *assessment) {
	m := readMarkup(ctx, site)
	cues := timetext.Scan(ctx, m.page.Text(), sitedata.Language(ctx, site), site.Now())
	assessEvent(m, a, cues)
	assessHours(ctx, site, m, a, cues.Hours)
	assessValidity(m, a, cues.Deadline)
	if a.grade() == 0 {
		a.skipReason = "the page gives no opening hours, event dates or deadlines"
	}
	m.explainGaps(a)
}

// withProse adds to an unmet signal the words of the page that make it apply.
func (m markup) withProse(o observation, span timetext.Span, what string) observation {
	if o.met || !span.Found() {
		return o
	}
	text := m.page.Text()
	o.value = "the text gives " + what + " (" + safetext.Quote(text[span.Start:span.End]) + ") but " + o.value
	o.evidence = append(o.evidence, check.Evidence{URL: m.page.URL(), Line: m.page.LineAt(span.Start), Excerpt: around(text, span), Note: what + " in prose"})
	return o
}

// around returns a span with a few words of its line on either side.
func around(text string, span timetext.Span) string {
	const margin = 40
	before, after := text[max(span.Start-margin, 0):span.Start], text[span.End:min(span.End+margin, len(text))]
	if i := strings.LastIndexByte(before, '\n'); i >= 0 || len(before) < margin {
		before = before[i+1:]
	} else {
		_, before, _ = strings.Cut(before, " ")
	}
	if line, _, ends := strings.Cut(after, "\n"); ends || len(after) < margin {
		after = line
	} else {
		after = after[:max(strings.LastIndexByte(after, ' '), 0)]
	}
	return text[span.Start-len(before) : span.End+len(after)]
}

// isAttendable leaves out broadcasts and page interactions, which descend from Event.
func isAttendable(node *jsonld.Node) bool {
	return slices.ContainsFunc(node.Types(), func(name string) bool {
		return descends(name, "Event") && !descends(name, "PublicationEvent", "UserInteraction")
	})
}

// dateHolder returns an event's Schedule if the date is there, and else the event.
func dateHolder(event *jsonld.Node, property string) *jsonld.Node {
	if schedule, _ := firstValue(event, "eventSchedule"); !event.Has(property) && schedule.Node().Has(property) {
		return schedule.Node()
	}
	return event
}

func assessEvent(m markup, a *assessment, cues timetext.Cues) {
	const startName, endName, statusName = "an Event's startDate", "an Event's endDate", "eventStatus, for a cancelled or postponed event"
	calledOff := cues.CalledOff.Found()
	event := best(where(m.graph.OfType("Event"), isAttendable), func(n *jsonld.Node) int {
		return countTrue(dateHolder(n, "startDate").Has("startDate"), dateHolder(n, "endDate").Has("endDate"), calledOff && n.Has("eventStatus"))
	})
	if event == nil && !cues.Event.Found() {
		const why = "there is no Event, and the text announces none"
		a.note("start-date", startName, NotApplicable, why)
		a.note("end-date", endName, NotApplicable, why)
		a.note("event-status", statusName, NotApplicable, why)
		return
	}
	start := m.withProse(observed(false, "there is no Event"), cues.Event, "an event's date")
	end, status := start, observed(false, "there is no eventStatus")
	if event != nil {
		start, end, status = m.eventDate(event, "startDate"), m.eventDate(event, "endDate"), m.declaredOn(event, "eventStatus")
	}
	const fix = "Describe each event as an Event with a startDate and an endDate."
	a.score("start-date", startName, start, fix)
	a.score("end-date", endName, end, fix)
	if calledOff {
		a.score("event-status", statusName, m.withProse(status, cues.CalledOff, "a change of plan"), "Set eventStatus to EventCancelled or EventPostponed, and keep the original dates.")
	} else {
		a.note("event-status", statusName, NotApplicable, "the text calls nothing off, and "+status.value)
	}
	if !a.lacks("start-date", "end-date", "event-status") {
		return
	}
	adviseMerge(a, event)
	a.suggest(extending(event, "Event", "").add(`"name": %s`, cmp.Or(event.Text("name"), "TODO: the name of the event")).
		addIf(!start.met, `"startDate": "TODO: when it starts, in ISO 8601"`).
		addIf(!end.met, `"endDate": "TODO: when it ends, in ISO 8601"`).
		addIf(a.lacks("event-status"), `"eventStatus": "TODO: https://schema.org/EventCancelled or https://schema.org/EventPostponed"`).
		addIf(event == nil, `"location": {"@type": "Place", "name": "TODO: the venue", "address": "TODO: its address"}`).script())
}

func (m markup) eventDate(event *jsonld.Node, property string) observation {
	holder := dateHolder(event, property)
	o := m.declaredOn(holder, property)
	switch {
	case !o.met:
		o.evidence = append(o.evidence, m.atNode(event))
	case !date.IsISO(holder.Text(property)):
		o.evidence[0].Note += ": counted, but not ISO 8601, so an agent may misread it"
	}
	return o
}

func assessHours(ctx context.Context, site *check.Site, m markup, a *assessment, inProse timetext.Span) {
	const name = "structured opening hours"
	hours := m.declared("openingHoursSpecification", "openingHours", "specialOpeningHoursSpecification", "hoursAvailable").
		otherwise("there is no openingHoursSpecification")
	if node := first(m.graph.OfType("OpeningHoursSpecification")); !hours.met && node != nil {
		hours = observed(true, "there is an OpeningHoursSpecification", m.atNode(node))
	}
	org := sitedata.OwnOrganization(ctx, site)
	business := org
	if !business.Is("LocalBusiness") {
		// One that the page only reviews or lists has its hours on its own site.
		business = first(where(m.graph.OfType("LocalBusiness"), func(n *jsonld.Node) bool { return !sitekind.IsMentioned(n, sitekind.Of(ctx, site).Article) }))
	}
	switch {
	case business == nil && !inProse.Found():
		a.note("opening-hours", name, NotApplicable, "there is no LocalBusiness, the text gives no hours, and "+hours.value)
		return
	case business != nil && !hours.met:
		hours = observed(false, "the "+sitedata.TypeName(business)+" has no opening hours", m.atNode(business))
	}
	a.score("opening-hours", name, m.withProse(hours, inProse, "opening hours"), "Give your hours as an OpeningHoursSpecification.")
	if hours.met {
		return
	}
	const week = `{
  "@type": "OpeningHoursSpecification",
  "dayOfWeek": ["TODO: each day with these hours, by its English name"],
  "opens": "TODO: the opening time, as hh:mm",
  "closes": "TODO: the closing time, as hh:mm"
}`
	adviseMerge(a, cmp.Or(business, org))
	if business == nil { // an Organization that is no place can give hours only on a contact point
		a.suggest(organizationExample(ctx, site).add(`"contactPoint": {"@type": "ContactPoint", "hoursAvailable": ` + week + "}").script())
		return
	}
	id := ""
	if business == org {
		id = site.Origin(ctx) + organizationID
	}
	a.suggest(extending(business, "LocalBusiness", id).
		add(`"name": %s`, cmp.Or(business.Text("name"), "TODO: the name of the place")).add(`"openingHoursSpecification": ` + week).script())
}

func assessValidity(m markup, a *assessment, inProse timetext.Span) {
	const name = "validThrough or priceValidUntil"
	validity := m.declared("validThrough", "priceValidUntil")
	if !inProse.Found() && !m.declared("validThrough").met {
		a.note("valid-through", name, NotApplicable, "the text gives no deadline, and "+validity.value)
		return
	}
	a.score("valid-through", name, m.withProse(validity, inProse, "a deadline"), "Give the last day of an offer or of an application window as an Offer's validThrough.")
	if !validity.met {
		offer := first(m.graph.OfType("Offer"))
		adviseMerge(a, offer)
		a.suggest(extending(offer, "Offer", "").addIf(offer == nil, `"name": "TODO: what is offered until then"`).
			add(`"validThrough": "TODO: its last day, as YYYY-MM-DD"`).script())
	}
}
