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
// release does not know are passed over.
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

// decodeResult's error reads on from a subject, as in "a.json is not …".
func decodeResult(data []byte) (*Result, error) {
	text, _ := textfile.Decode(string(data))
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
	for _, run := range r.Runs {
		for _, a := range run.Attempts {
			if !slices.ContainsFunc(r.Plan.Tasks, func(t Task) bool { return t.ID == a.Task }) {
				return nil, fmt.Errorf("is damaged: it has an attempt at the unknown task %s", safetext.Terminal(safetext.Quote(a.Task)))
			}
		}
	}
	settle(r, func(text string) string { return text })
	return r, nil
}

// settle readies what value points at to be handed out: no list is nil, and every
// text is valid UTF-8 and has been through mask. It is the last guard against a
// secret, behind those at the places where text comes in.
func settle(value any, mask func(string) string) { settleValue(reflect.ValueOf(value), mask) }

func settleValue(v reflect.Value, mask func(string) string) {
	switch v.Kind() {
	case reflect.Pointer:
		settleValue(v.Elem(), mask)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				settleValue(v.Field(i), maskFor(field.Name, mask))
			}
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			settleValue(v.Index(i), mask)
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
	if slices.Contains([]string{"Model", "Judge", "Rule", "Service"}, field) {
		return func(text string) string { return text }
	}
	return mask
}
