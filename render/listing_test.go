package render_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/render"
	"github.com/readiness/readiness/score"
)

// everyStatus has a result of each kind.
func everyStatus() *readiness.Report {
	r := &readiness.Report{FinalURL: "https://site.example/"}
	for i, result := range []check.Result{
		{Status: check.Pass},
		{Status: check.Warn, Message: "Careful", Evidence: []check.Evidence{{Note: "first"}, {URL: "https://site.example:8443/a b.txt", Line: 4}}},
		{Status: check.Fail, Message: "=Bad, [see](x) {0}", Fix: "Mend it"},
		{Status: check.Fail, Inconclusive: true},
		{Status: check.Pass, Inconclusive: true},
		{Status: check.NA},
		{Status: check.Error, Message: "Broke"},
	} {
		r.Checks = append(r.Checks, readiness.Result{ID: string(rune('A' + i)), Result: result, Scored: true, Gain: i})
	}
	return r
}

type sarifFinding struct {
	ID, Level, URI string
	Line           int
	Message, Print string
	LineHash       string
}

var (
	relativeURI = regexp.MustCompile(`^([\w.~$&+=@-]|%[0-9A-F]{2})([\w.~$&+=@/-]|%[0-9A-F]{2})*$`)
	// plainMessage has no bracket or brace that SARIF would read as markup.
	plainMessage = regexp.MustCompile(`^([^\[\]{}\\]|\\[\[\]\\]|\{\{|\}\})+$`)
)

// readSARIF holds a log to what code scanning needs, and returns its results.
func readSARIF(t *testing.T, document string) (found []sarifFinding) {
	t.Helper()
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level       string
				RuleIndex           int
				Message             struct{ Text string }
				PartialFingerprints map[string]string
				Locations           []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(document), &log); err != nil || log.Version != "2.1.0" || len(log.Runs) != 1 || log.Runs[0].Results == nil {
		t.Fatalf("%v in %s", err, document)
	}
	for _, r := range log.Runs[0].Results {
		at := r.Locations[0].PhysicalLocation
		f := sarifFinding{r.RuleID, r.Level, at.ArtifactLocation.URI, at.Region.StartLine, r.Message.Text, r.PartialFingerprints["readiness/v1"], r.PartialFingerprints["primaryLocationLineHash"]}
		if log.Runs[0].Tool.Driver.Rules[r.RuleIndex].ID != f.ID || f.Line < 1 || f.Print == "" || !plainMessage.MatchString(f.Message) ||
			!relativeURI.MatchString(f.URI) || strings.Contains("/"+f.URI+"/", "/../") {
			t.Errorf("a bad result: %+v", f)
		}
		found = append(found, f)
	}
	return found
}

func TestSARIF(t *testing.T) {
	r := everyStatus()
	document := written(t, r, render.SARIF, verbose)
	// The fingerprints are pinned: a change would reopen every alert that users have.
	want := []sarifFinding{
		{"B", "warning", "site.example%3A8443/a%20b.txt", 4, "Careful\nhttps://site.example:8443/a b.txt line 4", "4376b02d18d13c9e4d754c3584209f15", "4376b02d18d13c9e4d754c3584209f15"},
		{"C", "error", "site.example/", 1, "=Bad, \\[see\\](x) {{0}}\nFix: Mend it", "43eb3bdc8743bdab31bf5bf569c11121", "43eb3bdc8743bdab31bf5bf569c11121"},
		{"D", "note", "site.example/", 1, "Inconclusive: D", "170d9e10ca6441e2ef7f1682f0a48ddf", "170d9e10ca6441e2ef7f1682f0a48ddf"},
	}
	if diff := cmp.Diff(want, readSARIF(t, document)); diff != "" {
		t.Error(diff)
	}
	inOrder(t, document, `"executionSuccessful": false`, "G: Broke")

	r.FinalURL, r.Checks[1].Result = "http://site.example:3000/", check.Result{Status: check.Fail, Message: "Reworded"}
	if got := readSARIF(t, written(t, r, render.SARIF, verbose))[0]; got.Print != want[0].Print {
		t.Errorf("the fingerprint moved with the wording: %+v", got)
	}
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int
}

func TestJUnit(t *testing.T) {
	warned := []indexai.Finding{{ID: "IAI-DSC-01", Severity: indexai.Warn}, {ID: "IAI-DSC-04", Severity: indexai.Note}}
	for report, want := range map[any]junitCounts{
		everyStatus(): {Tests: 7, Failures: 1, Errors: 2, Skipped: 2},
		&indexai.Report{Passed: true, Findings: warned}:  {Tests: 2, Skipped: 1},
		&indexai.Report{Passed: false, Findings: warned}: {Tests: 2, Failures: 1, Skipped: 1}, // strict
	} {
		var got junitCounts
		document := written(t, report, render.JUnit, verbose)
		got.Skipped = strings.Count(document, "<skipped")
		root, _, _ := strings.Cut(document, "<testsuite ")
		lacks(t, root, "skipped")
		inOrder(t, document, "<testsuite ", fmt.Sprintf(`skipped="%d"`, want.Skipped))
		if err := xml.Unmarshal([]byte(document), &got); err != nil || got != want || strings.Count(document, "<failure") != want.Failures {
			t.Errorf("got %+v, %v; want %+v in\n%s", got, err, want, document)
		}
	}
	inOrder(t, written(t, everyStatus(), render.JUnit, verbose), `name="B"`, "<system-out>warn", "line 4", `name="C"`, "<failure", "Fix: Mend it", `type="inconclusive"`)
}

func TestCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, everyStatus(), render.CSV, verbose))).ReadAll()
	if err != nil || len(rows) != 8 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	want := [][]string{
		{"url", "id", "title", "section", "status", "inconclusive", "critical", "gain", "message", "evidence", "fix"},
		{"https://site.example/", "C", "", "score", "fail", "false", "false", "2", "'=Bad, [see](x) {0}", "", "Mend it"},
	}
	if diff := cmp.Diff(want, [][]string{rows[0], rows[3]}); diff != "" {
		t.Error(diff)
	}
}

func TestBadge(t *testing.T) {
	const green, amber, red, grey = "#1a7f45", "#9a6200", "#c0302b", "#68717c"
	scoring := func(s score.Score) *readiness.Report { return &readiness.Report{Score: s} }
	for report, want := range map[any][2]string{
		scoring(score.Score{Overall: new(92), Level: new(2)}):                        {"92/100 · level 2", green},
		scoring(score.Score{Overall: new(92), Level: new(0), Next: new(score.Step)}): {"92/100 · level 0", red},
		scoring(score.Score{Overall: new(92), Level: new(2), Inconclusive: true}):    {"92/100 (inconclusive)", grey},
		scoring(score.Score{Overall: new(92), Partial: true}):                        {"92/100 (partial)", grey},
		scoring(score.Score{}):                                   {"no score", grey},
		&indexai.Report{Level: indexai.Level2b, Passed: true}:    {"level 2b", green},
		&indexai.Report{Level: indexai.Level1}:                   {"level 1 · not passed", amber},
		&indexai.Report{Level: indexai.LevelNone, Partial: true}: {"no level (partial)", grey},
	} {
		inOrder(t, written(t, report, render.Badge, verbose), ": "+want[0]+"</title>", want[1], ">"+want[0]+"</text>")
	}
}
