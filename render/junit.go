package render

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	// Skipped is not on the root, where the schema of Jenkins's xUnit plugin forbids it.
	Skipped    int             `xml:"skipped,attr"`
	Timestamp  string          `xml:"timestamp,attr,omitempty"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Details string `xml:",chardata"`
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	}
}

// writeJUnit writes a suite for each family. encoding/xml replaces whatever XML
// cannot hold.
func (l listing) writeJUnit(w io.Writer) error {
	all := junitSuites{Name: "readiness"}
	for _, e := range l.entries {
		test := l.testCase(e)
		i := slices.IndexFunc(all.Suites, func(s junitSuite) bool { return s.Name == test.Class })
		if i < 0 {
			i, all.Suites = len(all.Suites), append(all.Suites, l.suite(test.Class))
		}
		all.Suites[i].Cases = append(all.Suites[i].Cases, test)
		all.Suites[i].count(test)
		all.count(test)
		if test.Skipped != nil {
			all.Suites[i].Skipped++
		}
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return write(w, xml.Header+string(data)+"\n")
}

func (l listing) suite(name string) junitSuite {
	suite := junitSuite{Name: name, Properties: []junitProperty{{"url", junitText(l.url)}, {"verdict", junitText(l.verdict)}}}
	for _, note := range l.notes {
		suite.Properties = append(suite.Properties, junitProperty{"note", junitText(note)})
	}
	if !l.at.IsZero() {
		suite.Timestamp = l.at.Format("2006-01-02T15:04:05")
	}
	return suite
}

// testCase makes a failure only of what is certain. An inconclusive failure is an
// error, so that an outage neither blames the site nor turns the run green.
func (l listing) testCase(e entry) junitCase {
	test := junitCase{Name: junitText(e.Name()), Class: "readiness." + string(e.family)}
	lines := append([]string{strings.Join(append([]string{e.Label()}, e.Tags()...), ", ") + ": " + e.Message}, e.evidenceLines(true)...)
	for _, f := range e.Findings {
		test.Name += junitText(" in " + f.Group)
	}
	lines = append(lines, e.pageLines()...)
	if e.Fix != "" {
		lines = append(lines, "Fix: "+e.Fix)
	}
	if e.Example != "" {
		lines = append(lines, strings.Split(printable(e.Example), "\n")...)
	}
	for i, line := range lines {
		lines[i] = junitText(line)
	}
	outcome := &junitOutcome{Message: junitText(e.Message), Details: strings.Join(lines, "\n")}
	fails := e.Status == check.Fail || e.Status == check.Warn && l.strict
	switch {
	case e.irrelevant():
		test.Skipped = &junitOutcome{Message: junitText("Not relevant: " + e.Reason())}
	case e.Status == check.Error:
		test.Error, outcome.Type = outcome, "error"
	case fails && e.Inconclusive:
		test.Error, outcome.Type = outcome, "inconclusive"
	case fails:
		test.Failure, outcome.Type = outcome, string(e.Status)
	case e.Inconclusive:
		test.Skipped = &junitOutcome{Message: "Inconclusive: " + outcome.Message}
	case e.Status == check.Warn:
		test.Output = outcome.Details
	case e.Status != check.Pass:
		test.Skipped = &junitOutcome{Message: outcome.Message}
	}
	return test
}

// junitText also breaks the mark with which a test's output attaches a file of the
// machine to the results, in Jenkins and GitLab.
func junitText(text string) string {
	return strings.ReplaceAll(safetext.Terminal(text), "[[ATTACHMENT|", `[[ATTACHMENT\x7c`)
}
