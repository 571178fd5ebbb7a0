package render_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/render"
	"github.com/readiness/readiness/score"
)

// converted is what a forge makes of Markdown, before it looks for mentions.
func converted(t *testing.T, document string) *html.Node {
	t.Helper()
	var b strings.Builder
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := gfm.Convert([]byte(document), &b); err != nil {
		t.Fatal(err)
	}
	return parseHTML(t, b.String())
}

var forgeLink = regexp.MustCompile(`(?i)@\w|#\d|\bgh-\d|://|www\.|:[a-z]+:|\$`)

func holdMarkdown(t *testing.T, document string) {
	t.Helper()
	const elements = "html head body h2 h3 h4 p em strong code pre blockquote ul li input table thead tbody tr th td details summary"
	if len(document) > 52_000 {
		t.Errorf("%d bytes", len(document))
	}
	for n := range converted(t, document).Descendants() {
		switch {
		case n.Type == html.CommentNode || n.Type == html.ElementNode && !among(elements, n.Data):
			t.Errorf("the node %q from:\n%s", n.Data, document)
		case n.Type == html.TextNode && n.Parent.Data != "code" && forgeLink.MatchString(n.Data):
			t.Errorf("a forge would link %q", n.Data)
		case n.Data == "h3" && n.Parent.Data != "body":
			t.Errorf("a section within %s", n.Parent.Data)
		}
	}
}

func textOf(root *html.Node) string {
	var b strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			b.WriteString(n.Data)
		}
	}
	return b.String()
}

// holdShown puts text in a cell, a paragraph, a list item and a fence. In each the
// reader must see just that text, so escaping neither loses nor lets through anything.
func holdShown(t *testing.T, text string) {
	want := safetext.Terminal(safetext.Excerpt(text, 1000))
	if want == "" || len(text) > 1000 {
		return
	}
	result := check.Result{Status: check.Fail, Message: text, Evidence: []check.Evidence{{Note: text}}, Example: text}
	document := written(t, &readiness.Report{
		Score:  score.Score{Layers: []score.LayerScore{{Name: text, Score: new(1)}}},
		Checks: []readiness.Result{{ID: "A", Result: result}},
	}, render.Markdown, verbose)
	holdMarkdown(t, document)
	shown, last := map[string]bool{}, ""
	for n := range converted(t, document).Descendants() {
		if among("td p li", n.Data) && n.Type == html.ElementNode {
			shown[n.Data] = shown[n.Data] || textOf(n) == want
		}
		if n.Type == html.ElementNode && n.Parent.Data == "body" {
			last = n.Data
		}
	}
	if !shown["td"] || !shown["p"] || !shown["li"] || last != "pre" {
		t.Fatalf("%q is shown whole in %v, and the last block is %s:\n%s", text, shown, last, document)
	}
}

func TestMarkdownShowsTextUnchanged(t *testing.T) {
	skipUnderRace(t)
	pieces := append(strings.Fields("` ``` \\ | < > [ ] ( ) ! * _ ~ & ; # @ $ : . / - + = \" 1 a é www http :// .com amp GH-"), " ", " ", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		text := ""
		for range 1 + random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		holdShown(t, text)
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, payload := range payloads {
		f.Add(payload)
	}
	f.Fuzz(holdShown)
}

func TestMarkdownIsBounded(t *testing.T) {
	skipUnderRace(t)
	r := hostileReport(strings.Repeat("<`&", 3000), 1, false)
	holdMarkdown(t, written(t, r, render.Markdown, verbose))

	r = emptyShell(t, readiness.Options{})
	r.Checks = slices.Repeat(r.Checks, 12)
	diff := filled[readiness.Diff]("a change", 1, true)
	diff.Regressions = slices.Repeat(diff.Regressions, 2000)
	for _, report := range []any{r, diff} {
		document := written(t, report, render.Markdown, render.Options{})
		holdMarkdown(t, document)
		inOrder(t, document, "## Agent readiness", "Shortened to fit")
		if len(document) < 45_000 || strings.Count(document, "<details>") != strings.Count(document, "</details>") {
			t.Errorf("%T: cut to %d bytes, or within a fold", report, len(document))
		}
	}
}
