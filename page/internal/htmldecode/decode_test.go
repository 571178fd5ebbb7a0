package htmldecode

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

var late = "<!--" + strings.Repeat(" ", 2000) + "-->"

var cases = []struct{ name, contentType, body, wantEnd string }{
	{"undeclared UTF-8", "text/html", late + "café", "café"},
	{"undeclared UTF-8, cut short", "", "é \xe6\x97", "é \uFFFD"},
	{"undeclared legacy bytes", "", late + "\x80 caf\xe9", "€ café"},
	{"one legacy byte at the end", "", "caf\xe9", "café"},
	{"mark over header", "text/html; charset=koi8-r", "\uFEFFé", "é"},
	{"UTF-16LE", "text/html; charset=utf-8", "\xff\xfe<\x00\xe9\x00", "<é"},
	{"UTF-16BE", "", "\xfe\xff\x00<\x00\xe9", "<é"},
	{"UTF-16 by header", "text/html;charset=utf-16", "\x42\x30", "あ"},
	{"header over meta", `text/html; Charset="Windows-1251"`, "<meta charset=utf-8>\xe4\xe0", "да"},
	{"malformed header", "text/html;; charset = cp1251, text/html", "\xe4\xe0", "да"},
	{"unknown header label", "text/html; charset=none", "<meta charset=sjis>\x82\xa0", "あ"},
	{"http-equiv", "", `<META content="text/html; charset='euc-kr'" HTTP-EQUIV=Content-Type>` + "\xb0\xa1", "가"},
	{"content without http-equiv", "", `<meta content="charset=cp1251">` + "\xe4", "ä"},
	{"meta in a comment or script", "", "<!--<meta charset=cp1251>--><script>'<meta charset=cp1251>'</script>\xe4", "ä"},
	{"meta is believed over valid UTF-8", "", "<meta charset=latin1>é", "Ã©"},
	{"late meta", "", late + "<meta charset=cp1251>\xe4\xe0", "да"},
	{"late meta on valid UTF-8", "", late + "<meta charset=cp1251>да", "да"},
	{"late meta of a 7-bit encoding", "", late + "<meta charset=iso-2022-jp>\x1b$B$\"\x1b(B", "あ"},
	{"meta that claims UTF-16", "", "<meta charset=utf-16>é", "é"},
	{"x-user-defined", "", "<meta charset=x-user-defined>\xe9", "é"},
	{"XML declaration", "", `<?xml version="1.0" encoding="ISO-8859-2"?>` + "\xb3", "ł"},
	{"invalid bytes in UTF-8", "text/html; charset=utf-8", "a\xffé", "a\uFFFDé"},
	{"characters across chunks", "text/html; charset=sjis", "a" + strings.Repeat("\x82\xa0", 9000), "a" + strings.Repeat("あ", 9000)},
}

func TestDecode(t *testing.T) {
	for _, c := range cases {
		got, whole, err := Decode(t.Context(), c.body, c.contentType, 1<<20)
		if err != nil || !whole || !strings.HasSuffix(got, c.wantEnd) || strings.HasPrefix(got, "\uFEFF") {
			t.Errorf("%s: got %.60q, %v, %v; want it to end in %.60q", c.name, strings.TrimPrefix(got, late), whole, err, c.wantEnd)
		}
	}
}

func TestGrowthIsCut(t *testing.T) {
	const limit = 100_000
	got, whole, err := Decode(t.Context(), strings.Repeat("\x80", limit), "", limit)
	if err != nil || whole || len(got) > limit || len(got) < limit*8/10 || !utf8.ValidString(got) {
		t.Errorf("got %d bytes, whole %v, error %v", len(got), whole, err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range cases {
		f.Add(strings.TrimPrefix(c.body[:min(len(c.body), 2100)], late), c.contentType)
	}
	f.Fuzz(func(t *testing.T, body, contentType string) {
		if got, _, err := Decode(t.Context(), body, contentType, 1<<20); err != nil || !utf8.ValidString(got) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		body := "<meta charset=sjis>" + strings.Repeat("<p>\x82\xa0\x82\xa2</p>", n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				if _, _, err := Decode(b.Context(), body, "", 16<<20); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
