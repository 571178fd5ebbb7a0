package axo

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

const schemaVersion = 1

var errNotResult = errors.New("is not the JSON result of an evaluation")

// Load reads a result that was stored, or written as [JSON]. Keys that this
// release does not know are passed over. A score whose overall figure is missing, or
// not from 0 to 100, is an error.
func Load(name string) (*Result, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	r, err := decodeResult(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return r, nil
}

// LoadDir reads every result in a folder such as [Options.CacheDir], in the order
// of their names. It passes over files of other kinds, but not a damaged result.
func LoadDir(dir string) ([]*Result, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var results []*Result
	for _, entry := range entries {
		if entry.IsDir() || !strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
			continue
		}
		r, err := Load(filepath.Join(dir, entry.Name()))
		if err == nil {
			results = append(results, r)
		} else if !errors.Is(err, errNotResult) {
			return nil, err
		}
	}
	return results, nil
}

// decodeResult returns an error that is worded to follow a file's name, as in "is damaged".
func decodeResult(data []byte) (*Result, error) {
	text := textfile.Decode(string(data))
	var head struct {
		SchemaVersion int             `json:"schema_version"`
		Runs          json.RawMessage `json:"runs"`
	}
	err := json.Unmarshal([]byte(text), &head)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken && strings.HasPrefix(strings.TrimSpace(text)+"{", "{") {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	switch {
	case err != nil || head.SchemaVersion < 1 || head.Runs == nil:
		return nil, errNotResult
	case head.SchemaVersion > schemaVersion:
		return nil, fmt.Errorf("has schema version %d, which needs a later release", head.SchemaVersion)
	}
	r := new(Result)
	if err := json.Unmarshal([]byte(text), r); err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	if err := checkScores(text); err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	for _, a := range attemptsOf(r.Runs) {
		if !slices.ContainsFunc(r.Plan.Tasks, func(t Task) bool { return t.ID == a.Task }) {
			return nil, fmt.Errorf("is damaged: it has an attempt at the unknown task %s", safetext.Terminal(safetext.Quote(a.Task)))
		}
	}
	sanitize(r, func(text string) string { return text })
	return r, nil
}

// checkScores refuses a result that would be ranked by a value that it does not hold,
// since decoding turns a null or a missing key into a zero.
func checkScores(text string) error {
	type score struct{ Overall *float64 }
	type scores struct {
		Score        *score
		Registration *score `json:"registration_score"`
	}
	var stored struct {
		scores
		Models  []scores
		Service string
		Partial *bool
	}
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return err
	}
	for i, pair := range append([]scores{stored.scores}, stored.Models...) {
		for j, s := range []*score{pair.Score, pair.Registration} {
			if s == nil || s.Overall != nil && isScore(*s.Overall) {
				continue
			}
			key := []string{"score", "registration_score"}[j]
			if i > 0 {
				key = fmt.Sprintf("models[%d].%s", i-1, key)
			}
			return fmt.Errorf("%s.overall must be a number from 0 to 100; where there is no score, %[1]s itself is null", key)
		}
	}
	switch {
	case stored.Score != nil && stored.Service == "":
		return errors.New("it has a score, but names no service")
	case stored.Score != nil && stored.Partial == nil:
		return errors.New("it has a score, so partial must be true or false")
	}
	return nil
}

func isScore(figure float64) bool { return figure >= 0 && figure <= 100 }

// sanitize prepares what value points at to be handed out: nil lists become empty,
// and every text is masked and made valid UTF-8. Secrets are masked where text comes
// in, so this is a second guard.
func sanitize(value any, mask func(string) string) { sanitizeValue(reflect.ValueOf(value), mask) }

func sanitizeValue(v reflect.Value, mask func(string) string) {
	switch v.Kind() {
	case reflect.Pointer:
		sanitizeValue(v.Elem(), mask)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				sanitizeValue(v.Field(i), maskFor(field.Name, mask))
			}
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			sanitizeValue(v.Index(i), mask)
		}
	case reflect.String:
		// Strings of a named type are our own constants.
		if text := strings.ToValidUTF8(mask(v.String()), "\uFFFD"); text != v.String() && v.Type() == reflect.TypeFor[string]() {
			v.SetString(text)
		}
	}
}

// maskFor spares the fields that hold only our own words or the caller's names,
// which a secret such as "failed-tasks" must not change.
func maskFor(field string, mask func(string) string) func(string) string {
	if slices.Contains([]string{"Model", "Judge", "Rule", "Service", "SurfaceHash", "TasksHash"}, field) {
		return func(text string) string { return text }
	}
	return mask
}
