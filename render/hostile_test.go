package render_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/render"
)

var payloads = []string{
	"",
	"\x1b[2J\x1b]8;;https://evil.example\a\u009b31m\r\nFAIL forged\x00\x7f\u202e\u2066\u2028",
	"\xff\xfe\xed\xa0\x80\uffff\ufffe",
	`"'><script>alert(1)</script><img src=x onerror=alert(1)></title></style></pre></details><!--`,
	`]]></failure></text><evil a="`,
	"javascript:alert(1)", " JaVaScRiPt:alert(1)", "data:text/html,<b>", "//evil.example/", "file:///etc/passwd",
	`https://evil.example/../../a b/"onmouseover="x?%zz[1]#<b>`, "https://../", "https://[::1]:8/a:b",
	"[a](https://evil.example) ![b](//evil.example/i.png) <https://evil.example> [c][d] [^1]\n\n[d]: https://evil.example",
	"https://evil.example www.evil.example (http://evil.example) a@evil.example *www.evil.example* ftp://evil",
	"@octocat @org/team #12 GH-12 org/repo#3 :shipit: $x$ &#64;octocat &commat;octocat deadbeef0",
	"a | b \\| c \\\\| d\n|---|---|\n`x` ``y`` \\`@z\\",
	"```\n# out of the fence\n````\n~~~\n<b>\n```````", "\r```\r<b>",
	"# heading", "- item", "+ item", "1. item", "2) item", "> quote", "---", "===", "***", "    code", "[ ] task", "~~gone~~ **bold** _it_",
	"=cmd|' /C calc'!A0", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "a;=1", "\",=1,\"",
	"::error::forged", "##[error]forged ##vso[task.complete] ##teamcity[buildProblem]", "[[ATTACHMENT|/etc/passwd]]",
	"{0} [link](1) \\[",
}

func TestHostileTextStaysText(t *testing.T) {
	skipUnderRace(t)
	for i, payload := range payloads {
		holdHostile(t, payload, []int{3, -7, math.MaxInt, 0, math.MinInt}[i%5], false)
	}
	// With every flag set the report has caveats, and is not verbose.
	for _, some := range [][]string{payloads[:12], payloads[12:]} {
		holdHostile(t, strings.Join(some, " "), 1, true)
	}
}

func FuzzHostileText(f *testing.F) {
	for i, payload := range payloads[1:4] {
		f.Add(payload, i, i%2 == 0)
	}
	f.Add(strings.Join(payloads[13:], " "), 1, false)
	f.Fuzz(holdHostile)
}

func holdHostile(t *testing.T, text string, number int, flag bool) {
	r := hostileReport(text, number, flag)
	onePage := *r
	onePage.Site = nil
	for _, report := range []any{r, &onePage, r.IndexAI, filled[readiness.Diff](text, number, flag)} {
		for _, format := range formatsOf(report) {
			holdInert(t, format, written(t, report, format, render.Options{Verbose: !flag}))
			if t.Failed() {
				t.Fatalf("in %T as %s, with %q", report, format, text)
			}
		}
	}
}

// holdInert reads a document as its medium would, and fails on anything live.
func holdInert(t *testing.T, format render.Format, document string) {
	t.Helper()
	steers := func(r rune) bool {
		return r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
	}
	if !utf8.ValidString(document) || strings.ContainsFunc(document, steers) {
		t.Errorf("a control or invalid UTF-8 in %q", document)
	}
	switch format {
	case render.Text:
		lacks(t, document, "##[", "##vso[", "##teamcity[")
		for line := range strings.Lines(document) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Errorf("a workflow command: %q", line)
			}
		}
	case render.JSON:
		if !json.Valid([]byte(document)) {
			t.Error("not JSON")
		}
	case render.HTML:
		holdHTML(t, document)
	case render.Markdown:
		holdMarkdown(t, document)
	case render.SARIF:
		readSARIF(t, document)
	case render.JUnit:
		lacks(t, document, "[[ATTACHMENT|")
		holdXML(t, document, "testsuites testsuite properties property testcase failure error skipped system-out")
	case render.Badge:
		holdXML(t, document, "svg title rect path g text")
	case render.CSV:
		rows, err := csv.NewReader(strings.NewReader(document)).ReadAll()
		if err != nil {
			t.Error(err)
		}
		for _, cell := range slices.Concat(rows...) {
			if formula.MatchString(cell) {
				t.Errorf("a formula: %q", cell)
			}
		}
	}
}

