package sitemap

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/readiness/readiness/internal/testing/corpus"
)

type result struct {
	Summary
	Entries []Entry
	Err     string
}

func readFrom(tb testing.TB, r io.Reader, opts Options) (got result) {
	opts.Visit = func(e Entry) bool {
		got.Entries = append(got.Entries, e)
		return true
	}
	var err error
	if got.Summary, err = Read(tb.Context(), r, opts); err != nil {
		got.Err = err.Error()
		if _, ok := errors.AsType[*SyntaxError](err); !ok {
			tb.Errorf("%v is no SyntaxError", err)
		}
	}
	return got
}

// read also checks that the result does not depend on how the bytes arrive.
func read(tb testing.TB, body string, opts Options) result {
	tb.Helper()
	whole := readFrom(tb, iotest.DataErrReader(strings.NewReader(body)), opts)
	if diff := cmp.Diff(whole, readFrom(tb, iotest.OneByteReader(strings.NewReader(body)), opts)); diff != "" {
		tb.Errorf("whole and byte by byte differ:\n%s", diff)
	}
	return whole
}

func pack(text string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return b.String()
}

func day(d int) time.Time { return time.Date(2026, time.March, d, 0, 0, 0, 0, time.UTC) }

func TestEntries(t *testing.T) {
	tests := []struct {
		name, body string
		kind       Kind
		want       string // each entry's Loc, then its day of the month
	}{
		{"urlset", `<urlset><url><loc>a</loc></url><url><lastmod>2026-03-02</lastmod><loc> b </loc></url></urlset>`, URLSet, "a b@2"},
		{"index", `<sitemapindex><sitemap><loc>a</loc><lastmod>2026-03-02</lastmod></sitemap></sitemapindex>`, Index, "a@2"},
		{"empty root", `<urlset/>`, URLSet, ""},
		{"no loc", `<urlset><loc>a</loc><url>b</url><url><loc/><lastmod>2026-03-02</lastmod></url><url><loc>c</loc></url></urlset>`, URLSet, "c"},
		{"first field counts", `<urlset><url><loc>a</loc><loc>b</loc></url></urlset>`, URLSet, "a"},
		{"prefix", `<s:urlset xmlns:s="x"><s:url><s:loc>a</s:loc></s:url></s:urlset>`, URLSet, "a"},
		{"second prefix", `<urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><url><s:loc>a</s:loc></url></urlset>`, URLSet, "a"},
		{"images", `<urlset><url><image:image><image:loc>i</image:loc><loc>j</loc></image:image><video:loc>v</video:loc><loc>a</loc></url><url><image:loc>k</image:loc></url></urlset>`, URLSet, "a"},
		{"image namespace", `<urlset><url><loc xmlns="http://www.google.com/schemas/sitemap-image/1.1">i</loc><loc xmlns="">a</loc></url></urlset>`, URLSet, "a"},
		{"references", `<urlset><url><loc>a&amp;b&#61;&#xE9;&lt;[]</loc></url></urlset>`, URLSet, "a&b=é<[]"},
		{"CDATA and comments", `<urlset><!-- <url><loc>x</loc></url> --><url><loc><![CDATA[a&b]]]><!-- - -->c</loc></url></urlset><!-- cached -->`, URLSet, "a&b]c"},
		{"prolog", "\n<!-- c --><?xml version='1.0'?><?xml-stylesheet href='a?b'?><!DOCTYPE urlset [<!-- ' --><!ENTITY a '>'>]>" + `<urlset a='">' b = "'"><url><loc>a</loc></url ></urlset>`, URLSet, "a"},
		{"rss", `<rss><channel><link>x</link><item><atom:link href="y"/><link>a</link><pubDate>Mon, 02 Mar 2026 00:00:00 GMT</pubDate></item><item><guid>z</guid></item></channel></rss>`, RSS, "a@2"},
		{"atom", `<feed><link href="x"/><entry><link href="y" rel="edit"/><link rel="alternate" href="a&amp;b"/><link rel="via" href="z"/><updated>2026-03-02T00:00:00Z</updated></entry></feed>`, Atom, "a&b@2"},
		{"text", "\n https://site.example/a \r\n\nnot a URL\nHTTP://site.example/b", Text, "https://site.example/a HTTP://site.example/b"},
		{"nothing", " \n", Unknown, ""},
		{"prose", "Not found\nhttps://site.example/", Unknown, ""},
		{"prose after a URL", "https://site.example/ has moved", Unknown, ""},
		{"HTML", `<!DOCTYPE HTML><p>a & b`, Unknown, ""},
		{"HTML without a doctype", `<!-- a -- b --><html lang=en>`, Unknown, ""},
		{"other XML", `<?xml version="1.0"?><Error><url><loc>a</loc></url>`, Unknown, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := read(t, tt.body, Options{})
			var entries []string
			for _, e := range got.Entries {
				if !e.LastMod.IsZero() {
					e.Loc += fmt.Sprint("@", e.LastMod.Day())
				}
				entries = append(entries, e.Loc)
			}
			if got.Kind != tt.kind || strings.Join(entries, " ") != tt.want || got.Count != len(entries) || got.Err != "" || got.Limit != "" {
				t.Errorf("got %+v, want %v with %q", got, tt.kind, tt.want)
			}
		})
	}
}

