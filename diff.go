package readiness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/score"
)

// A Diff is what changed between two reports. Its lists are never nil.
type Diff struct {
	Old Side `json:"old"`
	New Side `json:"new"`
	// Comparable means that the overall scores can be set against each other: of
	// one version, and neither partial nor inconclusive.
	Comparable bool `json:"comparable"`
	// Regressions got worse, or began to apply and do not pass.
	Regressions  []Change `json:"regressions"`
	Improvements []Change `json:"improvements"`
	// Inconclusive changes rest on a check that was inconclusive or broke, on either
	// side. They may be no change at all.
	Inconclusive []Change `json:"inconclusive"`
	// Other changes are neither: a check that ran on one side only, no longer
	// applies, or began to apply and passes.
	Other []Change `json:"other"`
}

// A Side identifies one of the two reports in a [Diff].
type Side struct {
	URL   string      `json:"url"`
	Score score.Score `json:"score"`
}

// A Change is a check, a rule of index-ai or a finding whose result differs.
type Change struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Group is set for a [Finding] of a whole-site audit.
	Group string `json:"group,omitempty"`
	// URL is the first of the pages that the new Finding concerns.
	URL string `json:"url,omitempty"`
	// Old and New are empty on a side where it did not run.
	Old check.Status `json:"old"`
	New check.Status `json:"new"`
	// Detail says what changed within one status, as in "4 → 2 of 5".
	Detail string `json:"detail,omitempty"`
	// Message and Fix are those of the new result.
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Compare lists the changes from one report to another. It goes by id alone, so
// the two may be of different URLs, such as production and a preview. Neither
// may be nil, and neither is changed.
//
// If both are of many pages, their findings are compared by id and group. One regresses
// if it is new or more severe, or has spread to pages that were sound.
//
// The rules of index-ai are left out when both sites are [indexai.Report.Absent], and
// the warnings of a first manifest are no regressions.
func Compare(before, after *Report) *Diff {
	trusted := func(s score.Score) bool { return s.Overall != nil && !s.Partial && !s.Inconclusive }
	d := &Diff{
		Old: Side{before.FinalURL, before.Score}, New: Side{after.FinalURL, after.Score},
		Comparable:  trusted(before.Score) && trusted(after.Score) && before.Score.Version == after.Score.Version,
		Regressions: []Change{}, Improvements: []Change{}, Inconclusive: []Change{}, Other: []Change{},
	}
	olds, news := before.verdicts(), after.verdicts()
	if before.IndexAI != nil && after.IndexAI != nil && before.IndexAI.Absent() && after.IndexAI.Absent() {
		// Why a site has no manifest can change, as when robots.txt opens, with nothing lost.
		isRule := func(s verdict) bool { return s.rule }
		olds, news = slices.DeleteFunc(olds, isRule), slices.DeleteFunc(news, isRule)
	}
	for _, now := range news {
		var was verdict
		if i := slices.IndexFunc(olds, func(s verdict) bool { return s.ID == now.ID }); i >= 0 {
			was = olds[i]
			olds = slices.Delete(olds, i, i+1)
		}
		switch {
		case now.rule && now.Status == check.Warn && before.IndexAI != nil && before.IndexAI.Absent():
			d.Other = append(d.Other, changeOf(was, now))
			continue
		case !strings.HasPrefix(now.ID, "SIT-"):
		case (before.Site == nil) != (after.Site == nil) && was.Status != now.Status:
			d.Other = append(d.Other, changeOf(was, now))
			continue
		case before.Site != nil && after.Site != nil && (was.isFault() || now.isFault()) && was.Status != "" && slices.Contains(after.Site.Checks, now.ID):
			continue // its findings tell
		}
		d.add(was, now)
	}
	if before.Site != nil && after.Site != nil {
		d.addFindings(before, after)
	}
	for _, was := range olds {
		d.Other = append(d.Other, Change{ID: was.ID, Title: was.Title, Old: was.Status})
	}
	return d
}

func changeOf(was, now verdict) Change {
	return Change{ID: now.ID, Title: now.Title, Old: was.Status, New: now.Status, Message: now.Message, Fix: now.Fix}
}

func (d *Diff) add(was, now verdict) {
	change := changeOf(was, now)
	trend := rank(now.Status) - rank(was.Status)
	if was.Status == now.Status && was.grade != now.grade {
		trend, change.Detail = now.grade-was.grade, was.gradeName+" → "+now.gradeName
	}
	switch {
	case was.Status == now.Status && trend == 0 && (was.doubtful() || !now.doubtful()):
	case was.Status == "":
		d.Other = append(d.Other, change)
	case was.doubtful() || now.doubtful():
		d.Inconclusive = append(d.Inconclusive, change)
	case trend < 0:
		d.Regressions = append(d.Regressions, change)
	case trend > 0 && (now.Status == check.Pass || now.Status == check.Warn || now.Status == check.Fail):
		d.Improvements = append(d.Improvements, change)
	default:
		d.Other = append(d.Other, change)
	}
}

// rank orders statuses by how little they leave to fix.
func rank(status check.Status) int {
	switch status {
	case check.Fail:
		return 0
	case check.Warn:
		return 1
	}
	return 2
}

// A verdict is a result in the form that diffs and gates judge, whichever part
// of a report it is from.
type verdict struct {
	Result
	// grade orders results of one status; higher is better.
	grade     int
	gradeName string
	rule      bool // of index-ai
}

func (s verdict) doubtful() bool { return s.Inconclusive || s.Status == check.Error }

// indexAILevelID stands for the level reached, which can fall with no rule failing.
const indexAILevelID = "IAI-LEVEL"

func (r *Report) verdicts() []verdict {
	var all []verdict
	for _, result := range r.Checks {
		s := verdict{Result: result, gradeName: "not critical"}
		if result.Critical {
			s.grade, s.gradeName = -1, "critical"
		}
		if r.Legibility != nil {
			for _, criterion := range r.Legibility.Criteria {
				if "MLI-"+criterion.ID == result.ID && criterion.Score != nil {
					s.grade, s.gradeName = *criterion.Score, fmt.Sprintf("%d of 5", *criterion.Score)
				}
			}
		}
		all = append(all, s)
	}
	if r.IndexAI != nil {
		all = append(all, indexAIVerdicts(r.IndexAI)...)
	}
	return all
}

func indexAIVerdicts(report *indexai.Report) []verdict {
	level := verdict{Result: Result{ID: indexAILevelID, Title: "index-ai level"}, gradeName: "level " + string(report.Level)}
	level.Status, level.Inconclusive = check.Pass, report.Inconclusive
	level.grade = slices.Index([]indexai.Level{indexai.LevelNone, indexai.Level1, indexai.Level2a, indexai.Level2b, indexai.Level3}, report.Level)
	all := []verdict{level}
	for _, rule := range indexai.Rules() {
		s := verdict{Result: Result{ID: rule.ID, Title: rule.Title}, rule: true}
		i := slices.IndexFunc(report.Findings, func(f indexai.Finding) bool { return f.ID == rule.ID })
		switch {
		case rule.Severity == indexai.Note:
			continue
		case i >= 0:
			f := report.Findings[i]
			s.Status, s.Inconclusive, s.Message, s.Fix = check.Status(f.Severity), f.Inconclusive, f.Message, f.Fix
		case slices.Contains(report.Evaluated, rule.ID):
			s.Status = check.Pass
		case report.Partial:
			continue
		default:
			s.Status, s.Inconclusive = check.NA, report.Inconclusive && report.Manifest != nil
		}
		all = append(all, s)
	}
	return all
}
