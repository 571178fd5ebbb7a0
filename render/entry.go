package render

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// A family is the part of a report to which a result belongs.
type family string

const (
	scored       family = "score"
	capabilities family = "capabilities"
	criteria     family = "legibility"
	protocols    family = "protocols"
	unscored     family = "other"
	indexAI      family = "index-ai"
)

func familyOf(r readiness.Result) family {
	switch prefix, _, _ := strings.Cut(r.ID, "-"); {
	case r.Scored:
		return scored
	case prefix == "CAP":
		return capabilities
	case prefix == "MLI":
		return criteria
	case prefix == "PRO":
		return protocols
	}
	return unscored
}

// note is the status of an index-ai finding that is for information only.
const note = check.Status(indexai.Note)

// A tone is how good something is. Each format has its own colour for it.
type tone string

const (
	good    tone = "good"
	fair    tone = "fair"
	poor    tone = "poor"
	neutral tone = "neutral"
)

func statusTone(status check.Status) tone {
	switch status {
	case check.Pass:
		return good
	case check.Warn:
		return fair
	case check.Fail, check.Error:
		return poor
	}
	return neutral
}

// An entry is the result of a check or of an index-ai rule, as every format sees it.
// Here and in the other views, text is not yet escaped, and names are exported for
// the HTML template.
type entry struct {
	readiness.Result
	// Worth says what passing would gain, as in "+7 points".
	Worth  string
	family family
	origin string
}

// Open reports whether there is something to fix.
func (e entry) Open() bool { return e.Status == check.Fail || e.Status == check.Warn }

func (e entry) Tone() tone { return statusTone(e.Status) }

func (e entry) Name() string { return strings.TrimSpace(e.ID + " " + e.Title) }

func (e entry) Label() string {
	if e.Status == check.NA {
		return "n/a"
	}
	return cmp.Or(safetext.Clip(string(e.Status), 16), "?")
}

// Tags say what the result means for the score.
func (e entry) Tags() []string {
	var tags []string
	if e.Critical {
		tags = append(tags, "critical: forces level 0")
	}
	if e.Worth != "" {
		tags = append(tags, e.Worth)
	}
	if e.Inconclusive {
		tags = append(tags, "inconclusive")
	}
	return tags
}

// Place returns where a piece of the entry's evidence is.
func (e entry) Place(piece check.Evidence) string { return evidence.Place(piece, e.origin) }

// evidenceLines returns a line for each piece of evidence, or for the best alone.
func (e entry) evidenceLines(all bool) []string {
	pieces := e.Evidence
	if !all {
		best := evidence.Best(pieces)
		if len(pieces) == 0 || best == (check.Evidence{URL: e.origin + "/"}) {
			return nil
		}
		pieces = []check.Evidence{best}
	}
	lines := make([]string, len(pieces))
	for i, piece := range pieces {
		lines[i] = evidence.Line(piece, e.origin)
	}
	return lines
}

// A group sorts the entries of one section by what a reader should do about them.
type group struct {
	// Attention has failures and warnings, the most urgent first, and then broken
	// checks, notes and statuses that this release does not know.
	Attention []entry
	// Inconclusive ones passed or did not apply, but inconclusively.
	Inconclusive, Passed, NotApplicable []entry
}

func (g *group) add(e entry) {
	switch {
	case e.Status != check.Pass && e.Status != check.NA:
		g.Attention = append(g.Attention, e)
	case e.Inconclusive:
		g.Inconclusive = append(g.Inconclusive, e)
	case e.Status == check.Pass:
		g.Passed = append(g.Passed, e)
	default:
		g.NotApplicable = append(g.NotApplicable, e)
	}
}

func (g *group) sort() {
	slices.SortStableFunc(g.Attention, func(a, b entry) int {
		return cmp.Or(trueFirst(a.Critical, b.Critical), trueFirst(a.Open(), b.Open()), cmp.Compare(b.Gain, a.Gain),
			trueFirst(a.Status == check.Fail, b.Status == check.Fail))
	})
}

// trueFirst compares two flags so that true sorts first.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A fold is a list of entries that need no more than a mention.
type fold struct {
	Label   string
	Entries []entry
}

// Folds returns those of the group's quiet lists that are not empty.
func (g group) Folds() []fold {
	folds := []fold{{"Inconclusive", g.Inconclusive}, {"Passed", g.Passed}, {"Not applicable", g.NotApplicable}}
	return slices.DeleteFunc(folds, func(f fold) bool { return len(f.Entries) == 0 })
}

func (g group) Empty() bool { return len(g.Attention) == 0 && len(g.Folds()) == 0 }

// Tally counts the entries, as in "2 failed, 1 warning, 20 passed".
func (g group) Tally() string {
	of := map[check.Status]int{}
	for _, e := range g.Attention {
		of[e.Status]++
	}
	var parts []string
	count := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, strconv.Itoa(n)+" "+prose.Plural(n, one, many))
		}
	}
	count(of[check.Fail], "failed", "failed")
	count(of[check.Warn], "warning", "warnings")
	count(of[check.Error], "broke", "broke")
	count(of[note], "note", "notes")
	count(len(g.Attention)-of[check.Fail]-of[check.Warn]-of[check.Error]-of[note], "other", "others")
	count(len(g.Inconclusive), "inconclusive", "inconclusive")
	count(len(g.Passed), "passed", "passed")
	count(len(g.NotApplicable), "not applicable", "not applicable")
	return strings.Join(parts, ", ")
}

// ids lists the entries' ids, with a run of three or more as in "DSC-05–10".
func ids(entries []entry) string {
	var list []string
	for i := 0; i < len(entries); i++ {
		id := entries[i].ID
		stem := strings.TrimRight(id, "0123456789")
		n, err := strconv.Atoi(id[len(stem):])
		run := 1
		for err == nil && i+run < len(entries) && entries[i+run].ID == fmt.Sprintf("%s%0*d", stem, len(id)-len(stem), n+run) {
			run++
		}
		if run >= 3 {
			i += run - 1
			id += "–" + entries[i].ID[len(stem):]
		}
		list = append(list, id)
	}
	return strings.Join(list, ", ")
}

// webURL parses an absolute http or https URL, and returns nil for anything else.
func webURL(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil || !weburl.IsWeb(u) || u.Host == "" || u.User != nil {
		return nil
	}
	return u
}

func originOf(address string) string {
	if u := webURL(address); u != nil {
		return u.Scheme + "://" + u.Host
	}
	return ""
}
