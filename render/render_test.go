package render_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/render"
)

func TestTextKeepsToTwoScreens(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	for _, width := range []int{60, 80, 100} {
		text := written(t, r, render.Text, render.Options{Width: width})
		if lines := strings.Count(text, "\n"); lines > 115 || width == 100 && lines > 105 {
			t.Errorf("%d lines at width %d:\n%s", lines, width, text)
		}
		for line := range strings.Lines(text) {
			if utf8.RuneCountInString(line) > width+1 {
				t.Errorf("wider than %d: %q", width, line)
			}
		}
		for _, result := range r.Checks {
			switch open := result.Status == check.Fail || result.Status == check.Warn; {
			case result.Scored && open && result.Relevance == readiness.Irrelevant:
				inOrder(t, text, "Not relevant", result.ID)
			case result.Scored && open:
				inOrder(t, text, strings.ToUpper(string(result.Status))+"  "+result.ID)
			}
		}
	}
}

func TestCriticalFirstThenByGain(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	for _, format := range prose {
		inOrder(t, words(t, r, format, render.Options{}), "Level 0: Invisible", "Discovery", "Actionability",
			"Never assessed: Trust, Reputation, Transactions, Levels 3 to 7", "reach Level 1 (Discoverable)",
			"Scored checks", "DSC-04", "critical: forces level 0", "line 2", "Fix", "DSC-07", "critical", "FCT-01", "10 points", "SEM-01", "6 points", "Passed")
	}
}

func TestVerboseLeavesNothingOut(t *testing.T) {
	r := replay(t, "instant/site-typical-hotel")
	brief, text := words(t, r, render.Text, render.Options{}), words(t, r, render.Text, verbose)
	for _, result := range r.Checks {
		parts := []string{result.ID, result.Message}
		for _, e := range result.Evidence {
			parts = append(parts, e.Excerpt, e.Note)
		}
		if result.Relevance == readiness.Relevant {
			parts = append(parts, result.Fix, result.Example)
		}
		for i, part := range parts {
			parts[i] = strings.Join(strings.Fields(part), " ")
		}
		inOrder(t, text, parts...)
		if result.Status == check.Pass {
			lacks(t, brief, result.Message)
		}
	}
}

func TestColorOnlyAddsColor(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	for _, report := range []any{r, r.IndexAI, readiness.Compare(replay(t, "instant/site-perfect-100"), r)} {
		plain, colored := written(t, report, "", render.Options{}), written(t, report, render.Text, render.Options{Color: true})
		if stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, ""); colored == plain || stripped != plain {
			t.Errorf("%T: %s", report, cmp.Diff(plain, stripped))
		}
	}
}

func TestUnseenHomepageGetsNoAdvice(t *testing.T) {
	for name, cause := range map[string]string{"dsc-01-maintenance-503": "answered 503", "challenge-anubis-200": "a bot challenge from Anubis"} {
		r := replay(t, "instant/"+name)
		for _, format := range prose {
			text := words(t, r, format, render.Options{})
			inOrder(t, text, "Inconclusive", "never seen", cause, "Discovery", "Not judged", "SEM-01")
			for _, id := range []string{"SEM-01", "FCT-01", "CAP-01", "MLI-I1"} {
				result, _ := r.Check(id)
				lacks(t, text, result.Fix[:25])
			}
			lacks(t, text, "0 actions", "1.0/5")
		}
	}
}

func TestDoubtfulScoreSaysSoFirst(t *testing.T) {
	broken := check.Func(check.Info{ID: "OWN-01"}, func(context.Context, *check.Site) (check.Result, error) { return check.Result{}, io.ErrClosedPipe })
	outage := emptyShell(t, readiness.Options{Checks: []check.Check{broken}})
	outage.Score.Inconclusive, outage.Checks[len(outage.Checks)-1].Scored = true, true
	outage.Checks[2].Inconclusive = true
	outage.Checks[2].Evidence = []check.Evidence{{URL: "https://site.example/a", Note: "answered 404"}, {URL: "https://site.example/b", Note: "timed out"}}
	partial := emptyShell(t, readiness.Options{Only: []string{"SEM"}})
	for _, format := range prose {
		inOrder(t, words(t, outage, format, render.Options{}), "Inconclusive", "DSC-03: /b: timed out", "OWN-01: The check broke", "Discovery")
		inOrder(t, words(t, partial, format, render.Options{}), "Partial", "left out and 4 ran", "Discovery")
	}
}

