package indexai

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/safetext"
)

// finish turns the findingLog into the report.
func (v *validation) finish() (*Report, error) {
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	report := v.report
	report.Level, report.Passed = v.level(), v.sawManifest
	report.Partial = report.Partial || slices.Contains(v.omitted[:], true)
	report.Evaluated = []string{}
	var counted, met int
	var broken []rule
	for r := range ruleCount {
		t := &v.findingLog.rules[r]
		if !t.evaluated || !v.reports(r) {
			continue
		}
		report.Evaluated = append(report.Evaluated, catalog[r].id)
		if t.count > 0 {
			broken = append(broken, r)
		}
		if severity := v.severity(r); severity != Note {
			counted++
			report.Inconclusive = report.Inconclusive || t.inconclusive > 0
			if t.count == 0 {
				met++
			} else if severity == Fail || v.Strict {
				report.Passed = false
			}
		}
	}
	if report.Level != LevelNone && counted > 0 {
		report.Readiness = (200*met + counted) / (2 * counted)
	}
	slices.SortStableFunc(broken, func(a, b rule) int {
		return slices.Index(severities, v.severity(a)) - slices.Index(severities, v.severity(b))
	})
	report.Findings = v.findings(broken)
	if err := v.ctx.Err(); err != nil {
		return nil, err
	}
	return report, nil
}

var severities = []Severity{Fail, Warn, Note}

func (v *validation) severity(r rule) Severity {
	if r == noInternalAddress && v.StrictSecurity {
		return Fail
	}
	return catalog[r].severity
}

// prerequisites are the rules whose failure keeps others from being judged.
var prerequisites = []rule{
	manifestFound, manifestRobots, manifestMediaType, manifestSize, manifestJSON, manifestFields, scopedDomain,
	indexFound, targetOrigin, targetRobots, indexJSON, uniqueIDs, endpointFound, paging, serverAnswers,
}

func (v *validation) reports(r rule) bool {
	return !v.omitted[r] || !v.skipped[r] && v.findingLog.broken(r) && slices.Contains(prerequisites, r)
}

func (v *validation) level() Level {
	meets := func(level Level) bool {
		for r := range ruleCount {
			if v.findingLog.broken(r) && catalog[r].denies == level {
				return false
			}
		}
		return true
	}
	switch {
	case !v.sawManifest || !meets(Level1):
		return LevelNone
	case !v.sawContent || !meets(Level2a):
		return Level1
	case v.sawServer && meets(Level3):
		return Level3
	case v.sawGraph && meets(Level2b):
		return Level2b
	}
	return Level2a
}

func (v *validation) findings(broken []rule) []Finding {
	var values []jsonview.Value
	for _, r := range broken {
		for _, b := range v.findingLog.rules[r].kept {
			values = append(values, b.value)
		}
	}
	places := jsonview.Locate(values)
	findings := make([]Finding, len(broken))
	for i, r := range broken {
		t := &v.findingLog.rules[r]
		f := Finding{ID: catalog[r].id, Severity: v.severity(r), Fix: catalog[r].fix, Inconclusive: t.inconclusive == t.count, Count: t.count}
		for _, b := range t.kept {
			f.Instances, places = append(f.Instances, b.instance(places[0])), places[1:]
		}
		f.Message = message(r, f.Instances[0], f.Count)
		findings[i] = f
	}
	return findings
}

// instance is the one way for a site's text into a finding.
func (b *breach) instance(at jsonview.Place) Instance {
	if b.found == "" {
		b.found = describe(b.value)
	}
	var pointer strings.Builder
	for _, step := range at.Path {
		pointer.WriteString(jsonview.PointerStep(clean(step, 80)))
	}
	return Instance{
		URL: cleanURL(b.url), Pointer: safetext.Clip(pointer.String(), 500), Line: max(b.line, at.Line), Node: cleanName(b.node),
		Found: clean(b.found, 600), Expected: clean(b.expected, 600), Inconclusive: b.inconclusive,
	}
}

func message(r rule, first Instance, count int) string {
	text := catalog[r].fault
	if r == verificationHint {
		return text + ": " + first.Found
	}
	if first.Node != "" {
		text += " in node " + quote(first.Node)
	}
	if first.Pointer != "" {
		text += " at " + first.Pointer
	}
	text += ": found " + first.Found + "; expected " + first.Expected
	if count > 1 {
		text += fmt.Sprintf(" (and %d more)", count-1)
	}
	return safetext.Terminal(text)
}
