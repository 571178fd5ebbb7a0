package markdown

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	gmhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

var reader = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(gmhtml.WithUnsafe()))

var (
	ourTags = strings.Fields("html head body p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code strong em del a img br hr table thead tbody tr th td")
	scheme  = regexp.MustCompile(`^(?:https?|mailto|tel):`)
)

// checkTextStaysText has another implementation read the Markdown. It must find none
// but our own elements, and the same characters as in the plain text.
func checkTextStaysText(t *testing.T, source string) {
	c := extract(t, source)
	_ = c.Title()
	written := c.Markdown()
	var rendered bytes.Buffer
	if err := reader.Convert([]byte(written), &rendered); err != nil || !utf8.ValidString(written) {
		t.Fatalf("%q cannot be read: %v", written, err)
	}
	document, err := html.Parse(&rendered)
	if err != nil {
		return // too deep for the second reader
	}
	var shown strings.Builder
	for n := range document.Descendants() {
		if n.Type == html.TextNode {
			shown.WriteString(n.Data)
		} else if n.Type != html.ElementNode || !slices.Contains(ourTags, n.Data) {
			t.Fatalf("%q forms <%s>", written, n.Data)
		}
		for _, a := range n.Attr {
			if (a.Key == "href" || a.Key == "src") && !scheme.MatchString(a.Val) {
				t.Fatalf("%q links to %s", written, a.Val)
			}
		}
	}
	// Formulas gain dollar signs, and a bullet or a raised digit depends on the images before it.
	plain := strings.NewReplacer("$", "", "•", "", "^", "", ".", "")
	if got, want := plain.Replace(squeezed(shown.String())), plain.Replace(squeezed(c.Text())); got != want {
		t.Fatalf("%q gives %q, which shows\n%q, not\n%q", source, written, got, want)
	}
}

var pieces = []string{
	"<p>", "<b>", "</b>", "<i>", "</i>", "<s>", "</s>", "<code>", "</code>", "<span>", "</span>", "<br>", "<h2>", "</h2>", "<ul><li>", "<ol><li>", "<li>", "</ul>",
	"<blockquote>", "</blockquote>", "<pre>", "</pre>", "<table><tr><th>", "<td>", "<tr><td>", "</table>", "<hr>", "<sup>", "<dt>",
	`<a href="/a(b)">`, `<a href="javascript:x">`, "</a>", `<img src=i alt="]x">`,
	" ", " ", "\n", "a", "word", "é", "€", "1", "1.", "*", "_", "`", "```", "~", "\\", "|", "[", "]", "(", ")", "!", "#", "-", "=", "+", ":", "&lt;", "&gt;", "&amp;", "amp;", "script",
}

func TestTextStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var source strings.Builder
		for range 3 + random.IntN(24) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkTextStaysText(t, source.String())
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(strings.Join(pieces, ""))
	f.Add(`<main><h1>a</h1><div role=tablist><b role=tab>x</b></div><p role=tabpanel hidden>y<math><mi>x</mi></math></main>`)
	f.Fuzz(checkTextStaysText)
}
