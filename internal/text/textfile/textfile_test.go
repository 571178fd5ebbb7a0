package textfile

import "testing"

func TestDecode(t *testing.T) {
	for _, tc := range []struct{ raw, text, name string }{
		{"café", "café", UTF8},
		{"\xef\xbb\xbfcafé", "café", UTF8},
		{"\xff\xfea\x00\xe9\x00", "aé", UTF16},
		{"\xfe\xff\x00a\x00\xe9", "aé", UTF16},
		{"a\x00b\x00", "ab", UTF16},
		{"caf\xe9", "café", Windows1252},
		{"5 \x80 each", "5 € each", Windows1252},
		{"日本\xe8\xaa", "日本\uFFFD", UTF8},
		{"", "", UTF8},
	} {
		if text, name := Decode(tc.raw); text != tc.text || name != tc.name {
			t.Errorf("Decode(%q) = %q, %s; want %q, %s", tc.raw, text, name, tc.text, tc.name)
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
