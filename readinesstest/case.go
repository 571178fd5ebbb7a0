package readinesstest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/frontend/auditflags"
)

// Case audits the site in a txtar file and holds the report to the file's "want:"
// lines, of which there must be one at least:
//
//	want: DSC-10 warn                a status; "conclusive", "inconclusive", "relevant"
//	                                 or "irrelevant" may follow
//	want: overall 83                 also level, layer.DSC, capabilities.score,
//	                                 capabilities.count, legibility.I1 and profile.kind
//	want: example.FCT-01 holds GBP   or "lacks"; the rest of the line is the text
//	want: indexai.level 2a           also indexai.passed true
//	want: indexai.fails L2A-13       together, every rule that fails
//	want: indexai.warns L1-11        one of the rules that warn
//	want: error                      the audit gives an error, and Case nil
//
// A whole-site case may also have:
//
//	finding: FCT-03 fail 4           the sum of the counts of such findings
//	no-finding: SIT-02
//	group: URL URL…                  all the pages of one group
//
// A "flags:" line may hold the command's flags that choose checks and pages, such as
// --only, --kind and --pages, which add to opts.
func Case(tb testing.TB, name string, opts readiness.Options) *readiness.Report {
	tb.Helper()
	return runCase(tb, name, opts, func(string) bool { return true })
}

// Check runs one check alone on the site in a txtar file, and holds its result to
// the "want:", "finding:" and "no-finding:" lines for its id. See [Case].
func Check(tb testing.TB, c check.Check, name string) check.Result {
	tb.Helper()
	id := c.Info().ID
	opts := readiness.Options{Checks: []check.Check{c}, Only: []string{id}}
	result, _ := runCase(tb, name, opts, func(subject string) bool { return strings.EqualFold(subject, id) }).Check(id)
	return result.Result
}

func runCase(tb testing.TB, name string, opts readiness.Options, applies func(subject string) bool) *readiness.Report {
	tb.Helper()
	site, opts := open(tb, name, opts)
	var wants [][]string
	for _, line := range site.Lines("want") {
		if words := strings.Fields(line); len(words) > 0 && applies(words[0]) {
			wants = append(wants, words)
		}
	}
	var siteWants [][]string // each after its key
	for _, key := range siteKeys {
		for _, line := range site.Lines(key) {
			if words := strings.Fields(line); len(words) > 0 && applies(words[0]) {
				siteWants = append(siteWants, append([]string{key}, words...))
			}
		}
	}
	if len(wants)+len(siteWants) == 0 {
		tb.Fatalf("%s has no \"want:\" line to hold the result to", name)
	}
	for _, line := range site.Lines("flags") {
		if err := auditflags.ParseLine(line, &opts); err != nil {
			tb.Fatalf("%s: flags: %v", name, err)
		}
	}
	report, err := audit(tb, site.URL, opts)
	if slices.ContainsFunc(wants, func(words []string) bool { return words[0] == "error" }) {
		if err == nil {
			tb.Errorf("%s: want an error, and got a report", name)
		}
		return nil
	}
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	for _, words := range wants {
		if fault := unmet(report, words); fault != "" {
			tb.Errorf("%s: want %s: %s", name, strings.Join(words, " "), fault)
		}
	}
	for _, words := range siteWants {
		if fault := unmetInSite(report, words[0], words[1:]); fault != "" {
			tb.Errorf("%s: %s: %s: %s", name, words[0], strings.Join(words[1:], " "), fault)
		}
	}
	for _, fault := range surplusFailures(report, wants) {
		tb.Errorf("%s: %s", name, fault)
	}
	return report
}

