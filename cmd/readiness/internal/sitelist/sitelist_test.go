package sitelist

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/readiness/readiness/fetch"
)

// spell gives each row as LINE:URL, a bad one as LINE!, and then any error.
func spell(r io.Reader, opts Options) string {
	var rows []string
	for row, err := range Read(r, opts) {
		switch {
		case err != nil:
			rows = append(rows, err.Error())
		case row.Err != nil:
			rows = append(rows, fmt.Sprintf("%d!", row.Line))
		default:
			rows = append(rows, fmt.Sprintf("%d:%s", row.Line, row.URL))
		}
	}
	return strings.Join(rows, " ")
}

var lists = []struct{ name, column, list, want string }{
	{"empty", "", "", ""},
	{"plain", "", "a.example\nhttps://b.example/x?y=1#z\nlocalhost:3000\n10.0.0.1\n[::1]:80\nbücher.example\nintranet:8080\n//c.example",
		"1:a.example 2:https://b.example/x?y=1#z 3:localhost:3000 4:10.0.0.1 5:[::1]:80 6:bücher.example 7:intranet:8080 8://c.example"},
	{"comments", "", "# ours, mostly\n\n  a.example  # first, best\n#b.example\n// note\n \t\nc.example\u00a0\n\x1a", "3:a.example 7:c.example"},
	{"header", "", "URL\na.example\nURL\nb.example\n", "2:a.example 4:b.example"},
	{"titles", "", "Our customers, 2026\nAs of today\n\nWebsite\na.example\n", "5:a.example"},
	{"unknown header", "", "Kundenliste\na.example\n", "2:a.example"},
	{"bad rows", "", "a.example\nnot a url\nTotal\n12.5\n12:30\nftp://b.example\nme@c.example\nhttps://exa mple.com\n#N/A\nd.example\n", "1:a.example 2! 3! 4! 5! 6! 7! 8! 9! 10:d.example"},
	{"bad first rows", "", "htp://a.example\nhttps://exa mple.com\nb..example\nc.example\n", "1! 2! 3! 4:c.example"},
	{"bad row under a header", "", "url\noops\na.example\n", "2! 3:a.example"},
	{"only bad rows", "", "hello\nworld\n", "1! 2!"},
	{"decorated", "", "- a.example\n2. b.example # x\n<https://c.example>\n\"d.example\",\n[E](https://e.example)\n'f.example\n“g.example”\nh.example;\ni.example, call them",
		"1:a.example 2:b.example 3:https://c.example 4:d.example 5:https://e.example 6:f.example 7:g.example 8:h.example 9:i.example"},
	{"commas in URLs", "", "https://a.example/x,y\nhttps://b.example/?c=1,2;3\nhttps://c.example\n", "1:https://a.example/x,y 2:https://b.example/?c=1,2;3 3:https://c.example"},
	{"comma in the only URL", "", "https://a.example/x,y\n", "1:https://a.example/x,y"},
	{"comma for a dot", "", "a.example\nb.example\nwww,c.example\nd.example, e.example\n", "1:a.example 2:b.example 3! 4!"},
	{"comma for a dot, first", "", "www,c.example\na.example\nb.example\n", "1! 2:a.example 3:b.example"},
	{"ranks", "", "1,a.example\n2,b.example\n", "1:a.example 2:b.example"},
	{"cell errors", "", "#DIV/0!,a.example\n#NAME?,b.example\n#N/A,c.example\n#4,d.example\n", "1:a.example 2:b.example 3:c.example"},
	{"header after a first site", "", "a.example\nurl\nb.example\n", "1:a.example 2! 3:b.example"},
	{"fenced", "", "```csv\n1,a.example\n```\n", "2:a.example"},
	{"ranks and spaces", "", "1 a.example\n2 b.example\n", "1:a.example 2:b.example"},
	{"a note on one row", "", "https://a.example/,Acme\nb.example\nc.example\n", "1:https://a.example/ 2:b.example 3:c.example"},
	{"no header", "", "https://a.example/x,Acme Ltd\nhttps://b.example/y,Bolt\n", "1:https://a.example/x 2:https://b.example/y"},
	{"no header, said to be a table", "1", "https://a.example/x,Acme\nhttps://b.example/y,Bolt\n", "1:https://a.example/x 2:https://b.example/y"},
	{"no header, quoted", "", "\"https://a.example/x\",\"Acme\"\n", "1:https://a.example/x"},
	{"no header, counts", "", "https://a.example/x,120\nhttps://a.example/y,45\n", "1:https://a.example/x 2:https://a.example/y"},
	{"coordinates", "", "https://a.example/@52.1,13.4\nhttps://a.example/@48.9,2.3\n", "1:https://a.example/@52.1,13.4 2:https://a.example/@48.9,2.3"},
	{"no header, one profile", "", "A,a.example,https://faces.example/a\n", "both column 2 and column 3 hold URLs; choose one with --column"},
	{"website and profile, one row", "", "Facebook URL,Company website\nhttps://faces.example/a,a.example\n", "2:a.example"},
	{"few have a website", "", "url,website\n" + strings.Repeat("https://maps.example/1,\n", 4) + "https://maps.example/2,a.example\n", "2! 3! 4! 5! 6:a.example"},
	{"pages of one site", "", "URL,Referrer\nhttps://a.example/1,b.example\nhttps://a.example/2,c.example\n", `both column 1 ("URL") and column 2 ("Referrer") hold URLs; choose one with --column`},
	{"no header, one row", "", "https://a.example/,Acme\n", "1:https://a.example/"},
	{"semicolons", "", "sep=;\nKunden;;\n;;\nName;Umsatz;Internet\nMüller, Sohn;1,5;a.example\nMeier;2,5;https://b.example/x,y\n", "5:a.example 6:https://b.example/x,y"},
	{"tabs", "", "#\tSite\tNote\n1\ta.example\tx, y; z\n", "2:a.example"},
	{"Markdown", "", "| Name | URL |\n|---|---|\n| A | a.example |\n", "3:a.example"},
	{"quotes", "", "name,url,note\n\"A, Inc.\", \"a.example\" ,\"two\nc.example\n\"\"lines\"\"\"\nB,b.example,\n", "2:a.example 5:b.example"},
	{"stray quote", "", "name,url\n\"A,a.example\nB,b.example\n\"C\",c.example\n5\" disks,d.example\n", "2:a.example 3:b.example 4:c.example 5:d.example"},
	{"empty and short rows", "", "name,url\nA,\nB,b.example\nC\n,,\nTotal,3\n", "2! 3:b.example 4! 6!"},
	{"header over content", "", "Logo URL,Email,Website\nhttps://cdn.example/a.png,x@a.example,a.example\n", "2:a.example"},
	{"content over header", "", "Site,Where\nLeeds,a.example\nYork,b.example\n", "2:a.example 3:b.example"},
	{"names with dots", "", "j.doe,a.example\nm.roe,b.example\n", "1:a.example 2:b.example"},
	{"file name as title", "", "sites.csv\nname,url\nA,a.example\n", "3:a.example"},
	{"file name above the column", "", "sites.csv,\nurl,name\na.example,A\n", "3:a.example"},
	{"cited source", "", "Source,https://lists.example/top\nrank,domain\n1,a.example\n", "3:a.example"},
	{"site named like a header", "", "web.site\nhome.page\na.example", "1:web.site 2:home.page 3:a.example"},
	{"formula", "", "name,url\nA,\"=HYPERLINK(\"\"https://a.example\"\",\"\"A\"\")\"\n", "2:https://a.example"},
	{"two columns", "", "old,new\na.example,b.example\n", `both column 1 ("old") and column 2 ("new") hold URLs; choose one with --column`},
	{"by name", " NEW", "Moves\nold,new\na.example,b.example\n", "3:b.example"},
	{"by name, in a plain list", "url", "url\na.example\n", "2:a.example"},
	{"by number", "2", "old;new\na.example;b.example\n", "2:b.example"},
	{"by a wrong name", "site", "old,new\na.example,b.example\n", `no column is headed "site"; line 1 has "old,new"`},
	{"by a wrong number", "3", "a.example,b.example\n", "there is no column 3; the columns run from 1 to 2"},
}

