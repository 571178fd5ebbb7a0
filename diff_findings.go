package readiness

import (
	"fmt"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/weburl"
)

// A groupVerdict is a check's worst finding in one group.
type groupVerdict struct {
	Finding
	matched bool
}

// A siteSide is one report's findings, arranged for comparing.
type siteSide struct {
	*SiteReport
	given    string
	verdicts []*groupVerdict
	byPlace  map[[2]string]*groupVerdict // by id and group
	groups   map[string]Group
}

func newSiteSide(r *Report) siteSide {
	s := siteSide{SiteReport: r.Site, given: r.FinalURL, byPlace: map[[2]string]*groupVerdict{}, groups: map[string]Group{}}
	for _, g := range s.Groups {
		s.groups[g.Pattern] = g
	}
	for _, f := range s.Findings {
		switch known := s.byPlace[[2]string{f.ID, f.Group}]; {
		case known == nil:
			s.verdicts = append(s.verdicts, &groupVerdict{Finding: f})
			s.byPlace[[2]string{f.ID, f.Group}] = s.verdicts[len(s.verdicts)-1]
		case f.Status == check.Fail:
			known.Finding = f
		}
	}
	return s
}

func (d *Diff) addFindings(beforeReport, afterReport *Report) {
	before, after := newSiteSide(beforeReport), newSiteSide(afterReport)
	// A flat group is named for its first page, and a lone page gains company, so a
	// pattern can change while the fault stays. The pages then tell.
	byPage := map[[2]string]*groupVerdict{}
	for _, was := range before.verdicts {
		if _, stays := after.groups[was.Group]; !stays {
			for _, address := range was.URLs {
				byPage[[2]string{was.ID, weburl.Path(address)}] = was
			}
		}
	}
	for _, now := range after.verdicts {
		was := before.byPlace[[2]string{now.ID, now.Group}]
		for _, address := range now.URLs {
			if renamed := byPage[[2]string{now.ID, weburl.Path(address)}]; renamed != nil {
				if renamed.matched = true; was == nil {
					was = renamed
				}
			}
		}
		if was == nil {
			d.addLone(now.Finding, after, before, true)
			continue
		}
		was.matched = true
		d.addPair(was.Finding, now.Finding, before.groups[was.Group], after.groups[now.Group])
	}
	for _, was := range before.verdicts {
		if !was.matched {
			d.addLone(was.Finding, before, after, false)
		}
	}
}

// addLone adds a finding that only one side has.
func (d *Diff) addLone(f Finding, own, other siteSide, isNew bool) {
	change := Change{ID: f.ID, Title: f.Title, Group: f.Group, URL: f.firstURL(), Old: check.Pass, New: f.Status, Message: f.Message, Fix: f.Fix}
	otherStatus, list := &change.Old, &d.Regressions
	if !isNew {
		change = Change{ID: f.ID, Title: f.Title, Group: f.Group, Old: f.Status, New: check.Pass}
		otherStatus, list = &change.New, &d.Improvements
	}
	group, known := other.groups[f.Group]
	isOwnChange := func(c Change) bool { return c.ID == f.ID && c.Group == "" }
	switch {
	case !slices.Contains(other.Checks, f.ID):
		*otherStatus, list = "", &d.Other
	case f.Count == 1 && slices.Equal(f.URLs, []string{own.given}) && slices.ContainsFunc(*list, isOwnChange):
		return // the check's own change has told
	case f.Inconclusive, !isNew && other.Inconclusive, known && group.Audited == 0 && group.Found > 0 && own.groups[f.Group].Audited > 0:
		list = &d.Inconclusive
	}
	*list = append(*list, change)
}

func (d *Diff) addPair(was, now Finding, wasGroup, nowGroup Group) {
	change := Change{ID: now.ID, Title: now.Title, Group: now.Group, URL: now.firstURL(), Old: was.Status, New: now.Status, Message: now.Message, Fix: now.Fix}
	trend := rank(now.Status) - rank(was.Status)
	if trend == 0 {
		// A sample's count changes with the pages that it takes.
		if was.Count == now.Count || wasGroup.Audited < wasGroup.Found || nowGroup.Audited < nowGroup.Found {
			return
		}
		change.Detail = fmt.Sprintf("%d → %d pages", was.Count, now.Count)
		// Pages that come or go with their template's fault change nothing about it.
		growth := nowGroup.Found + nowGroup.Closed - wasGroup.Found - wasGroup.Closed
		if spread := now.Count - was.Count; spread > max(growth, 0) || spread < min(growth, 0) || now.ID == "SIT-06" {
			trend = -spread
		}
	}
	switch {
	case was.Inconclusive || now.Inconclusive:
		d.Inconclusive = append(d.Inconclusive, change)
	case trend < 0:
		d.Regressions = append(d.Regressions, change)
	case trend > 0:
		d.Improvements = append(d.Improvements, change)
	default:
		d.Other = append(d.Other, change)
	}
}

func (f Finding) firstURL() string {
	if len(f.URLs) == 0 {
		return ""
	}
	return f.URLs[0]
}
