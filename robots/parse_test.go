package robots

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func reasons(f *File) (list []string) {
	for problem := range f.Problems() {
		list = append(list, problem.Reason)
	}
	return list
}

func TestFilesAsSaved(t *testing.T) {
	const clean = "User-agent: a\n\n# the menu\nDisallow: /café\nSitemap: https://site.example/s.xml\n"
	encode := func(enc encoding.Encoding) string {
		text, err := enc.NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	tests := map[string]struct {
		body string
		want []string
	}{
		"clean":          {clean, nil},
		"CRLF":           {strings.ReplaceAll(clean, "\n", "\r\n"), nil},
		"padded":         {" " + strings.NewReplacer(": ", " :\t", "\n", " \n\t").Replace(clean), nil},
		"CR":             {strings.ReplaceAll(clean, "\n", "\r"), []string{reasonCR}},
		"BOM":            {"\uFEFF" + clean, []string{reasonBOM}},
		"two BOMs":       {"\uFEFF\uFEFF" + clean, []string{reasonBOM}},
		"part of a BOM":  {"\xef\xbb" + clean, []string{reasonBOM}},
		"re-encoded BOM": {"ï»¿" + clean, []string{reasonBOM}},
		"UTF-16LE":       {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), []string{reasonUTF16}},
		"UTF-16BE":       {encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), []string{reasonUTF16}},
		"Windows-1252":   {encode(charmap.Windows1252), []string{reasonLegacy}},
		"no-break space": {strings.Replace(clean, " ", "\u00a0", 1), []string{reasonOddSpace}},
		"one stray byte": {clean + "# \xa9 2026\n", []string{reasonLegacy}},
	}
	want := Decision{Rule: Line{4, "Disallow", "/café"}, Group: Line{1, "User-agent", "a"}}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			f := Parse(tt.body)
			if got := f.Decide("a", "/caf%C3%A9"); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if diff := cmp.Diff(tt.want, reasons(f)); diff != "" {
				t.Errorf("problems (-want +got):\n%s", diff)
			}
		})
	}
}

func TestProblems(t *testing.T) {
	tests := []struct {
		line, reason string
		blocks       bool
	}{
		{"Disallow: / # all", "", true},
		{"Content-Signal: search=yes", "", false},
		{"User-agent: MJ12bot", "", false},
		{"Disallow /", reasonNoColon, true},
		{"Dissallow: /", reasonMisspelt, true},
		{"Disallow everything", reasonNoRecord, false},
		{"<br />", reasonNoRecord, false},
		{"\uFEFFDisallow: /", reasonInnerBOM, false},
		{"Noindex: /", reasonUnknown, false},
		{"Disallow: https://site.example/", reasonNoSlash, false},
		{"Disallow: / /admin", reasonManyPaths, false},
		{"User-agent: GPTBot, CCBot", reasonManyNames, false},
		{"User-agent: * Disallow: /", reasonManyNames, false},
		{`User-agent: "GPTBot"`, reasonNoName, false},
	}
	for _, tt := range tests {
		f := Parse("User-agent: *\n" + tt.line)
		if got := strings.Join(reasons(f), "|"); got != tt.reason || f.Allowed("a", "/") == tt.blocks {
			t.Errorf("%q: problem %q and allowed %t, want %q and %t", tt.line, got, f.Allowed("a", "/"), tt.reason, !tt.blocks)
		}
		for problem := range f.Problems() {
			if problem.Line.Number != 2 {
				t.Errorf("%q: problem on line %d", tt.line, problem.Line.Number)
			}
		}
	}
	if got := reasons(Parse(strings.Repeat("Disallow: /\n", 500))); len(got) != maxProblems || got[0] != reasonNoGroup {
		t.Errorf("500 stray rules give %d problems", len(got))
	}
}

func TestRecognized(t *testing.T) {
	const script = "<!doctype html><script>x = {\nuserAgent: navigator.userAgent,\ndisallow: /x/,\nhost: 'a',\nsitemap: true\n}</script>\nAllow cookies"
	tests := []struct {
		body               string
		recognized, blocks bool
	}{
		{"", false, false},
		{"# nothing yet\n", false, false},
		{"Error: not found", false, false},
		{`{"user-agent": "*"}`, false, false},
		{script, false, false},
		{"Sitemap: /s.xml", true, false},
		{"Content-Signal: ai-train=no", true, false},
		{"<html><body><pre>\nUser-agent: *\nDisallow: /\n</pre>", true, true},
		{"<br>Warning\nSitemap: https://site.example/s.xml", true, false},
	}
	for _, tt := range tests {
		f := Parse(tt.body)
		if f.Recognized() != tt.recognized || f.Allowed("navigator", "/x/,") == tt.blocks {
			t.Errorf("%q: recognized %t, allowed %t", tt.body, f.Recognized(), f.Allowed("navigator", "/x/,"))
		}
	}
	if got := reasons(Parse(script)); !slices.Equal(got, []string{reasonMarkup}) {
		t.Errorf("a web page gives %q", got)
	}
}

func TestLinesAndNames(t *testing.T) {
	f := Parse("SITEMAP: /a\nUser-agent: GPTBot/1\nX-Own: 1 # c\nSite-map: /b\nLicense: https://site.example/l\nX-Other: 2\nsitemap https://site.example/c")
	for key, want := range map[string][]Line{
		"sitemap": {{1, "SITEMAP", "/a"}, {4, "Site-map", "/b"}, {7, "sitemap", "https://site.example/c"}},
		"x-own":   {{3, "X-Own", "1"}},
		"LICENSE": {{5, "License", "https://site.example/l"}},
		"host":    nil,
	} {
		if diff := cmp.Diff(want, slices.Collect(f.Lines(key))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", key, diff)
		}
	}
	if line, ok := f.Names("gptbot"); !ok || line.String() != "User-agent: GPTBot/1" {
		t.Errorf("Names(gptbot) = %v, %t", line, ok)
	}
	if line, ok := f.Names("GPT"); ok {
		t.Errorf("Names(GPT) = %v", line)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(shopFile(4), "Googlebot", "/private-2/?sort=1")
	f.Add("\xef\xbbuser agent a\rallow:/%7e*$\r\ndisallow: *\xe9", "a", "/~é")
	f.Add("\xff\xfeU\x00:\x00", "", "%")
	f.Add("\x00\xe8", "", "/")
	f.Fuzz(func(t *testing.T, body, agent, path string) {
		file := Parse(body)
		d := file.Decide(agent, path)
		if !d.Allowed && (d.Group.Number == 0 || d.Rule.Number <= d.Group.Number) {
			t.Errorf("a refusal without its lines: %+v", d)
		}
		path = canonicalPath("/" + path)
		if again := canonicalPath(path); again != path {
			t.Errorf("%q is respelled %q", path, again)
		}
		if got, want := file.lookUp(agent, path).choice, file.scan(agent, path).choice; got != want {
			t.Errorf("the index gives %+v, a scan %+v", got, want)
		}
		for problem := range file.Problems() {
			if !utf8.ValidString(problem.Line.String()) {
				t.Errorf("invalid UTF-8 in %+v", problem)
			}
		}
	})
}