func TestDates(t *testing.T) {
	body := "<urlset>\n"
	for _, lastmod := range []string{"2026-03-01", "01/02/2026", "2026-03-05T01:00+01:00", "2026-03-09", "2026-03-05", "soon", " "} {
		body += "<url><loc>a</loc><lastmod>" + lastmod + "</lastmod></url>\n"
	}
	want := Summary{Kind: URLSet, Count: 7, Dated: 4, Newest: day(5), NewestLine: 4, BadDate: "01/02/2026"}
	if diff := cmp.Diff(want, read(t, body+"</urlset>", Options{NotAfter: day(5)}).Summary); diff != "" {
		t.Error(diff)
	}
}

func TestMalformed(t *testing.T) {
	const head = "<urlset>\n<url><loc>a</loc></url>\n"
	for tail, want := range map[string]string{
		"":                        "the file ends inside <urlset>",
		"<url":                    "the file ends in a tag",
		"<url a='b":               "the file ends in an attribute of <url>",
		"<!-- a":                  "the file ends in a comment",
		"<![CDATA[a":              "the file ends in a CDATA section",
		"<url></urlset>":          "<url> is closed by </urlset>",
		"</urlset></url>":         "</url> closes nothing",
		"</urlset><urlset/>":      "<urlset> is a second root element",
		"</urlset>0.2 s":          "there is text outside the root element",
		"a & b":                   `a bare "&" must be written "&amp;"`,
		"&nbsp;":                  "&nbsp; is not one of XML's own five entities",
		"&#0;":                    "&#0; is not a character that XML allows",
		"&#xD800;":                "&#xD800; is not a character that XML allows",
		"\x1b":                    "XML does not allow the control character U+001B inside <urlset>",
		"]]>":                     `"]]>" closes no CDATA section`,
		"a < b":                   `unexpected ' ' after "<"`,
		"<url a=b>":               "an attribute of <url> has no value in quotes",
		"<url a='<'>":             "unexpected '<' in an attribute of <url>",
		"<url a=''b=''>":          "unexpected 'b' in the tag <url>",
		"<url a='' a=''>":         "the tag <url> has the attribute a twice",
		"<!-- a -- b -->":         `XML does not allow "--" inside a comment`,
		"<?xml version='1.0'?>":   "an XML declaration comes after the root element has begun",
		"<!DOCTYPE urlset></url>": `unexpected 'D' after "<!"`,
	} {
		if got := read(t, head+tail, Options{}); got.Err != "line 3: "+want || got.Kind != URLSet || got.Count != 1 {
			t.Errorf("%q: got %+v, want %q", tail, got, want)
		}
	}
}

