package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/internal/format/jsonview"
)

func parse(t testing.TB, text string) Value {
	t.Helper()
	root, err := Parse("u", text)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestProblemsHavePointersAndLines(t *testing.T) {
	root := parse(t, "\uFEFF {\"a/b\": 1,\r\n\"a\\/b\": [\n{\"x\": \" \"},\rnull, {\"~\": \"/p\"}]}")
	var r Report
	for item := range root.Get("a/b").Items() {
		if r.Is(item, Object) {
			r.Text(item.Get("x"))
			r.URL(item.Get("~"))
		}
	}
	r.Is(root, Array)
	r.Warn(root.Get("no").Get("such"), "is absent")
	var got []string
	for _, p := range r.Problems {
		got = append(got, fmt.Sprint(p.Line, " ", p.Message))
	}
	want := []string{
		"3 /a~1b/0/x is blank", "3 /a~1b/0/~0 is missing", "4 /a~1b/1 is missing", "4 /a~1b/2/x is missing",
		"4 /a~1b/2/~0 must be an absolute http or https URL", "1 the document must be an array, not an object", "1 /no/such is absent",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseErrors(t *testing.T) {
	for text, line := range map[string]int{"": 1, "{\n\"a\": 1,\n}": 3, "{}\n{}": 2, "[\n\"a": 2, "\"\\": 1, "\uFEFF\uFEFF{}": 1} {
		var syntax *SyntaxError
		if _, err := Parse("u", text); !errors.As(err, &syntax) || syntax.Line != line {
			t.Errorf("%q: got %v, want line %d", text, err, line)
		}
	}
	parse(t, strings.Repeat("[", jsonview.MaxDepth)+strings.Repeat("]", jsonview.MaxDepth))
	if _, err := Parse("u", strings.Repeat("[", 1<<20)); !errors.Is(err, ErrDepth) {
		t.Errorf("got %v", err)
	}
}

func TestReportIsCapped(t *testing.T) {
	var r Report
	r.Strings(parse(t, "["+strings.Repeat("1,", 99_999)+"1]"))
	if r.Errors != 100_000 || len(r.Problems) != MaxProblems {
		t.Errorf("%d errors, %d kept", r.Errors, len(r.Problems))
	}
}

func TestIsErrorReply(t *testing.T) {
	for text, want := range map[string]bool{
		`{"error":"not found","path":"/x"}`: true, `{"statusCode":404,"message":"no"}`: true,
		`{}`: false, `{"title":"x"}`: false, `{"name":"x","status":"beta"}`: false, `["error"]`: false,
	} {
		if got := parse(t, text).IsErrorReply(); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

// FuzzParse holds every value and pointer against encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2e3,true,null,{"b\"":"\\"}],"":{}}`, ` [ [ ] , "\u00e9" ] `, `7`, `{"a":1,"a":[2]}`, `{`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse("u", text)
		var want any
		if err != nil || !utf8.ValidString(text) || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		compare(t, root, want, "")
	})
}

func compare(t *testing.T, v Value, want any, pointer string) {
	if v.Pointer() != pointer || !json.Valid([]byte(v.Raw())) {
		t.Fatalf("at %q: got %q at %q", pointer, v.Raw(), v.Pointer())
	}
	switch want := want.(type) {
	case map[string]any:
		for key, member := range want {
			compare(t, v.Get(key), member, pointer+jsonview.PointerStep(key))
		}
	case []any:
		if v.Len() != len(want) {
			t.Fatalf("at %q: %d items", pointer, v.Len())
		}
		i := 0
		for item := range v.Items() {
			compare(t, item, want[i], pointer+"/"+strconv.Itoa(i))
			i++
		}
	case string:
		if v.Text() != want {
			t.Fatalf("at %q: got %q, want %q", pointer, v.Text(), want)
		}
	}
}

func BenchmarkJudge(b *testing.B) {
	for _, n := range []int{20, 200} {
		text := `{"skills":[` + strings.Repeat(`{"id":"find","name":"Find","tags":["a","b"]},`, n) + `{}]}`
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				var r Report
				for skill := range parse(b, text).Get("skills").Items() {
					r.Texts(skill, "id", "name")
				}
			}
		})
	}
}