func TestSectionsBelowTheScore(t *testing.T) {
	own := check.Func(check.Info{ID: "OWN-01", Title: "House style"}, func(context.Context, *check.Site) (check.Result, error) {
		return check.Result{Status: check.Warn, Message: "No motto", Fix: "Add one"}, nil
	})
	r := emptyShell(t, readiness.Options{
		Checks:     []check.Check{own},
		Legibility: legibility.Options{Skip: map[string]string{"R3": "one language only"}},
		SnapshotModel: llm.Func(func(context.Context, *llm.Request) (*llm.Response, error) {
			return &llm.Response{Model: "scripted", Message: llm.Message{Text: "Never heard of it"}}, nil
		}),
	})
	r.Capabilities = replay(t, "instant/site-perfect-100").Capabilities
	r.Capabilities.Items = filled[readiness.Report]("Book", 1, true).Capabilities.Items
	r.IndexAI = replay(t, "indexai/l2b-cycle-beside-root").IndexAI
	r.IndexAI.Endpoints.Total = 900
	for _, format := range prose {
		text := words(t, r, format, render.Options{})
		_, text, _ = strings.Cut(text, "Scored checks")
		inOrder(t, text, "Capabilities", "1 action declared", "Book (required)", "Legibility", "/5", "Identity", "Currency", "MLI-"+r.Legibility.Findings[0].ID,
			"Agent protocols", "PRO-01", "Other checks", "House style", "No motto", "Add one",
			"index-ai", "Level 2a, not passed", "3 of 900 checked", "IAI-L2B-04", "single sample", "scripted", "Never heard of it", "domain not mentioned")
		inOrder(t, text, "MLI-R3", "one language only")
	}
}

func TestNoManifestIsNoFaultInAnAudit(t *testing.T) {
	for _, r := range []*readiness.Report{replay(t, "indexai/l1-no-manifest"), emptyShell(t, readiness.Options{})} {
		if text := written(t, r, render.Text, verbose); strings.Count(text, "index-ai") != 1 {
			t.Errorf("want one line on index-ai:\n%s", text)
		}
		lacks(t, written(t, r, render.SARIF, verbose), `"ruleId": "IAI`)
		inOrder(t, written(t, r, render.CSV, verbose), ",index-ai,na,")
		inOrder(t, written(t, r.IndexAI, render.CSV, verbose), ",index-ai,fail,")
	}
}

func TestLadder(t *testing.T) {
	for name, want := range map[string]string{
		"l1-no-manifest":           "fails Level 2a Index not reached Level 2b Graph not reached Level 3 MCP server not reached",
		"l2b-cycle-beside-root":    "reached Level 2a Index reached Level 2b Graph fails Level 3 MCP server not reached",
		"l2b-child-on-second-page": "reached Level 2a Index reached Level 2b Graph reached Level 3 MCP server not reached",
		"l3-one-good-tool":         "reached Level 2a Index reached Level 2b Graph not reached Level 3 MCP server reached",
	} {
		inOrder(t, words(t, replay(t, "indexai/"+name).IndexAI, render.Text, render.Options{}), "Level 1 Manifest "+want)
	}
}