// unmet returns how the report falls short of one want line, or "".
func unmet(r *readiness.Report, words []string) string {
	if id, ok := strings.CutPrefix(words[0], "example."); ok && len(words) > 2 {
		return wantExample(r, id, words[1], strings.Join(words[2:], " "))
	}
	if len(words) < 2 || len(words) > 3 {
		return "not a want line; write a subject and a value, as in \"DSC-01 pass\""
	}
	subject, want := words[0], words[1]
	if _, isCheck := r.Check(subject); isCheck {
		return wantStatus(r, subject, want, strings.Join(words[2:], ""))
	}
	if severity, ok := map[string]indexai.Severity{"indexai.fails": indexai.Fail, "indexai.warns": indexai.Warn}[subject]; ok {
		if r.IndexAI == nil || !slices.ContainsFunc(r.IndexAI.Findings, func(f indexai.Finding) bool { return f.ID == ruleID(want) && f.Severity == severity }) {
			return "there is no such finding"
		}
		return ""
	}
	switch got, ok := figures(r)[subject]; {
	case !ok:
		return "the report has no " + subject
	case got != want || len(words) > 2:
		return "got " + got
	}
	return ""
}

func wantStatus(r *readiness.Report, id, status, qualifier string) string {
	result, ran := r.Check(id)
	holds, known := map[string]bool{
		"": true, "conclusive": !result.Inconclusive, "inconclusive": result.Inconclusive,
		"relevant": result.Relevance == readiness.Relevant, "irrelevant": result.Relevance == readiness.Irrelevant,
	}[qualifier]
	switch {
	case !ran:
		return "that check did not run"
	case !known:
		return `only "conclusive", "inconclusive", "relevant" or "irrelevant" may follow a status`
	case !strings.EqualFold(string(result.Status), status), !holds:
		return strings.TrimSpace(explain(result) + " " + result.Aside)
	}
	return ""
}

func wantExample(r *readiness.Report, id, verb, text string) string {
	switch result, ran := r.Check(id); {
	case !ran:
		return "that check did not run"
	case verb != "holds" && verb != "lacks":
		return `only "holds" or "lacks" may follow an example`
	case strings.Contains(result.Example, text) != (verb == "holds"):
		return "the example is:\n" + result.Example
	}
	return ""
}

// figures returns the report's values by their names in want lines.
func figures(r *readiness.Report) map[string]string {
	number := func(n *int) string {
		if n == nil {
			return "null"
		}
		return strconv.Itoa(*n)
	}
	values := map[string]string{"overall": number(r.Score.Overall), "level": number(r.Score.Level)}
	for _, layer := range r.Score.Layers {
		values["layer."+layer.ID] = number(layer.Score)
	}
	if r.Profile != nil {
		values["profile.kind"] = string(r.Profile.Kind)
	}
	if c := r.Capabilities; c != nil {
		values["capabilities.score"], values["capabilities.count"] = strconv.Itoa(c.Score), strconv.Itoa(len(c.Items))
	}
	if r.Legibility != nil {
		for _, criterion := range r.Legibility.Criteria {
			values["legibility."+criterion.ID] = number(criterion.Score)
		}
	}
	if r.IndexAI != nil {
		values["indexai.level"], values["indexai.passed"] = string(r.IndexAI.Level), strconv.FormatBool(r.IndexAI.Passed)
	}
	return values
}

// surplusFailures lists the failed rules of index-ai that a case which names some
// does not.
func surplusFailures(r *readiness.Report, wants [][]string) (faults []string) {
	var expected []string
	for _, words := range wants {
		if len(words) == 2 && words[0] == "indexai.fails" {
			expected = append(expected, ruleID(words[1]))
		}
	}
	if len(expected) == 0 || r.IndexAI == nil {
		return nil
	}
	for _, f := range r.IndexAI.Findings {
		if f.Severity == indexai.Fail && !slices.Contains(expected, f.ID) {
			faults = append(faults, fmt.Sprintf("%s also fails: %q", f.ID, cmp.Or(f.Message, f.Fix)))
		}
	}
	return faults
}

func ruleID(id string) string { return "IAI-" + strings.TrimPrefix(id, "IAI-") }
