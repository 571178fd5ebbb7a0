package sitemap

import (
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

const richSitemap = `<urlset xmlns:i="x" a='&lt;"'><!-- c --><url><loc>a&amp;&#x62;<![CDATA[<c>]]></loc><i:loc/><lastmod>2026-03-02</lastmod></url><?p q?></urlset>`

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		richSitemap, shop(2), pack(shop(1)), "https://site.example/\r\nx", "\xff\xfe<\x00r\x00s\x00s\x00>\x00",
		`<?xml encoding="Shift_JIS"?><!DOCTYPE feed [<!ENTITY a "b">]><feed><entry><link rel="alternate" href="a"/></entry></feed>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got := read(t, body, Options{MaxBytes: 1 << 16})
		if got.Count != len(got.Entries) || got.Dated > got.Count || got.Kind == Unknown && got.Count > 0 || !utf8.ValidString(got.Err) {
			t.Errorf("inconsistent: %+v", got)
		}
		for _, e := range got.Entries {
			if e.Loc == "" || e.Line < 1 || !utf8.ValidString(e.Loc) || e.LastMod.After(got.Newest) {
				t.Errorf("bad entry %+v in %+v", e, got.Summary)
			}
		}
	})
}

// encoding/xml lets some malformed XML pass, so only its refusals bind us.
func TestRefusesWhatEncodingXMLRefuses(t *testing.T) {
	const marks = `<>/&;#"'=![]-? a`
	r := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 5000 {
		body := richSitemap
		for range 1 + r.IntN(2) {
			at, mark := len("<urlset ")+r.IntN(len(body)-len("<urlset ")), r.IntN(len(marks))
			body = body[:at] + marks[mark:mark+r.IntN(2)] + body[at+r.IntN(2):]
		}
		if readFrom(t, strings.NewReader(body), Options{}).Err != "" {
			continue
		}
		accepted++
		var err error
		for d := xml.NewDecoder(strings.NewReader(body)); err == nil; {
			_, err = d.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Fatalf("accepted %s, which has %v", body, err)
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d inputs were compared", accepted)
	}
}
