package axo_test

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
)

func TestHTMLShowsEachStepAndMarkdownsURLsCopy(t *testing.T) {
	t.Parallel()
	s := axotest.Start(t, false)
	r := evaluate(t, s, options(t, s, llmtest.OpenAI(t, axotest.Script)))
	page := html.UnescapeString(written(t, r, axo.HTML))
	_, rest, _ := strings.Cut(page, "<h2>Traces</h2>")
	for _, a := range r.Runs[0].Attempts {
		wanted := []string{string(a.Status), a.Reason}
		for _, step := range a.Steps {
			wanted = append(wanted, step.Input, step.Output)
		}
		for _, text := range wanted {
			var found bool
			if _, rest, found = strings.Cut(rest, text); !found {
				t.Fatalf("%s: no %q in its place", a.Task, text)
			}
		}
	}
	if text := written(t, r, axo.Markdown); strings.Contains(text, "\u2060") || !strings.Contains(text, "- In `"+s.URL+"/openapi.json`") {
		t.Error(text)
	}
	for _, f := range r.Findings {
		if len(f.Docs) == 0 {
			t.Errorf("%s cites no docs", f.Category)
		}
	}
}

func TestAllEvidenceCanBeReached(t *testing.T) {
	s, paths := axotest.New(shop, true), []string{}
	for i := range 30 {
		paths = append(paths, fmt.Sprintf(`"/p%02d":{"get":{}}`, i))
	}
	s.Replace("/openapi.json", axotest.JSON(http.StatusOK, `{"openapi":"3.1.0","paths":{`+strings.Join(paths, ",")+`}}`))
	surface := inspect(t, s, axo.Options{})
	for format, want := range map[axo.Format]string{axo.Text: "and 25 more, which the HTML and JSON", axo.HTML: "<li>GET /p29</li>", axo.JSON: "\"GET /p29\"\n      ],\n      \"remedy"} {
		if text := written(t, surface, format); !strings.Contains(text, want) {
			t.Errorf("%s has no %q", format, want)
		}
	}
}
