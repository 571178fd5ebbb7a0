package readiness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/check/profile"
	"github.com/readiness/readiness/check/visual"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/score"
)

const schemaVersion = 1

// A Report is the outcome of an audit. It survives a round trip through JSON. Its
// lists are never nil; a section that did not run is.
//
// Much of its text quotes the site, so is untrusted. Package render escapes it.
type Report struct {
	// SchemaVersion is 1. Later releases may add keys and values without changing it.
	SchemaVersion int `json:"schema_version"`
	// URL is the one audited, normalised, and FinalURL is where it led.
	URL      string `json:"url"`
	FinalURL string `json:"final_url"`
	// AuditedAt is [Options.Now], in UTC and whole seconds.
	AuditedAt time.Time   `json:"audited_at"`
	Score     score.Score `json:"score"`
	// Profile and Plan are nil in a report of a release that lacked them.
	Profile *profile.Profile `json:"profile"`
	Plan    *Plan            `json:"plan"`
	// Checks has the built-in checks in the order of [Checks], then the caller's.
	Checks []Result `json:"checks"`
	// Site is nil unless [Options.Pages] asks for more than one page.
	Site         *SiteReport         `json:"site"`
	Capabilities *capability.Summary `json:"capabilities"`
	Legibility   *legibility.Summary `json:"legibility"`
	// IndexAI rests on at most 50 endpoints. [indexai.Validate] checks them all.
	IndexAI  *indexai.Report `json:"indexai"`
	Visual   *visual.Summary `json:"visual"`
	Snapshot *Snapshot       `json:"snapshot"`
	// Notes say what was cut or passed over, and whatever else bears on the whole report.
	Notes []string `json:"notes"`
	// Folder is set by the command when it audits a build folder. [Audit] leaves it nil.
	Folder *Folder `json:"folder,omitempty"`
}

// A Folder is the build folder that stood for a site. With it, SARIF and prompts name files.
type Folder struct {
	// Path is from the root of the repository, with forward slashes, as in "public".
	Path string `json:"path"`
	// Files maps the URLs that results name to their files, as in "public/index.html".
	Files map[string]string `json:"files"`
}

// A Result is one check's verdict, with what it means for the score.
type Result struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	check.Result
	// Scored means that the scoring model names the check.
	Scored bool `json:"scored"`
	// Critical means that this result forces level 0.
	Critical bool `json:"critical"`
	// Gain is how many points the overall score would rise if this check passed.
	Gain int `json:"gain"`
	// Relevance is [Irrelevant] for a fault that does not fit the site, and Aside then says why.
	Relevance Relevance `json:"relevant"`
	Aside     string    `json:"aside,omitempty"`
}

// Check returns the result of the check with that id, in any case, and whether it ran.
// The rules of index-ai are not checks: see IndexAI.
func (r *Report) Check(id string) (Result, bool) {
	for _, result := range r.Checks {
		if strings.EqualFold(result.ID, id) {
			return result, true
		}
	}
	return Result{}, false
}

func (a *audit) newReport(finalURL string, results map[string]check.Result) *Report {
	report := &Report{SchemaVersion: schemaVersion, URL: a.site.URL(), FinalURL: finalURL, AuditedAt: a.site.Now(), Checks: make([]Result, len(a.infos)), Notes: []string{}}
	for i, info := range a.infos {
		report.Checks[i] = Result{ID: info.ID, Title: info.Title, Result: results[info.ID], Scored: a.scored[info.ID]}
	}
	scored := outcomesOf(report.Checks)
	if report.Score = a.model.Score(scored); a.opts.Localized {
		report.Score.Version += "+localized"
	}
	effects := a.model.Effects(scored)
	for i := range report.Checks {
		r := &report.Checks[i]
		r.Critical, r.Gain = effects[r.ID].Critical, effects[r.ID].Gain
	}
	return report
}

// ReadReport reads one report that was stored as JSON, by this release or another
// of the same schema version. It also takes the file with a byte-order mark or in
// UTF-16, as some shells save it. The error says why the input is no such report.
func ReadReport(r io.Reader) (*Report, error) {
	raw, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	text := textfile.Decode(string(raw))
	data := []byte(text)
	var report Report
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(data, &report); {
	case report.SchemaVersion > schemaVersion:
		return nil, fmt.Errorf("the report has schema_version %d, and this release reads up to %d; upgrade readiness", report.SchemaVersion, schemaVersion)
	case errors.As(err, &syntax) && json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)) == nil:
		return nil, errors.New("not one JSON report: more follows the first value; of a batch's output, give one line")
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("not one JSON report: line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	case err != nil:
		return nil, fmt.Errorf("not a readiness report: %w", err)
	case report.SchemaVersion < 1 || report.Checks == nil:
		return nil, errors.New("not a readiness report: it lacks schema_version or checks; give the JSON of an audit, not a recording or an index-ai report")
	}
	return &report, nil
}
