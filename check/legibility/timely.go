package legibility

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/legibility/internal/timetext"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
)

var timeSensitive = criterion{
	id: "C2", title: "Time-sensitive markup", publicInterest: VeryHigh,
	signals: "Given an Event, or text that dates one: startDate; endDate; and if the text says cancelled or postponed, eventStatus. " +
		"Given a LocalBusiness, or text with weekdays and times: structured opening hours. " +
		"Given a validThrough, or text with a deadline or an offer's end: validThrough or priceValidUntil. Na if none of this is on the page.",
	why:    "Hours and deadlines in prose cannot be filtered on, so an agent cannot say who is open or what closes soon.",
	fix:    "Repeat the page's opening hours, event dates and deadlines in JSON-LD.",
	assess: assessTimeSensitive,
}

func assessTimeSensitive(ctx context.Context, site *check.Site, a *assessment) {
	m := readMarkup(ctx, site)
	cues := timetext.Scan(ctx, m.page.Text(), sitedata.Language(ctx, site))
	assessEvent(site, m, a, cues)
	assessHours(ctx, site, m, a, cues.Hours)
	assessValidity(site, m, a, cues.Deadline)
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

func assessEvent(site *check.Site, m markup, a *assessment, cues timetext.Cues) {
	const startName, endName, statusName = "an Event's startDate", "an Event's endDate", "eventStatus, for a cancelled or postponed event"
	calledOff := cues.CalledOff.Found()
	event := best(where(m.graph.OfType("Event"), isAttendable), func(n *jsonld.Node) int {
		return countTrue(dateHolder(n, "startDate").Has("startDate"), dateHolder(n, "endDate").Has("endDate"), calledOff && n.Has("eventStatus"))
	})
	if event == nil && !cues.Event.Found() {
		const why = "there is no Event, and the text dates none"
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
	day := site.Now().AddDate(0, 1, 0).Format(time.DateOnly)
	from, to := day+"T18:00:00+00:00", day+"T20:00:00+00:00"
	if known := cmp.Or(event.Text("startDate"), event.Text("endDate")); date.IsISO(known) {
		from, _, _ = strings.Cut(known, "T")
		to = from
	}
	adviseMerge(a, event)
	a.suggest(newEntity(typeUnder(event, "Event"), event.ID()).add(`"name": %s`, cmp.Or(event.Text("name"), "The name of the event")).
		addIf(!start.met, `"startDate": %s`, from).
		addIf(!end.met, `"endDate": %s`, to).
		addIf(a.lacks("event-status"), `"eventStatus": "https://schema.org/EventPostponed"`).
		addIf(event == nil, `"location": {"@type": "Place", "name": "The venue", "address": "Its address"}`).script())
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
		business = first(m.graph.OfType("LocalBusiness"))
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
  "dayOfWeek": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"],
  "opens": "09:00",
  "closes": "17:00"
}`
	adviseMerge(a, cmp.Or(business, org))
	switch {
	case business != org && business != nil:
		a.suggest(newEntity(typeUnder(business, "LocalBusiness"), business.ID()).
			add(`"name": %s`, cmp.Or(business.Text("name"), sitedata.DeclaredName(ctx, site))).add(`"openingHoursSpecification": ` + week).script())
	case business == org:
		a.suggest(organizationExample(ctx, site, "LocalBusiness").add(`"openingHoursSpecification": ` + week).script())
	default: // an Organization that is no place can give hours only on a contact point
		a.suggest(organizationExample(ctx, site, "Organization").add(`"contactPoint": {"@type": "ContactPoint", "hoursAvailable": ` + week + "}").script())
	}
}

func assessValidity(site *check.Site, m markup, a *assessment, inProse timetext.Span) {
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
		a.suggest(newEntity(typeUnder(offer, "Offer"), offer.ID()).
			addIf(offer == nil, `"name": %s`, safetext.Excerpt(around(m.page.Text(), inProse), 100)).
			add(`"validThrough": %s`, site.Now().AddDate(0, 1, 0).Format(time.DateOnly)).script())
	}
}
