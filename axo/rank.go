package axo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

// halfWeight is the number of field records that weigh as much as an evaluation.
const halfWeight = 100

// A Leaderboard orders services by their scores.
type Leaderboard struct {
	// SchemaVersion is 1. Later releases may add keys and values without changing it.
	SchemaVersion int `json:"schema_version"`
	// Standings are best first.
	Standings []Standing `json:"standings"`
	// Unranked lists the services that have no complete result with a score.
	Unranked []string `json:"unranked"`
}

// A Standing is one service's place, by its latest complete result. Scores compare
// fairly only if Models and ReadOnly are the same.
type Standing struct {
	// Rank is from 1, and is shared by equal totals.
	Rank    int    `json:"rank"`
	Service string `json:"service"`
	// Total is (1 − FieldWeight) × Score + FieldWeight × FieldScore.
	Total float64 `json:"total"`
	// Score is the autonomous one.
	Score float64 `json:"score"`
	// RegistrationScore is nil if that mode was not run.
	RegistrationScore *float64          `json:"registration_score"`
	SelfRegistration  RegistrationState `json:"self_registration"`
	// FieldRecords is n, the number of the service's field records.
	FieldRecords int `json:"field_records"`
	// FieldScore is the percentage of them that succeeded, or nil if there are none.
	FieldScore *float64 `json:"field_score"`
	// FieldWeight is n ÷ (n + 100).
	FieldWeight float64   `json:"field_weight"`
	Models      []string  `json:"models"`
	ReadOnly    bool      `json:"read_only"`
	EvaluatedAt time.Time `json:"evaluated_at"`
}

// A FieldRecord is one real agent's use of a service. It holds no prompt, user or
// content.
type FieldRecord struct {
	// Service is the service's root URL, or its name as in [Result.Service].
	Service string `json:"service"`
	// TaskCategory and Model are in the recorder's own words, and do not affect a rank.
	TaskCategory string `json:"task_category"`
	Model        string `json:"model"`
	Succeeded    bool   `json:"succeeded"`
	// FailureMode is "" for a success.
	FailureMode Category `json:"failure_mode"`
}

// ReadFieldRecords reads JSON Lines. A record must have service and succeeded, and
// may have no key but the five, so that nothing private comes in by mistake. The
// error names the line.
func ReadFieldRecords(r io.Reader) ([]FieldRecord, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	text := textfile.Decode(string(data))
	var records []FieldRecord
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		if number++; strings.Trim(line, " \t\n\x1a\uFEFF") == "" {
			continue
		}
		if !utf8.ValidString(line) {
			return nil, fmt.Errorf("line %d: it is not UTF-8; save the file as UTF-8", number)
		}
		record, err := parseFieldRecord([]byte(strings.TrimPrefix(line, "\uFEFF")))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		records = append(records, record)
	}
	return records, nil
}

func parseFieldRecord(line []byte) (record FieldRecord, err error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(line, &keys); err != nil {
		return record, errors.New("it is not one JSON object; give one record a line")
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains([]string{"service", "task_category", "model", "succeeded", "failure_mode"}, key) {
			return record, fmt.Errorf("the key %s is not one of service, task_category, model, succeeded and failure_mode", safetext.Terminal(safetext.Quote(key)))
		}
	}
	if outcome := string(keys["succeeded"]); outcome != "true" && outcome != "false" {
		return record, errors.New("succeeded must be true or false")
	}
	if err := json.Unmarshal(line, &record); err != nil {
		return record, errors.New("every value but succeeded must be a string")
	}
	if _, _, err := fetch.ParseURL(record.Service); err != nil {
		return record, errors.New("service must be a host or a URL")
	}
	return record, nil
}

// Rank orders services by their latest complete autonomous score, blended with
// field records if there are any. Nothing is sent anywhere.
func Rank(results []*Result, field []FieldRecord) *Leaderboard {
	latest, known := map[string]*Result{}, map[string]bool{}
	for _, r := range results {
		if r == nil {
			continue
		}
		known[r.Service] = true
		if !r.Partial && r.Score != nil && isScore(r.Score.Overall) && (latest[r.Service] == nil || isLater(r, latest[r.Service])) {
			latest[r.Service] = r
		}
	}
	uses, successes := map[string]int{}, map[string]int{}
	for _, record := range field {
		service := record.Service
		if u, _, err := fetch.ParseURL(service); err == nil {
			service = serviceName(u)
		}
		known[service] = true
		if uses[service]++; record.Succeeded {
			successes[service]++
		}
	}
	board := &Leaderboard{SchemaVersion: schemaVersion, Standings: []Standing{}, Unranked: []string{}}
	for _, service := range slices.Sorted(maps.Keys(known)) {
		if r := latest[service]; r != nil {
			board.Standings = append(board.Standings, newStanding(r, uses[service], successes[service]))
		} else {
			board.Unranked = append(board.Unranked, service)
		}
	}
	slices.SortStableFunc(board.Standings, func(a, b Standing) int { return cmp.Compare(b.Total, a.Total) })
	for i := range board.Standings {
		if board.Standings[i].Rank = i + 1; i > 0 && board.Standings[i].Total == board.Standings[i-1].Total {
			board.Standings[i].Rank = board.Standings[i-1].Rank
		}
	}
	return board
}

// isLater breaks a tie by the lower score, so that the order given changes nothing.
func isLater(a, b *Result) bool {
	return cmp.Or(a.EvaluatedAt.Compare(b.EvaluatedAt), a.GradedAt.Compare(b.GradedAt), cmp.Compare(b.Score.Overall, a.Score.Overall)) > 0
}

func newStanding(r *Result, uses, successes int) Standing {
	s := Standing{
		Service: r.Service, Total: r.Score.Overall, Score: r.Score.Overall, SelfRegistration: r.SelfRegistration.State, FieldRecords: uses,
		Models: convert(r.Models, func(m ModelScore) string { return m.Model }), ReadOnly: r.ReadOnly, EvaluatedAt: r.EvaluatedAt,
	}
	if r.RegistrationScore != nil {
		s.RegistrationScore = new(r.RegistrationScore.Overall)
	}
	if uses > 0 {
		s.FieldScore, s.FieldWeight = new(percent(share(successes, uses))), share(uses, uses+halfWeight)
		// The blend, with its weights multiplied out.
		s.Total = percent((s.Score*halfWeight/100 + float64(successes)) / float64(uses+halfWeight))
	}
	return s
}
