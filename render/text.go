package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
)

// What the text report spends on each list unless it is verbose, so that it keeps to
// about two screens.
const (
	scoredLines    = 46
	siteFaultLines = 40
	sectionLines   = 8
	topCriteria    = 3
	topActions     = 4
)

func auditText(a *audit, opts Options) string {
	t := newTerminal(opts)
	t.line(span{bold, a.Address})
	t.wrap(0, span{bold, a.Level() + doubtSuffix(a.Score.Partial, a.Score.Inconclusive)}, span{a.Tone().strong(), overall(a.Score)}, margin(2))
	t.say(0, 0, poor.strong(), a.untrueLine())
	t.say(0, 0, faint, a.Stamp())
	t.caveats(a.Caveats)
	t.layers(a)
	t.plan(a)
	if a.Pages != nil {
		a.Pages.outline(t)
		t.section("Faults across the site", a.Pages.Faults, siteFaultLines)
	}
	if a.Pages != nil && !t.Verbose {
		t.givenPage(a)
	} else {
		t.sections(a)
	}
	t.snapshot(a)
	t.gap()
	for _, note := range a.AllNotes() {
		t.say(0, 3, plain, note)
	}
	if !t.Verbose && len(a.entries) > 0 {
		t.say(0, 0, faint, "--verbose shows every result in full, with examples to paste.")
	}
	return t.String()
}

func (t *terminal) sections(a *audit) {
	t.ifFaulty("Truth checks", a.Truth)
	t.ifFaulty("Site-wide checks", a.Sitewide)
	t.section("Scored checks", a.Scored, scoredLines)
	t.notJudged(a)
	t.irrelevant(a)
	t.sight(a)
	t.actions(a)
	t.legibility(a)
	t.section("Agent protocols", a.Protocols, sectionLines)
	t.ifFaulty("Other checks", a.Unscored)
	switch v := a.Validation; {
	case v == nil:
	case v.Absent():
		t.gap()
		t.say(0, 0, faint, "index-ai: "+v.Absence()+".")
	default:
		t.heading("index-ai", v.Verdict())
		t.facts(slices.DeleteFunc(v.Facts(), func(f fact) bool { return !t.Verbose && f.Name != "Endpoints" }))
		t.entries(v.Rules.Attention, sectionLines)
		if t.Verbose {
			t.folds(v.Rules.Folds())
		}
	}
}

// givenPage stands for the sections in a whole-site report: a line for each result that
// the site's faults have not shown, and one for the verdicts of the other sections.
func (t *terminal) givenPage(a *audit) {
	t.heading("The given page", a.Scored.Tally())
	for _, e := range slices.Concat(a.Truth.Attention, a.Scored.Attention, a.Sitewide.Attention, a.Sight.Attention, a.Protocols.Attention, a.Unscored.Attention) {
		if !a.Pages.lists(e, a.Address) {
			t.brief(e)
		}
	}
	t.folds(slices.DeleteFunc([]fold{{"Not relevant", a.Irrelevant}, {"Not judged", a.NotJudged}}, func(f fold) bool { return len(f.Entries) == 0 }))
	var verdicts []string
	for _, tile := range a.Tiles() {
		verdicts = append(verdicts, tile.Title+": "+tile.Verdict+".")
	}
	t.say(2, 0, faint, strings.Join(verdicts, " "))
}

func (t *terminal) plan(a *audit) {
	if len(a.Steps) > 0 {
		t.heading("Next", a.Goal())
		var first []entry
		for _, s := range a.firstSteps() {
			first = append(first, s.entry)
		}
		const named = 4
		if len(first) > named+1 && !t.Verbose {
			t.say(2, 0, plain, names(first[:named])+"; then "+ids(first[named:]))
		} else {
			t.say(2, 0, plain, names(first))
		}
		t.say(2, 0, faint, a.Promise())
	}
	if barrier := a.Barrier(); barrier != "" {
		if len(a.Steps) == 0 {
			t.gap()
		}
		t.say(2, 4, plain, barrier)
	}
	if !t.Verbose {
		return
	}
	for _, s := range a.Steps {
		if s.Note != "" {
			t.say(2, 0, plain, "With "+s.ID+": "+s.Note)
		}
	}
	if a.OnePaste() != "" {
		t.heading("One paste", onePasteNote)
		t.code(2, a.OnePaste())
	}
}

func (t *terminal) irrelevant(a *audit) {
	if len(a.Irrelevant) == 0 {
		return
	}
	t.heading("Not relevant", irrelevantNote)
	for _, same := range a.IrrelevantByReason() {
		t.say(2, 2, plain, ids(same.Entries)+": "+same.Label)
		if t.Verbose {
			t.entries(same.Entries, 0)
		}
	}
}

func (t *terminal) sight(a *audit) {
	verdict := a.SightVerdict()
	if verdict == "" {
		t.section("Without scripts", group{Attention: a.Sight.Attention}, sectionLines)
		return
	}
	t.heading("Without scripts", verdict)
	t.facts(a.Missed())
	t.entries(a.Sight.Attention, sectionLines)
	if t.Verbose {
		t.folds(a.Sight.Folds())
	}
}

