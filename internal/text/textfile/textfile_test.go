package textfile

import (
	"io"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"": "", "a": "a", "café": "café", "\xef\xbb\xbfcafé": "café",
		"\xff\xfea\x00\xe9\x00": "aé", "\xfe\xff\x00a\x00\xe9": "aé", "\xff\xfea\x00b": "a\uFFFD",
		"caf\xe9": "caf\xe9", "a\x00b\x00": "a\x00b\x00",
	} {
		streamed, err := io.ReadAll(NewReader(strings.NewReader(raw)))
		if got := Decode(raw); got != want || string(streamed) != want || err != nil {
			t.Errorf("%q gives %q, and as a stream %q, %v; want %q", raw, got, streamed, err, want)
		}
	}
}

func TestWholeLines(t *testing.T) {
	for raw, want := range map[string]string{"a\nb": "a\n", "a\rb": "a\r", "a\r\n": "a\r\n", "a": "", "": ""} {
		if got := WholeLines(raw); got != want {
			t.Errorf("WholeLines(%q) = %q, want %q", raw, got, want)
		}
	}
}
