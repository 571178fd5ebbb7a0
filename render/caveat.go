package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/prose"
)

// A caveat says why a verdict is not to be relied on.
type caveat struct {
	Label, Text string
	Causes      []string
}

const whatHappened = "What happened: "

// findCaveats puts the one on an inconclusive score first.
func (a *audit) findCaveats() {
	add := func(label, text string, causes ...string) { a.Caveats = append(a.Caveats, caveat{label, text, causes}) }
	switch instead, noHomepage := a.missingHomepage(); {
	case noHomepage:
		add("Inconclusive", "The page was never seen, so an empty one was scored. Do not rely on the score.", whatHappened+instead)
	case a.Score.Inconclusive:
		add("Inconclusive", "Some checks could not see all that they needed, so the true score may be higher or lower.", causes(a.entries, scored)...)
	}
	if a.Score.Partial {
		ran := slices.DeleteFunc(slices.Clone(a.entries), func(e entry) bool { return !e.Scored })
		add("Partial", "Some scored checks were left out and "+strconv.Itoa(len(ran))+" ran, so there is no level, and the score does not compare with a full one.")
	}
	if a.Site != nil && a.Site.Inconclusive {
		add("Unfinished", "An outage, a limit, a broken check or an interrupt kept some pages from being judged, so there may be more faults than these.")
	}
}

// needsHomepage reports whether a result says nothing in an audit that had no homepage.
// An inconclusive fault that was found elsewhere, as in robots.txt, still counts.
func (e entry) needsHomepage() bool {
	_, judgedEmptyPage := evidence.NoHomepage(e.Evidence)
	inDoubt := e.Inconclusive && e.Status != check.Error
	return inDoubt && (judgedEmptyPage || !e.Open())
}

// missingHomepage returns what came instead of the homepage, if it never came.
func (a *audit) missingHomepage() (instead string, missing bool) {
	for _, e := range a.entries {
		if instead, ok := evidence.NoHomepage(e.Evidence); ok && e.Inconclusive {
			return instead, true
		}
	}
	return "", false
}

// causes says why entries of a family are in doubt: a line for each of the first
// few reasons, with the checks that it touches.
func causes(entries []entry, of family) []string {
	const most = 3
	var reasons []string
	touched := map[string][]entry{}
	for _, e := range entries {
		if inDoubt := e.Inconclusive || e.Status == check.Error; e.family != of || !inDoubt {
			continue
		}
		reason := e.cause()
		if touched[reason] == nil {
			reasons = append(reasons, reason)
		}
		touched[reason] = append(touched[reason], e)
	}
	var lines []string
	for i, reason := range reasons {
		if i == most {
			return append(lines, "and "+prose.Count(len(reasons)-most, "other cause"))
		}
		who := ids(touched[reason])
		if n := len(touched[reason]); n > most {
			who = strconv.Itoa(n) + " checks"
		}
		lines = append(lines, who+": "+reason)
	}
	return lines
}

// cause says what left an entry in doubt. An outage or a limit is evidence with a
// note and no excerpt, and a plain 200 or 404 is neither.
func (e entry) cause() string {
	for _, piece := range e.Evidence {
		answered := strings.HasSuffix(piece.Note, "answered 404") || strings.HasSuffix(piece.Note, "answered 200")
		remark := piece.Note != "" && piece.Excerpt == ""
		if remark && !answered && e.family != indexAI {
			return evidence.Line(piece, e.origin)
		}
	}
	return e.Message
}