var formula = regexp.MustCompile(`(^|;)[\s"]*[-=+@]`)

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func holdXML(t *testing.T, document, elements string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				t.Error(err)
			}
			return
		}
		if start, ok := token.(xml.StartElement); ok && !among(elements, start.Name.Local) {
			t.Errorf("the element %s", start.Name.Local)
		}
	}
}

func parseHTML(t *testing.T, document string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func holdHTML(t *testing.T, document string) {
	t.Helper()
	const elements = "html head meta link title style body main header footer nav section article aside div span p h1 h2 h3 small strong " +
		"a ul ol li dl dt dd table thead tbody tr th td details summary pre code blockquote svg circle rect text img"
	for n := range parseHTML(t, document).Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && (!among(elements, n.Data) || among("meta link style", n.Data) && n.Parent.Data != "head") {
			t.Errorf("the node %q", n.Data)
		}
		for _, attr := range n.Attr {
			screenshot := n.Data == "img" && strings.HasPrefix(attr.Val, "data:image/jpeg;base64,")
			if strings.HasPrefix(attr.Key, "on") || attr.Key == "style" || attr.Key == "src" && !screenshot {
				t.Errorf("the attribute %s", attr.Key)
			}
			if attr.Key != "href" || attr.Val == "data:," && n.Data == "link" || strings.HasPrefix(attr.Val, "#") {
				continue
			}
			if u, err := url.Parse(attr.Val); err != nil || !among("http https", u.Scheme) || n.Data != "a" {
				t.Errorf("a link to %q", attr.Val)
			}
		}
	}
}

func TestJSONKeepsEscapedText(t *testing.T) {
	const text = "a\u0085\u009b\u202e\u2066\u061c\x7f\x1b \\u202e é 日本 🚲"
	r := hostileReport(text, 1, true)
	back, err := readiness.ReadReport(strings.NewReader(written(t, r, render.JSON, render.Options{})))
	if err != nil || back.Checks[0].Message != text {
		t.Errorf("read back %+v, %v", back, err)
	}
}

var storedReports = []string{
	`{"schema_version":1,"checks":[]}`,
	`{"schema_version":1,"checks":[{},null],"score":null,"capabilities":{},"legibility":{},"indexai":{},"snapshot":{}}`,
	`{"schema_version":1,"later":{"a":1},"score":{"overall":null,"level":null,"inconclusive":true,"layers":[{"score":null},{"id":"X","score":900}],"next":{"fixes":["GONE-1"]}},
	  "checks":[{"id":"NEW-01","status":"deferred","scored":true,"gain":-4,"evidence":[{}],"later":true}],
	  "legibility":{"total_tenths":null,"pillars":[{}],"criteria":[{"signals":[{"state":"later"}]}],"findings":[{"id":"Z9"}]},
	  "indexai":{"level":"4","findings":[{"id":"IAI-L4-01","severity":"hint","count":5}],"graph":{"attempted":true},"mcp":{}}}`,
}

func FuzzStoredReport(f *testing.F) {
	for _, stored := range storedReports {
		if _, err := readiness.ReadReport(strings.NewReader(stored)); err != nil {
			f.Fatal(err)
		}
		f.Add(stored)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		r, err := readiness.ReadReport(strings.NewReader(stored))
		if err != nil {
			return
		}
		reports := []any{r, readiness.Compare(new(readiness.Report), r)}
		if r.IndexAI != nil {
			reports = append(reports, r.IndexAI)
		}
		for _, report := range reports {
			for _, format := range formatsOf(report) {
				holdInert(t, format, written(t, report, format, render.Options{}))
				holdInert(t, format, written(t, report, format, verbose))
			}
		}
	})
}

func TestLaterStatusIsShown(t *testing.T) {
	r, err := readiness.ReadReport(strings.NewReader(storedReports[2]))
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range append(slices.Clone(prose), render.CSV) {
		text := strings.ToLower(written(t, r, format, render.Options{}))
		inOrder(t, text, "deferred", "iai-l4-01")
	}
}