func TestListsInEveryEncoding(t *testing.T) {
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(s string) string {
			s, _ = unicode.UTF16(order, mark).NewEncoder().String(s)
			return s
		}
	}
	for form, save := range map[string]func(string) string{
		"as it is": func(s string) string { return s },
		"BOM":      func(s string) string { return "\uFEFF" + s },
		"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":       func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16LE": wide(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": wide(unicode.BigEndian, unicode.UseBOM),
		"gzip":     packed,
	} {
		for _, tc := range lists {
			if got := spell(iotest.OneByteReader(strings.NewReader(save(tc.list))), Options{Column: tc.column}); got != tc.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", tc.name, form, got, tc.want)
			}
		}
	}
}

func packed(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return b.String()
}

func TestWhatIsGuessedIsNoted(t *testing.T) {
	var notes []string
	got := spell(strings.NewReader("Liste\nName;URL\nM\xfcller;a.example\nB;b\xfccher.example\n"), Options{Note: func(s string) { notes = append(notes, s) }})
	want := `reading the URLs in column 2 ("URL")
line 1 is taken as a heading: "Liste"
line 4 is not UTF-8, and is read as Windows-1252: "bücher.example"; if that is wrong, save the list as UTF-8`
	if got != "3:a.example 4:bücher.example" || strings.Join(notes, "\n") != want {
		t.Errorf("got %s with the notes %q", got, notes)
	}
}