func (t *terminal) layers(a *audit) {
	t.gap()
	if a.HasLayers() {
		width := 0
		for _, layer := range a.Score.Layers {
			width = min(max(width, utf8.RuneCountInString(layerName(layer))), 24)
		}
		for _, layer := range a.Score.Layers {
			t.gauge(safetext.Clip(layerName(layer), 24), width, layer.Score, figure(layer.Score))
		}
	}
	if len(a.Score.NotAssessed) > 0 {
		t.say(2, 0, faint, "Never assessed: "+strings.Join(a.Score.NotAssessed, ", "))
	}
}

func (t *terminal) section(title string, g group, lines int) {
	if !g.Empty() {
		t.heading(title, g.Tally())
		t.entries(g.Attention, lines)
		t.folds(g.Folds())
	}
}

// ifFaulty writes a section that is not worth its lines when all is well.
func (t *terminal) ifFaulty(title string, g group) {
	if len(g.Attention) > 0 || t.Verbose {
		t.section(title, g, sectionLines)
	}
}

func (t *terminal) notJudged(a *audit) {
	if !a.NoHomepage() {
		return
	}
	t.heading("Not judged", a.NotJudgedVerdict())
	if !t.Verbose {
		t.say(2, 0, faint, ids(a.NotJudged))
		return
	}
	for _, e := range a.NotJudged {
		t.brief(e)
	}
}

func (t *terminal) actions(a *audit) {
	verdict := a.ActionsVerdict()
	if verdict == "" {
		t.section("Capabilities", a.Actions, sectionLines)
		return
	}
	t.heading("Capabilities", verdict)
	for i, item := range a.Capabilities.Items {
		if i == topActions && !t.Verbose {
			t.say(2, 0, faint, fmt.Sprintf("and %d more", len(a.Capabilities.Items)-i))
			break
		}
		t.say(2, 1, plain, action(item))
		t.say(4, 1, faint, strings.Join(item.Notes, "; "))
	}
	for _, e := range a.Actions.Attention {
		if t.Verbose || !e.Open() {
			t.entry(e)
		} else {
			t.wrap(2, span{plain, e.ID + " " + e.Fix}, label(e)...)
		}
	}
	if t.Verbose {
		t.folds(a.Actions.Folds())
	}
}

func (t *terminal) legibility(a *audit) {
	verdict := a.LegibilityVerdict()
	if verdict == "" {
		t.section("Legibility", a.Criteria, sectionLines)
		return
	}
	t.heading("Legibility", verdict)
	var pillars []string
	for _, p := range a.Legibility.Pillars {
		pillars = append(pillars, p.Name+" "+tenths(p.ScoreTenths))
	}
	t.say(2, 0, plain, strings.Join(pillars, ", "))
	if t.Verbose {
		t.entries(a.Criteria.Attention, 0)
		t.folds(a.Criteria.Folds())
		return
	}
	top := a.Criteria.Attention[:min(len(a.Criteria.Attention), topCriteria)]
	for _, e := range top {
		t.wrap(2, span{plain, e.Name() + ". " + e.Message}, label(e)...)
	}
	if rest := a.Criteria.Attention[len(top):]; len(rest) > 0 {
		t.folds([]fold{{"Also to improve", rest}})
	}
	for _, skip := range a.skips() {
		t.say(2, 2, faint, skip)
	}
}

func (t *terminal) snapshot(a *audit) {
	s := a.Snapshot
	if s == nil {
		return
	}
	t.heading("AI snapshot", sampleLabel)
	t.say(2, 2, faint, a.Asked()+": "+s.Question)
	if s.Error != "" {
		t.say(2, 2, plain, "No answer: "+s.Error)
		return
	}
	t.wrap(4, span{plain, strings.Join(strings.Fields(s.Answer), " ")}, span{faint, "  > "})
	t.say(2, 0, plain, a.Mentions())
}

func (t *terminal) facts(facts []fact) {
	for _, f := range facts {
		t.wrap(0, span{plain, f.Value}, margin(2), span{faint, padded(f.Name, 11)})
	}
}

func validationText(v *validation, opts Options) string {
	t := newTerminal(opts)
	if v.URL != "" {
		t.line(span{bold, v.URL})
	}
	t.wrap(0, span{v.Tone().strong(), v.Verdict()}, span{bold, "index-ai"}, margin(2))
	t.caveats(v.Caveats)
	t.gap()
	for _, r := range v.Ladder() {
		t.line(margin(2), span{plain, padded("Level "+string(r.Level), 11) + padded(r.Name, 12)}, span{r.Tone.style(), r.State})
	}
	if facts := v.Facts(); len(facts) > 0 {
		t.gap()
		t.facts(facts)
	}
	if !v.Rules.Empty() {
		t.heading("Rules", v.Rules.Tally())
		t.entries(v.Rules.Attention, 2*scoredLines)
		if t.Verbose {
			t.folds(v.Rules.Folds())
		}
	}
	return t.String()
}
