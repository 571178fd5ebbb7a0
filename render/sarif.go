package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/frontend/evidence"
	"github.com/readiness/readiness/internal/text/safetext"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name           string      `json:"name"`
			InformationURI string      `json:"informationUri"`
			Rules          []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
	Properties  struct {
		Verdict string `json:"verdict"`
	} `json:"properties"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Properties   struct {
		Critical     bool `json:"critical"`
		Gain         int  `json:"gain"`
		Inconclusive bool `json:"inconclusive"`
	} `json:"properties"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Properties struct {
		URL string `json:"url,omitempty"`
	} `json:"properties"`
}

// sarif has a rule for every check that ran, and a result for each that found
// something.
func (l listing) sarif() *sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.InformationURI, driver.Rules = "readiness", "https://github.com/readiness/readiness", []sarifRule{}
	run.Properties.Verdict = safetext.Terminal(l.verdict)
	invocation := sarifInvocation{Successful: true}
	for _, c := range l.caveats {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifMessage(append([]string{c.Label + ": " + c.Text}, c.Causes...)...)})
	}
	for _, note := range l.notes {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage(note)})
	}
	infos, indexes := builtinInfos(), map[string]int{}
	for _, e := range l.entries {
		id := cmp.Or(safetext.Terminal(e.ID), "unknown")
		index, known := indexes[id]
		if !known {
			info, title := infos[e.ID], cmp.Or(e.Title, id)
			index = len(driver.Rules)
			indexes[id] = index
			driver.Rules = append(driver.Rules, sarifRule{id, sarifMessage(title), sarifMessage(cmp.Or(info.Rule, title)), sarifMessage(cmp.Or(strings.TrimSpace(info.Why+" "+info.Fix), title))})
		}
		switch {
		case e.Status == check.Error:
			invocation.Successful = false
			invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage(id + ": " + e.Message)})
		case e.Open() || e.Status == note:
			run.Results = append(run.Results, l.sarifResult(e, id, index))
		}
	}
	run.Invocations = []sarifInvocation{invocation}
	return &sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func (l listing) sarifResult(e entry, id string, index int) sarifResult {
	level, lines := "note", append([]string{cmp.Or(e.Message, id)}, e.evidenceLines(false)...)
	switch {
	case e.irrelevant():
		lines = append(lines, "Not relevant: "+e.Reason())
	case e.Inconclusive:
		lines[0] = "Inconclusive: " + lines[0]
	case e.Status == check.Fail:
		level = "error"
	case e.Status == check.Warn:
		level = "warning"
	}
	lines = append(lines, e.pageLines()...)
	if e.Fix != "" {
		lines = append(lines, "Fix: "+e.Fix)
	}
	address, line := l.place(e)
	result := sarifResult{
		RuleID: id, RuleIndex: index, Level: level, Message: sarifMessage(lines...),
		Locations: []sarifLocation{l.location(address, line)}, Fingerprints: map[string]string{"readiness/v1": l.fingerprint(e)},
	}
	// GitHub tracks an alert by this key alone. It computes one for a real file, and
	// warns if it is given another.
	if l.files[address] == "" {
		result.Fingerprints["primaryLocationLineHash"] = l.fingerprint(e)
	}
	for _, other := range e.pageURLs() {
		if other != address {
			result.Related = append(result.Related, l.location(other, 1))
		}
	}
	result.Properties.Critical, result.Properties.Gain, result.Properties.Inconclusive = e.Critical, e.Gain, e.Inconclusive
	return result
}

// fingerprint depends on the check and on the host and path audited, and so outlasts
// changes of wording, line, status, scheme and port. A finding's has its group and status
// too, since a check may have several.
func (l listing) fingerprint(e entry) string {
	site := l.url
	if u := webURL(l.url); u != nil {
		site = u.Hostname() + u.Path
	}
	for _, f := range e.Findings {
		site += "\x00" + f.Group + "\x00" + string(f.Status) + doubtSuffix(false, f.Inconclusive)
	}
	sum := sha256.Sum256([]byte(e.ID + "\x00" + site))
	return hex.EncodeToString(sum[:16])
}

// place returns where the best evidence is, or else the top of the first page concerned.
// In a folder it must be a file: a missing robots.txt is reported on the page.
func (l listing) place(e entry) (address string, line int) {
	usable := func(address string) bool {
		if l.files != nil {
			return l.files[address] != ""
		}
		return webURL(address) != nil || l.url == "" // indexai.ValidateBytes has no site, and names its files
	}
	if best := evidence.Best(e.Evidence); usable(best.URL) {
		return best.URL, max(best.Line, 1)
	}
	if i := slices.IndexFunc(e.pageURLs(), usable); i >= 0 {
		return e.pageURLs()[i], 1
	}
	return l.url, 1
}

// location names a folder's file as its repository does, and anything else by host and
// path: GitHub refuses a whole log if a location's scheme is not that of the checkout.
func (l listing) location(address string, line int) (location sarifLocation) {
	segments := []string{cmp.Or(address, "site")}
	if u := webURL(address); u != nil {
		segments, location.Properties.URL = strings.Split(cmp.Or(l.files[address], u.Host+cmp.Or(u.Path, "/")), "/"), u.String()
	}
	segments = slices.DeleteFunc(segments, func(s string) bool { return s == "." || s == ".." })
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	location.Physical.Artifact.URI = cmp.Or(strings.TrimLeft(strings.Join(segments, "/"), "/"), "site")
	location.Physical.Region.StartLine = line
	return location
}

// sarifMessage joins lines. Even in plain text, SARIF reads square brackets as a link
// and braces as a placeholder.
func sarifMessage(lines ...string) sarifText {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, r := range safetext.Terminal(line) {
			switch r {
			case '[', ']', '\\':
				b.WriteByte('\\')
			case '{', '}':
				b.WriteRune(r)
			}
			b.WriteRune(r)
		}
	}
	return sarifText{b.String()}
}