func TestDamagedLists(t *testing.T) {
	for _, tc := range []struct {
		list io.Reader
		want string
	}{
		{strings.NewReader("PK\x03\x04…"), "this is a workbook or an archive, not text; save or unpack the list as CSV"},
		{strings.NewReader("a.example\nhttps://b.example/" + strings.Repeat("x", 1<<20) + "\nc.example"), "1:a.example 2! 3:c.example"},
		{io.MultiReader(strings.NewReader("a.example\nb.exam"), iotest.ErrReader(errors.New("gone"))), "1:a.example line 2: gone"},
		{strings.NewReader("a\x00.\x00"), "this is binary, or UTF-16 without a byte-order mark; save the list as UTF-8"},
		{strings.NewReader(strings.TrimSuffix(packed("a.example\n"), "\x00")), "1:a.example line 2: unexpected EOF"},
		{strings.NewReader("a.example\n\uFEFFb.example\n"), "1:a.example 2:b.example"},
	} {
		if got := spell(tc.list, Options{}); got != tc.want {
			t.Errorf("got %s, want %s", got, tc.want)
		}
	}
}

func TestAPasswordIsNotRepeated(t *testing.T) {
	bad := 0
	for row, err := range Read(strings.NewReader("a.example\nhttps://me:hunter2@b.example\nme:hunter2@c.example x\nhttps://me:hunter2#@d.example\n"), Options{}) {
		if row.Err != nil {
			bad++
		}
		if text := fmt.Sprint(row, err); strings.Contains(text, "hunter2") {
			t.Error(text)
		}
	}
	if bad != 3 {
		t.Errorf("%d bad rows, want 3", bad)
	}
}

