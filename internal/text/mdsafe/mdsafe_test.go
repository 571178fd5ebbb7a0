package mdsafe_test

import (
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/readiness/readiness/internal/text/mdsafe"
)

func TestWhatIsEscaped(t *testing.T) {
	for _, c := range []struct{ in, text, unlinked string }{
		{"Q&A on llm_url", "Q&A on llm_url", "Q&A on llm_url"},
		{"see https://a.example/a_b?x=1&y=2.", "see https://a.example/a_b?x=1&y=2.", "see `https://a.example/a_b?x=1&y=2`."},
		{"# C# for @all", `\# C# for @all`, "`#` `C#` for `@all`"},
		{"1. _a_\n&lt; <b>", `1\. \_a\_ &amp;lt; &lt;b&gt;`, `1\. \_a\_ &amp;lt; &lt;b&gt;`},
		{"- 1.5 \x1b", `\- 1.5 \\x1b`, `\- 1.5 \\x1b`},
	} {
		if text, unlinked := mdsafe.Text(c.in), mdsafe.Unlinked(c.in); text != c.text || unlinked != c.unlinked {
			t.Errorf("%q gives %q and %q", c.in, text, unlinked)
		}
	}
}

func TestAReaderSeesJustTheText(t *testing.T) {
	pieces := append(strings.Fields("` ``` \\ | < > [ ] ( ) ! * _ ~ & ; # @ $ : . / - + = \" 1 a é www :// amp x41"), " ", " ")
	random := rand.New(rand.NewPCG(1, 2))
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList))
	withoutSpans := strings.NewReplacer("<code>", "", "</code>", "")
	for range 3000 {
		text := ""
		for range 1 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := strings.Join(strings.Fields(text), " ")
		if want == "" {
			continue
		}
		for _, line := range []string{mdsafe.Text(text), mdsafe.Unlinked(text)} {
			for tag, mark := range map[string]string{"p": "", "h1": "# "} {
				var b strings.Builder
				if err := reader.Convert([]byte(mark+line), &b); err != nil {
					t.Fatal(err)
				}
				shown := strings.TrimSuffix(strings.TrimPrefix(withoutSpans.Replace(b.String()), "<"+tag+">"), "</"+tag+">\n")
				if strings.Contains(shown, "<") || html.UnescapeString(shown) != want {
					t.Fatalf("%q, written as %q, reads %q", text, mark+line, &b)
				}
			}
		}
	}
}

func TestCodeCannotCloseItsFence(t *testing.T) {
	if got := mdsafe.Fence("a\n```\n", "text"); got != "``````text\na\n```\n``````" {
		t.Errorf("got %q", got)
	}
}