func TestEntitiesAreNeverExpanded(t *testing.T) {
	for _, entity := range []string{`"https://site.example/"`, `SYSTEM "secret.txt"`} {
		got := read(t, `<!DOCTYPE urlset [<!ENTITY e `+entity+`>]><urlset><url><loc>&e;</loc></url></urlset>`, Options{})
		if got.Count != 0 || !strings.Contains(got.Err, "&e;") {
			t.Errorf("%s: got %+v", entity, got)
		}
	}
}

func TestFilesAsSaved(t *testing.T) {
	file := func(label, page string) string {
		return "<?xml version=\"1.0\" encoding='" + label + "'?>\n<urlset>\n\n<url><loc>" + page + "</loc>\n<lastmod>2026-03-02</lastmod></url></urlset>\n"
	}
	encode := func(enc encoding.Encoding, text string) string {
		raw, err := enc.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return raw
	}
	clean, wide := file("UTF-8", "café"), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	tests := map[string]struct{ body, loc string }{
		"clean":             {clean, "café"},
		"BOM and space":     {"\uFEFF \uFEFF" + clean, "café"},
		"CRLF":              {strings.ReplaceAll(clean, "\n", "\r\n"), "café"},
		"CR":                {strings.ReplaceAll(clean, "\n", "\r"), "café"},
		"UTF-16":            {encode(wide, file("UTF-16", "café")), "café"},
		"UTF-16BE, no BOM":  {encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), file("ISO-8859-1", "café")), "café"},
		"wrongly UTF-16":    {file("utf-16", "café"), "café"},
		"unknown label":     {file("made-up", "café"), "café"},
		"undeclared legacy": {encode(charmap.Windows1252, clean), "café"},
		"Windows-1251":      {encode(charmap.Windows1251, file("windows-1251", "меню")), "меню"},
		"Shift_JIS":         {encode(japanese.ShiftJIS, file("Shift_JIS", "料金")), "料金"},
		"gzip":              {pack(clean), "café"},
		"gzip twice":        {pack(pack(encode(wide, clean))), "café"},
		"gzip in members":   {pack(clean[:50]) + pack("") + pack(clean[50:]), "café"},
		"gzip and line end": {pack(clean) + "\n", "café"},
		"gzip and padding":  {pack(clean) + strings.Repeat("\x00", 512), "café"},
	}
	for name, tt := range tests {
		want := result{Summary{Kind: URLSet, Count: 1, Dated: 1, Newest: day(2), NewestLine: 5}, []Entry{{tt.loc, day(2), 4}}, ""}
		if diff := cmp.Diff(want, read(t, tt.body, Options{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDamagedGzip(t *testing.T) {
	packed := pack(shop(3))
	for _, body := range []string{packed[:2], packed[:len(packed)/2], packed[:len(packed)-8] + "checksum", pack(packed[:40])} {
		if got := read(t, body, Options{}); !strings.Contains(got.Err, "gzip") {
			t.Errorf("%d bytes: got %+v", len(body), got)
		}
	}
}

func TestCorpus(t *testing.T) {
	type row struct {
		File, Kind string
		Count      int       `json:"loc_count"`
		Newest     time.Time `json:"newest_lastmod"`
	}
	rows := corpus.Rows[row](t, "sitemaps/expected.jsonl")
	if len(rows) != 19 {
		t.Errorf("%d files", len(rows))
	}
	for _, want := range rows {
		r := read(t, string(corpus.File(t, "sitemaps/"+want.File)), Options{})
		got := row{want.File, r.Kind.String(), r.Count, r.Newest}
		if r.Err != "" {
			got.Kind = "invalid"
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", want.File, diff)
		}
	}
}