func TestAListIsStreamed(t *testing.T) {
	for start, next := range map[string]string{"url\na.example\n": "", "1,a.example\n": strings.Repeat("2,b.example\n", sampleLines)} {
		tooFar := readerFunc(func([]byte) (int, error) { t.Errorf("%q: read too far", start); return 0, io.EOF })
		for row, err := range Read(io.MultiReader(strings.NewReader(start+next), tooFar), Options{}) {
			if row.URL != "a.example" {
				t.Errorf("got %+v, %v", row, err)
			}
			break
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func FuzzRead(f *testing.F) {
	for _, tc := range lists {
		f.Add(tc.list, tc.column)
	}
	f.Fuzz(func(t *testing.T, list, column string) {
		last := 0
		for row, err := range Read(strings.NewReader(list), Options{Column: column}) {
			if err != nil {
				return
			}
			if row.Line <= last || row.URL == "" || !utf8.ValidString(row.URL) {
				t.Fatalf("%+v after line %d", row, last)
			}
			last = row.Line
			if row.Err != nil {
				continue
			}
			// A batch is resumed by matching rows with the URLs of its reports.
			u, _, err := fetch.ParseURL(row.URL)
			if err != nil || Canonical(row.URL) != Canonical(u.String()) {
				t.Fatalf("%q is %v (%v), and does not match it", row.URL, u, err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, list := range [][2]string{{"ranks", "1,site.example\n"}, {"open quotes", "1,site.example,\"\"\",\"\n"}, {"wide", strings.Repeat("a.example,", 200) + "https://b.example\n"}} {
		for _, size := range []int{100 << 10, 1 << 20} {
			text := strings.Repeat(list[1], size/len(list[1]))
			b.Run(fmt.Sprintf("%s/%dKiB", list[0], size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					for _, err := range Read(strings.NewReader(text), Options{}) {
						if err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}

func TestSitemapsAsLists(t *testing.T) {
	const pages = "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>\n<url><loc>https://a.example/?b&amp;c</loc></url>\n<url><loc>/d</loc></url></urlset>"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + pages)
	for list, want := range map[string]string{
		pages: "2:https://a.example/?b&c 3!", packed(pages): "2:https://a.example/?b&c 3!", wide: "2:https://a.example/?b&c 3!",
		"\uFEFF <!-- made today -->" + pages: "2:https://a.example/?b&c 3!",
		pages[:120]:                          "the sitemap cannot be read",
		"<sitemapindex><sitemap><loc>https://a.example/s.xml</loc></sitemap></sitemapindex>": "this is a sitemap index",
		"<!doctype html><p>a.example": "this is HTML",
	} {
		if got := spell(strings.NewReader(list), Options{}); !strings.HasPrefix(got, want) {
			t.Errorf("%.40q: got %s, want %s", list, got, want)
		}
	}
}

func TestOtherColumnsAreKept(t *testing.T) {
	for list, want := range map[string]string{
		"Our clients,,,,,x\nClient,URL,,Owner,Owner,\n\"A, Ltd\",a.example,007,=1+1\n": "[{Client A, Ltd} {column 3 007} {Owner =1+1} {Owner (5) }]",
		"1,a.example\n": "[{column 1 1}]",
		"a.example\n":   "[]",
	} {
		for row, err := range Read(strings.NewReader(list), Options{}) {
			if got := fmt.Sprint(row.Columns); err != nil || got != want {
				t.Errorf("%q: %s, %v", list, got, err)
			}
		}
	}
}

func TestCases(t *testing.T) {
	const folder = "../../../../testdata/cases/files/"
	var cases map[string]struct{ URLs []string }
	data, err := os.ReadFile(folder + "expected.json")
	if err = cmp.Or(err, json.Unmarshal(data, &cases)); err != nil {
		t.Fatal(err)
	}
	for name, want := range cases {
		if want.URLs == nil {
			continue // a recording
		}
		list, err := os.ReadFile(folder + name)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for row, err := range Read(bytes.NewReader(list), Options{}) {
			if got = append(got, strings.TrimPrefix(Canonical(row.URL), "https://")); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		if !slices.Equal(got, want.URLs) {
			t.Errorf("%s: %q", name, got)
		}
	}
}
