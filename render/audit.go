package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/score"
)

// An audit is a report arranged for reading.
type audit struct {
	*readiness.Report
	// Address is where the audit ended up.
	Address string
	Caveats []caveat
	// Steps are the plan's, in order.
	Steps []step

	Truth, Scored, Actions, Criteria, Protocols, Sight, Sitewide, Unscored group
	// NotJudged has the results that rest on a homepage that never came, and Irrelevant
	// those that ask for what the site does not have. Neither gets advice, or is in a group.
	NotJudged, Irrelevant []entry
	// Pages is nil in a one-page audit, and Validation if index-ai was not checked.
	Pages      *wholeSite
	Validation *validation

	entries []entry // every check, in the report's order
}

func newAudit(r *readiness.Report) *audit {
	a := &audit{Report: r, Address: cmp.Or(r.FinalURL, r.URL)}
	origin := originOf(a.Address)
	for _, result := range r.Checks {
		a.entries = append(a.entries, newEntry(result, origin))
	}
	if r.Site != nil {
		a.Pages = newWholeSite(r.Site, origin)
	}
	a.sortIntoGroups()
	a.rankCriteria()
	a.findSteps()
	a.findCaveats()
	if r.IndexAI != nil {
		a.Validation = newValidation(r.IndexAI)
		if r.IndexAI.Absent() {
			clear(a.Validation.denied) // a site without index-ai fails no level
		}
	}
	return a
}

func (a *audit) sortIntoGroups() {
	groups := map[family]*group{
		truth: &a.Truth, scored: &a.Scored, capabilities: &a.Actions, criteria: &a.Criteria,
		protocols: &a.Protocols, sight: &a.Sight, sitewide: &a.Sitewide, unscored: &a.Unscored,
	}
	_, noHomepage := a.missingHomepage()
	for _, e := range a.entries {
		switch {
		case noHomepage && e.needsHomepage():
			a.NotJudged = append(a.NotJudged, e)
		case e.irrelevant():
			a.Irrelevant = append(a.Irrelevant, e)
		case !a.toldByFindings(e):
			e.echo = a.echoesCritical(e)
			groups[e.family].add(e)
		}
	}
	for _, g := range groups {
		g.sort()
	}
}

// echoesCritical reports whether an unscored result cites the line of robots.txt that forces level 0.
func (a *audit) echoesCritical(e entry) bool {
	cited := evidence.Best(e.Evidence)
	if e.Scored || cited.Line == 0 || !strings.HasSuffix(cited.URL, "/robots.txt") {
		return false
	}
	return slices.ContainsFunc(a.entries, func(other entry) bool {
		best := evidence.Best(other.Evidence)
		return other.Critical && best.URL == cited.URL && best.Line == cited.Line
	})
}

// Untrue returns the truth checks that fail, on any page. A site can score well on what
// they reject, so they stand beside the score.
func (a *audit) Untrue() []entry {
	return slices.DeleteFunc(a.overAllPages(), func(e entry) bool {
		fails := e.Status == check.Fail && !e.Inconclusive && !e.irrelevant()
		return !strings.HasPrefix(e.ID, "TRU-") || !fails
	})
}

// untrueLine names the truth checks that fail, or is empty.
func (a *audit) untrueLine() string {
	untrue := a.Untrue()
	if len(untrue) == 0 {
		return ""
	}
	return counted(len(untrue), "truth check") + prose.Plural(len(untrue), " fails: ", " fail: ") + names(untrue)
}

// verdict is the score, the level and the failing truth checks, on one line.
func (a *audit) verdict() string {
	return strings.TrimSuffix(scoreAndLevel(a.Score)+"; "+a.untrueLine(), "; ")
}

// AllNotes are the audit's remarks on what it read, and what it did not.
func (a *audit) AllNotes() []string {
	if a.Site == nil {
		return a.Notes
	}
	return slices.Concat(a.Notes, a.Site.Notes, a.Pages.closedNote())
}

// Fit says what the site was taken for, as in "shop site on Shopify", or is empty.
func (a *audit) Fit() string {
	if a.Profile == nil {
		return ""
	}
	var parts []string
	if kind := a.Profile.Kind; kind != "" && kind != "unknown" {
		parts = append(parts, string(kind)+" site")
	}
	if a.Profile.Platform != "" {
		parts = append(parts, "on "+a.Profile.Platform)
	}
	return strings.Join(parts, " ")
}

// rankCriteria puts the legibility results in the order of the summary's findings.
func (a *audit) rankCriteria() {
	if a.Legibility == nil {
		return
	}
	ranks := map[string]int{}
	for i, f := range a.Legibility.Findings {
		ranks["MLI-"+f.ID] = i - len(a.Legibility.Findings) // before any that has no rank
	}
	for i, e := range a.Criteria.Attention {
		if rank, ok := ranks[e.ID]; ok {
			f := a.Legibility.Findings[rank+len(a.Legibility.Findings)]
			a.Criteria.Attention[i].Worth = "+" + tenths(&f.GainTenths) + " legibility"
		}
	}
	slices.SortStableFunc(a.Criteria.Attention, func(x, y entry) int { return cmp.Compare(ranks[x.ID], ranks[y.ID]) })
}

// NoHomepage reports whether the homepage was never seen, so that the figures for
// capabilities and legibility say nothing.
func (a *audit) NoHomepage() bool { return len(a.NotJudged) > 0 }

func (a *audit) NotJudgedVerdict() string {
	return prose.Count(len(a.NotJudged), "check") + " inconclusive without the page"
}

// Level words the level, or the lack of one.
func (a *audit) Level() string { return levelName(a.Score) }

func (a *audit) Tone() tone { return scoreTone(a.Score) }

// Name is the site's address as its owner would say it.
func (a *audit) Name() string { return shortURL(a.Address) }

func (a *audit) Date() string { return longDate(a.AuditedAt) }

// Stamp says when and by which rules the site was scored.
func (a *audit) Stamp() string {
	var parts []string
	if !a.AuditedAt.IsZero() {
		parts = append(parts, "audited "+a.AuditedAt.UTC().Format("2006-01-02 15:04 UTC"))
	}
	if a.Score.Version != "" {
		parts = append(parts, "scoring "+a.Score.Version)
	}
	if fit := a.Fit(); fit != "" {
		parts = append(parts, fit)
	}
	switch {
	// A bare host falls back to HTTP with no redirect.
	case strings.HasPrefix(a.URL, "https:") && strings.HasPrefix(a.Address, "http:"):
		parts = append(parts, "tried first at "+a.URL)
	case a.URL != a.Address && a.URL != "":
		parts = append(parts, "redirected from "+a.URL)
	}
	return strings.Join(parts, ", ")
}

// HasLayers reports whether any layer has a score to draw.
func (a *audit) HasLayers() bool {
	return slices.ContainsFunc(a.Score.Layers, func(l score.LayerScore) bool { return l.Score != nil })
}