func TestDiffKeepsKindsApart(t *testing.T) {
	before, after := replay(t, "instant/site-perfect-100"), replay(t, "instant/site-perfect-100")
	for _, format := range []render.Format{render.Text, render.Markdown} {
		inOrder(t, words(t, readiness.Compare(before, after), format, verbose), "unchanged at 100", "No result changed")
	}
	before.Checks[0].Status = check.Warn
	after.Checks[1].Status, after.Checks[1].Fix = check.Fail, "Render it"
	after.Checks[2].Status, after.Checks[2].Inconclusive = check.Fail, true
	after.Checks = slices.Delete(after.Checks, 3, 4)
	after.Score.Overall, after.Score.Layers[0].Score = new(96), new(84)
	for _, format := range []render.Format{render.Text, render.Markdown} {
		inOrder(t, words(t, readiness.Compare(before, after), format, render.Options{}), "100 → 96 (-4)", "Discovery", "(-16)",
			"Regressions", "DSC-02", "pass → fail", "Render it", "Improvements", "DSC-01", "warn → pass", "Inconclusive changes", "DSC-03", "Other changes", "pass → not run")
	}
	after.Score.Partial = true
	text := words(t, readiness.Compare(before, after), render.Text, render.Options{})
	inOrder(t, text, "(partial)", "do not compare")
	lacks(t, text, "(-4)")
}

func TestADiffCountsTheChecksThatBeginToPass(t *testing.T) {
	d := readiness.Compare(replay(t, "indexai/l1-no-manifest"), replay(t, "indexai/example-shaped-graph"))
	for _, format := range []render.Format{render.Text, render.Markdown} {
		text := words(t, d, format, render.Options{})
		inOrder(t, text, "IAI-LEVEL", "checks now run and pass")
		lacks(t, text, "IAI-L1-05")
		inOrder(t, words(t, d, format, verbose), "IAI-L1-05")
	}
}

func TestSameBytesAndReportUntouched(t *testing.T) {
	r, twin := replay(t, "indexai/example-shaped-graph"), replay(t, "indexai/example-shaped-graph")
	stored, err := readiness.ReadReport(strings.NewReader(written(t, r, render.JSON, verbose)))
	if err != nil {
		t.Fatal(err)
	}
	var wg sync.WaitGroup
	for _, format := range formats {
		want := written(t, stored, format, verbose)
		for range 2 {
			wg.Go(func() {
				var got strings.Builder
				if err := render.Report(&got, r, format, verbose); err != nil || got.String() != want {
					t.Errorf("%s differs from that of the stored report: %v", format, err)
				}
			})
		}
	}
	wg.Wait()
	if diff := cmp.Diff(twin, r); diff != "" {
		t.Errorf("rendering changed the report:\n%s", diff)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestErrors(t *testing.T) {
	r, v, d := new(readiness.Report), new(indexai.Report), new(readiness.Diff)
	var out strings.Builder
	for i, err := range []error{
		render.Report(&out, r, "pdf", verbose), render.IndexAI(&out, v, "pdf", verbose), render.Diff(&out, d, render.HTML, verbose),
		render.Report(&out, nil, "", verbose), render.IndexAI(&out, nil, "", verbose), render.Diff(&out, nil, "", verbose),
	} {
		if !errors.Is(err, readiness.ErrOptions) || out.Len() > 0 {
			t.Errorf("call %d: %v, and wrote %q", i, err, &out)
		}
	}
	for _, format := range formats {
		if err := render.Report(fullDisk{}, r, format, verbose); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func BenchmarkReport(b *testing.B) {
	r := emptyShell(b, readiness.Options{})
	for _, format := range formats {
		for _, times := range []int{1, 10} {
			larger := *r
			larger.Checks = slices.Repeat(r.Checks, times)
			b.Run(fmt.Sprintf("%s/x%d", format, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					written(b, &larger, format, render.Options{})
				}
			})
		}
	}
}

func TestAFallbackToHTTPIsNotCalledARedirect(t *testing.T) {
	for final, want := range map[string]string{
		"http://site.example/":     "tried first at https://site.example/",
		"https://site.example/en/": "redirected from https://site.example/",
	} {
		var out strings.Builder
		err := render.Report(&out, &readiness.Report{URL: "https://site.example/", FinalURL: final}, render.Text, render.Options{})
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%v: no %q in\n%s", err, want, &out)
		}
	}
}
