package safetext

import "testing"

func TestExcerpt(t *testing.T) {
	for in, want := range map[string]string{
		"  a \n\t b  ": "a b",
		"abcde":        "abcde",
		"abcde  ":      "abcde",
		"abcdef":       "abcde…",
		"abcd e":       "abcd…",
		"日本語のページ":      "日本語のペ…",
		"a\xffb":       "a\uFFFDb",
	} {
		if got := Excerpt(in, 5); got != want {
			t.Errorf("Excerpt(%q, 5) = %q, want %q", in, got, want)
		}
	}
}

func TestClip(t *testing.T) {
	for in, want := range map[string]string{"a\nb": "a\nb", "日本語": "日本語", "日本語の": "日本語…", "\xff": "\uFFFD"} {
		if got := Clip(in, 3); got != want {
			t.Errorf("Clip(%q, 3) = %q, want %q", in, got, want)
		}
	}
}

func TestTerminal(t *testing.T) {
	for in, want := range map[string]string{
		"plain café":     "plain café",
		"\x1b[2J":        `\x1b[2J`,
		"a\r\nb":         `a\x0d\x0ab`,
		"\u009b\u202eab": `\u009b\u202eab`,
		"\x9b":           "\uFFFD",
		"a\u2028b":       `a\u2028b`,
	} {
		if got := Terminal(in); got != want {
			t.Errorf("Terminal(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	for in, want := range map[string]string{
		"{\n\t\"é\": 1\n}":          "{\n\t\"é\": 1\n}",
		"\"\u007fa\u009b\u202e日本\"": `"\u007fa\u009b\u202e日本"`,
	} {
		if got := string(JSON([]byte(in))); got != want {
			t.Errorf("JSON(%q) = %q, want %q", in, got, want)
		}
	}
}
