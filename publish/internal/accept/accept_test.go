package accept

import (
	"strings"
	"testing"
)

func TestPrefersMarkdown(t *testing.T) {
	for header, want := range map[string]bool{
		"": false, "*/*": false, "text/*": false, "text/html,application/xhtml+xml,*/*;q=0.8": false, "application/x-markdown-thing": false,
		"text/markdown": true, "Text/Markdown ; charset=utf-8": true, "text/markdown, text/html, */*": true, "*/*, text/markdown": true, "text/html, text/markdown": false,
		"text/markdown;q=0": false, "text/markdown;q=0.0, text/html;q=0": false, "text/markdown;q=0.5, */*": false, "text/markdown;q=NaN": false, "text/markdown;q=-1": false,
		"text/html;q=0.8\ntext/markdown; Q=0.9": true, "text/html;q=0.1, */*, text/markdown;q=0.2": true, "text/markdown;q=0, */*": false,
	} {
		if got := PrefersMarkdown(strings.Split(header, "\n")); got != want {
			t.Errorf("%q: %v", header, got)
		}
	}
}

func FuzzPrefersMarkdown(f *testing.F) {
	f.Add("text/markdown;q=1, */*;q=0.1")
	f.Fuzz(func(t *testing.T, header string) {
		if PrefersMarkdown([]string{"text/markdown;q=0", header}) {
			t.Errorf("%q undoes a refusal", header)
		}
	})
}
