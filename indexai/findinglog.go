package indexai

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readiness/readiness/indexai/internal/textscan"
	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/safetext"
)

// maxListed bounds every list in a report that a site could lengthen.
const maxListed = 20

// A place is where a rule is broken.
type place struct {
	url   string
	value jsonview.Value // gives the pointer and line
	line  int
	node  string
}

// A breach is an Instance that has not been worded yet.
type breach struct {
	place
	found, expected string // an empty found stands for the place's value
	inconclusive    bool
	order           int
}

type tally struct {
	evaluated           bool
	count, inconclusive int
	kept                []breach
}

// A findingLog records what one goroutine finds.
type findingLog struct {
	rules [ruleCount]tally
	// order ranks new breaches among those of other logs. It never falls.
	order int
}

// holds notes that a rule was judged, and returns ok.
func (l *findingLog) holds(r rule, ok bool) bool {
	l.rules[r].evaluated = true
	return ok
}

// judged notes that rules were judged.
func (l *findingLog) judged(rules ...rule) {
	for _, r := range rules {
		l.rules[r].evaluated = true
	}
}

// check judges a rule, and returns ok.
func (l *findingLog) check(r rule, ok bool, at place, found, expected string) bool {
	if !l.holds(r, ok) {
		l.add(r, at, found, expected)
	}
	return ok
}

func (l *findingLog) add(r rule, at place, found, expected string) {
	l.addCause(r, at, cause{found: found}, expected)
}

func (l *findingLog) addCause(r rule, at place, c cause, expected string) {
	t := &l.rules[r]
	t.evaluated = true
	if t.count++; c.inconclusive {
		t.inconclusive++
	}
	if len(t.kept) < maxListed {
		t.kept = append(t.kept, breach{at, c.found, expected, c.inconclusive, l.order})
	}
}

func (l *findingLog) broken(r rule) bool { return l.rules[r].count > 0 }

// merge takes in other logs. Each kept its first breaches, so the first of all
// are among them however the work was shared out.
func (l *findingLog) merge(others ...*findingLog) {
	for r := range l.rules {
		t := &l.rules[r]
		for _, other := range others {
			o := &other.rules[r]
			t.evaluated = t.evaluated || o.evaluated
			t.count, t.inconclusive = t.count+o.count, t.inconclusive+o.inconclusive
			t.kept = append(t.kept, o.kept...)
		}
		slices.SortStableFunc(t.kept, func(a, b breach) int { return cmp.Compare(a.order, b.order) })
		t.kept = t.kept[:min(len(t.kept), maxListed)]
	}
}

// clean makes a site's text fit for a report: no secret, at most limit
// characters, and no hold on the body that it came from.
func clean(s string, limit int) string {
	// Redact knows a secret that an ellipsis has cut, but looking further first
	// lets it tell more words from secrets.
	s = textscan.Redact(safetext.Clip(s, limit+100))
	return strings.Clone(safetext.Clip(s, limit))
}

func cleanURL(s string) string { return clean(s, 500) }

func cleanName(s string) string { return clean(s, 200) }

func quote(s string) string { return `"` + safetext.Terminal(clean(s, 80)) + `"` }

// describe words a JSON value as what was found.
func describe(v jsonview.Value) string {
	switch kind := v.Kind(); {
	case kind == jsonview.Missing:
		return "nothing"
	case kind == jsonview.String:
		return quote(v.Text())
	case kind == jsonview.Object:
		return "an object"
	case kind == jsonview.Array && v.Empty():
		return "an empty array"
	case kind == jsonview.Array:
		return "an array"
	}
	return clean(v.Raw(), 40)
}

// quoteOrNothing words a header that may be absent.
func quoteOrNothing(s string) string {
	if s == "" {
		return "nothing"
	}
	return quote(s)
}
