package render

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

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
	truth        family = "truth"
	sight        family = "visual"
	sitewide     family = "site"
	pages        family = "pages" // the findings of a whole-site audit
	unscored     family = "other"
	indexAI      family = "index-ai"
)

var familiesByPrefix = map[string]family{"CAP": capabilities, "MLI": criteria, "PRO": protocols, "TRU": truth, "VIS": sight, "SIT": sitewide}

func familyOf(r readiness.Result) family {
	if r.Scored {
		return scored
	}
	prefix, _, _ := strings.Cut(r.ID, "-")
	return cmp.Or(familiesByPrefix[prefix], unscored)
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
	Worth string
	// Findings are where else in the site the check gives this result.
	Findings []readiness.Finding
	// anchor is set for a site's fault, since one check may have several.
	anchor string
	// echo means that a critical result already shows the cause.
	echo   bool
	family family
	origin string
}

func newEntry(result readiness.Result, origin string) entry {
	e := entry{Result: result, family: familyOf(result), origin: origin}
	switch {
	case e.irrelevant():
		e.Fix, e.Example = "", ""
	case e.Gain > 0:
		e.Worth = "+" + prose.Count(e.Gain, "point")
	}
	return e
}

func (e entry) irrelevant() bool { return e.Relevance == readiness.Irrelevant }

// Reason says why the entry is not relevant to the site.
func (e entry) Reason() string {
	return cmp.Or(e.Aside, "It asks for what this kind of site does not have.")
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
	if e.irrelevant() {
		tags = append(tags, "not relevant")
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

// builtinInfos describes the built-in checks and the rules of index-ai, by id. Unlike a
// report's text, it is all our own. Callers must not change it.
var builtinInfos = sync.OnceValue(func() map[string]check.Info {
	infos := map[string]check.Info{}
	for _, info := range readiness.Checks() {
		infos[info.ID] = info
	}
	for _, rule := range indexai.Rules() {
		infos[rule.ID] = check.Info{Title: rule.Title, Rule: rule.Passes, Fix: rule.Fix}
	}
	return infos
})

// Why says what an agent loses by the fault. It is empty for a custom check.
func (e entry) Why() string { return builtinInfos()[e.ID].Why }
