package axo_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

// within fails unless every value of old is in current, which may have more keys.
func within(t *testing.T, path string, old, current any) {
	t.Helper()
	switch old := old.(type) {
	case map[string]any:
		fields, _ := current.(map[string]any)
		for key, value := range old {
			within(t, path+"/"+key, value, fields[key])
		}
	case []any:
		items, isList := current.([]any)
		if !isList || len(items) != len(old) {
			t.Fatalf("%s: %d items became %v", path, len(old), current)
		}
		for i := range old {
			within(t, path, old[i], items[i])
		}
	default:
		if old != current {
			t.Errorf("%s: %v became %v", path, old, current)
		}
	}
}

// The files are never rewritten: every later release must open them whole.
func TestStoredFilesOpenWhole(t *testing.T) {
	result := func(name string) (report, error) { return axo.Load(name) }
	for name, load := range map[string]func(string) (report, error){
		"testdata/result-v1.json": result, "../testdata/compat/axo-result-v1-writes.json": result,
		storedDraft: func(name string) (report, error) { return axo.LoadDraft(name) },
	} {
		data, _ := os.ReadFile(name)
		r, err := load(name)
		if err != nil {
			t.Fatal(err)
		}
		var stored, rewritten any
		if json.Unmarshal(data, &stored) != nil || json.Unmarshal([]byte(written(t, r, axo.JSON)), &rewritten) != nil {
			t.Fatal("not JSON")
		}
		within(t, name, stored, rewritten)
	}
}

func TestAResultOfTheFirstReleaseRegradesAsItWas(t *testing.T) {
	r, err := axo.Load("testdata/result-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	again, err := axo.Regrade(t.Context(), r, axo.Options{Judge: axo.Model{Name: "scripted", LLM: llmtest.OpenAI(t, axotest.Script).Model()}})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "scores", []*axo.Score{again.Score, again.RegistrationScore}, []*axo.Score{r.Score, r.RegistrationScore})
	same(t, "verdicts", verdicts(again.Runs[0]), verdicts(r.Runs[0]))
}

func TestLoad(t *testing.T) {
	for content, fault := range map[string]string{
		"\uFEFF" + `{"schema_version":1,"runs":[],"later":{"a":1},"self_registration":{"state":"later"}}`: "",
		`{"schema_version":2,"runs":[]}`:                              "later release",
		`{"schema_version":1,"parts":[]}`:                             "not the JSON result",
		`{"schema_version":1,"runs":[`:                                "damaged",
		`{"schema_version":1,"runs":[{"attempts":[{"task":"T09"}]}]}`: "unknown task",
		`{"schema_version":1,"runs":[],"service":"a","partial":false,"score":{"overall":0},"registration_score":null}`: "",
		`{"schema_version":1,"runs":[],"score":{"overall":null}}`:                                                      "score.overall must be a number",
		`{"schema_version":1,"runs":[],"score":{"overall":830}}`:                                                       "score.overall must be a number",
		`{"schema_version":1,"runs":[],"registration_score":{}}`:                                                       "registration_score.overall must",
		`{"schema_version":1,"runs":[],"models":[{"score":{"overall":-1}}]}`:                                           "models[0].score.overall must",
		`{"schema_version":1,"runs":[],"service":null,"partial":false,"score":{"overall":5}}`:                          "names no service",
		`{"schema_version":1,"runs":[],"service":"a","partial":null,"score":{"overall":5}}`:                            "partial must be",
	} {
		name := filepath.Join(t.TempDir(), "r.json")
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := axo.Load(name); (err == nil) != (fault == "") || err != nil && !strings.Contains(err.Error(), fault) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestRank(t *testing.T) {
	result := func(service string, day int, score float64, partial bool) *axo.Result {
		return &axo.Result{Service: service, EvaluatedAt: now.AddDate(0, 0, day), Score: &axo.Score{Overall: score}, Partial: partial}
	}
	lines := strings.Repeat(`{"service":"https://www.B.example/","task_category":"create","model":"m","succeeded":true,"failure_mode":null}`+"\r\n", 300)
	field, err := axo.ReadFieldRecords(strings.NewReader(lines + "\n" + `{"service":"e.example","succeeded":false,"failure_mode":"B1"}`))
	if err != nil {
		t.Fatal(err)
	}
	board := axo.Rank([]*axo.Result{
		result("a.example", 1, 70, false), result("a.example", 0, 95, false), result("a.example", 2, 100, true),
		result("b.example", 0, 40, false), result("c.example", 0, 70, false), result("d.example", 0, 99, true),
		result("f.example", 0, math.NaN(), false),
	}, field)
	var got [][]any
	for _, s := range board.Standings {
		got = append(got, []any{s.Rank, s.Service, s.Total, s.FieldWeight})
	}
	same(t, "standings", got, [][]any{{1, "b.example", 85.0, 0.75}, {2, "a.example", 70.0, 0.0}, {2, "c.example", 70.0, 0.0}})
	same(t, "unranked", board.Unranked, []string{"d.example", "e.example", "f.example"})
}

func TestFieldRecordsHoldNothingElse(t *testing.T) {
	for _, line := range []string{`{"service":"a.example","succeeded":true,"prompt":"x"}`, `{"service":"a.example"}`, `{"succeeded":true}`, `[]`} {
		if _, err := axo.ReadFieldRecords(strings.NewReader("\n" + line)); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func FuzzReadFieldRecords(f *testing.F) {
	f.Add(`{"service":"a.example:8080/x","succeeded":true}`)
	f.Fuzz(func(t *testing.T, lines string) {
		records, _ := axo.ReadFieldRecords(strings.NewReader(lines))
		if board := axo.Rank(nil, records); len(board.Standings) > 0 || len(board.Unranked) > len(records) {
			t.Errorf("%+v", board)
		}
	})
}
