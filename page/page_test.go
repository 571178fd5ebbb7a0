package page

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Field{}), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestText(t *testing.T) {
	for body, want := range map[string]string{
		"<p>one</p><p>two<br>three</p><table><td>a<td>b":                "one\ntwo\nthree\na\nb",
		"un<b>bro</b><!-- -->k<wbr>en":                                  "unbroken",
		" a \r\n\t b&nbsp;&#32;c\u3000d\u2003 ":                         "a b c d",
		"&lt;&amp;&copy 2026 &notit; &#x41;&#150;&#0; &nope; a & b < c": "<&© 2026 ¬it; A–\uFFFD &nope; a & b < c",
		"a\x00b": "ab",
		"a<script>x</script><style>x</style><template>x</template><title>x</title>b":           "ab",
		"a<select><option>x</select><textarea>x</textarea><iframe><p>x</iframe><dialog>x":      "a",
		"a<svg><title>x</title><desc>x</desc><style>x</style><text>b</text><text>c</text>":     "a\nb\nc",
		"<noscript><p>a</p></noscript><details>b</details><p aria-hidden=true>c<dialog open>d": "a\nb\nc\nd",
		"<div><template shadowrootmode=Closed>a</template><template shadowrootmode=x>x":        "a",
		"<div hidden id=S:1f>a</div><div hidden id=S:x>x</div><div hidden id=S:>x</div>":       "a",
		"<p hidden>x<p>a<ul><li hidden>x<li>b</ul><dl><dt hidden>x<dd>c":                       "a\nb\nc",
		"<table hidden>a<tr><td>x</table>":                                                     "a",
		"<p><b hidden>x<p>x</b>a":                                                              "a",
		"<b><p hidden>x</b>x</p>a":                                                             "a",
		"<form hidden><div></form>x</div>a":                                                    "a",
		"<form><span>a</form></span>b":                                                         "a\nb",
		"<svg hidden><g><p>a":                                                                  "a",
		"<svg hidden/>a<span hidden/>x":                                                        "a",
		"<svg><![CDATA[a&amp;<b>]]></svg><![CDATA[x]]>":                                        "a&amp;<b>",
		"<select><option>x<input>a":                                                            "a",
		"<p hidden><table><td>x":                                                               "",
		"<!DOCTYPE html><p hidden><table><td>a":                                                "a",
		"<table><caption hidden>x<th>a":                                                        "a",
		"<svg><desc><template>x</template></desc></svg>a":                                      "a",
		"<script><!-- if (a < b) write('<script></script>x') --></script>a":                    "a",
		"<xmp><b>&amp;</xmp><plaintext></plaintext>":                                           "<b>&amp;\n</plaintext>",
		"<body style='display:none'>x":                                                         "",
		"a</body></html>b<p class='never closed>x":                                             "ab",
	} {
		expect(t, body, parse(t, body).Text(), want)
	}
}

func TestInlineStyles(t *testing.T) {
	for style, hides := range map[string]bool{
		"DISPLAY : None !important":                  true,
		"color:red;\nvisibility:hidden;":             true,
		"display&#58;none":                           true,
		"/* off */ display:none /* for now */":       true,
		"display:none!important;display:block":       true,
		"display:none;display:block":                 false,
		"/* top:0; display:none; */":                 false,
		"--display:none;backface-visibility:hidden":  false,
		"overflow:hidden;content:'display:none'":     false,
		strings.Repeat("x", 1<<20) + ";display:none": true,
	} {
		if got := parse(t, `<p style="`+style+`">x`).Text() == ""; got != hides {
			t.Errorf("%.50q hides: %v, want %v", style, got, hides)
		}
	}
}

func TestLongTextIsNotDamagedWhereItIsCut(t *testing.T) {
	for pad := range 12 {
		start := strings.Repeat("x", pad)
		p := parse(t, start+strings.Repeat("語&eacute; ", 9000))
		if p.Text() != start+strings.TrimSpace(strings.Repeat("語é ", 9000)) {
			t.Errorf("text is damaged after %d bytes of padding", pad)
		}
	}
}

func TestInlineEdges(t *testing.T) {
	for body, want := range map[string][]Edge{
		"29<sup>99</sup>":                    {{2, true}},
		"29<sup><b>99</b></sup>":             {{2, true}},
		"<sup>$</sup>29<sup></sup>99":        {{1, false}, {3, false}},
		"<span>19</span><span>25</span>":     {{2, false}},
		"Цена<b>USD</b>":                     {{8, false}},
		"29 <sup>99</sup><p>1<!-- -->2<br>3": nil,
		"$<b>.</b>":                          nil,
	} {
		expect(t, body, slices.Collect(parse(t, body).InlineEdges()), want)
	}
}

func TestLines(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		p := parse(t, strings.ReplaceAll("<script>\n\n</script><p>three\n  four <b\n>five</b>\n\n<h1>seven", "\n", newline))
		for word, line := range map[string]int{"three": 3, "our": 4, "five": 5, "seven": 7} {
			expect(t, fmt.Sprintf("line of %s with %q", word, newline), p.LineAt(strings.Index(p.Text(), word)), line)
		}
	}
}

func TestWords(t *testing.T) {
	p := parse(t, "<p>one t<b>w</b>o — </p><noscript>three <i>four</i></noscript><p>日本<b>語</b>です<p hidden>no")
	expect(t, "words", p.Words(), 7)
	expect(t, "noscript words", p.NoscriptWords(), 2)
}

func TestMetadata(t *testing.T) {
	p := parse(t, `<html LANG=" de-AT "><svg><title>icon</title></svg><template><title>no</title><meta name=description><link rel=x></template>
<!-- <meta name=description content=no> --><TITLE> A &amp;
 <b>B</b> </TITLE><title>second</title><html lang=fr>
<meta property=description content=no><meta charset=utf-8><div hidden><META NAME=" Description" content="a &lt; b" content=no></div>
<meta name="og:title" content=T><meta property=OG:Image content=I><meta http-equiv=Refresh content=0>
<link rel="Alternate  canonical" href="/?a=1&copy=2&amp;b" type="Text/Markdown; charset=utf-8" hreflang=en-GB>`)
	title, _ := p.Title()
	expect(t, "title", title, Text{"A & <b>B</b>", 2})
	expect(t, "language", p.Lang(), "de-AT")
	for name, want := range map[string]string{"DESCRIPTION": "a < b", "og:title": "T", "og:image": "I", "": "", "refresh": ""} {
		m, found := p.Meta(name)
		expect(t, name, m.Content, want)
		expect(t, name+" found", found, want != "")
	}
	expect(t, "last meta", slices.Collect(p.Metas())[4:], []Meta{{HTTPEquiv: "refresh", Content: "0", Line: 5}})
	relations := slices.Collect(p.Relations())
	expect(t, "relations", relations, []Relation{{"alternate  canonical", "/?a=1&copy=2&b", "text/markdown", "en-GB", 6}})
	expect(t, "has", []bool{relations[0].Has("Canonical"), relations[0].Has("canon")}, []bool{true, false})
}

func TestLinks(t *testing.T) {
	for body, want := range map[string][]string{
		"<a href=1> Book\n<b>now</b> </a><a name=x>no</a><a href>":                      {"1 Book now", " "},
		"<a href=1 aria-label='Buy  it'>x<img alt=oak>y<i aria-label=z></i></a>":        {"1 Buy it x oak y z"},
		"<nav hidden><a href=1><div>a</div><div hidden>b</div><script>x</script></a>":   {"1 a b"},
		"<a href=1><svg><title>Cart</title><desc>x</desc></svg>2</a>":                   {"1 Cart 2"},
		"<a href=1>a<a href=2>b</a>c":                                                   {"1 a", "2 b"},
		"<p><a href=1>a<p>b</a>c":                                                       {"1 a b"},
		"<a href=1>a<div>b</a>c</div>":                                                  {"1 a b"},
		"<p><a href=1>a</p><table><td><a href=2>b</a></table>c":                         {"1 a", "2 b", "1 c"},
		"<svg><a href=1><text>a</text></a></svg><template><a href=2>":                   {"1 a"},
		"<a href=1>" + strings.Repeat("é", 600) + "<b>" + strings.Repeat("x", 600) + "": {"1 " + strings.Repeat("é", 512)},
	} {
		var got []string
		for l := range parse(t, body).Links() {
			got = append(got, l.Href+" "+l.Text)
		}
		expect(t, body, got, want)
	}
}

func TestHeadings(t *testing.T) {
	p := parse(t, `<h1 id=top><img alt=Alder> <span hidden>x</span><img hidden alt=x></h1>
<h2>&nbsp;<h3>a</h2>b
<div hidden><h4>c</h4></div><section id=s><h5>d<div><h6>e</h6></div></h5>`)
	expect(t, "headings", slices.Collect(p.Headings()), []Heading{
		{1, "Alder", "top", "top", true, 1, 0}, {2, "", "", "", true, 2, 0}, {3, "a", "", "", true, 2, 0},
		{4, "c", "", "", false, 3, 4}, {5, "d e", "", "s", true, 3, 4}, {6, "e", "", "", true, 3, 6},
	})
}

func TestScriptsFramesAndTimes(t *testing.T) {
	p := parse(t, `<script src="/a.js" /></script><script
type=" Application/LD+JSON; charset=utf-8">{"a":"&amp;</b>"}</SCRIPT ><template><script>x</script></template>
<svg><script>f()</script></svg><noscript><iframe src=/map></iframe></noscript><time datetime=" 2026-10-01 ">
<frameset><frame src=/left>`)
	expect(t, "scripts", slices.Collect(p.Scripts()), []Script{
		{Src: "/a.js", Line: 1}, {Type: "application/ld+json", Body: `{"a":"&amp;</b>"}`, Line: 2}, {Body: "f()", Line: 3},
	})
	expect(t, "frames", slices.Collect(p.Frames()), []Frame{{"/map", 3}, {"/left", 4}})
	expect(t, "times", slices.Collect(p.Times()), []Time{{"2026-10-01", 3}})
}

func TestStructure(t *testing.T) {
	p := parse(t, `<NAV aria-label=Main></NAV><nav aria-labelledby="gone h"></nav><nav aria-labelledby=gone aria-label=" "></nav>
<div id=h itemscope><template><div typeof=Thing></div></template><svg><nav/></svg><meta property=og:title>`)
	expect(t, "counts", []int{p.Count("Nav"), p.Count("div"), p.Count("svg"), p.Count("main"), p.LabelledNavs()}, []int{3, 1, 1, 0, 2})
	expect(t, "microdata and RDFa", []bool{p.HasMicrodata(), p.HasRDFa(), parse(t, "<body vocab=x>").HasRDFa()}, []bool{true, false, true})
}

func TestFormOwners(t *testing.T) {
	for body, want := range map[string][]string{
		"<form><input name=a><form><input name=b></form><input name=c><button>":              {"a b"},
		"<input name=a form=f><form id=f><input name=b form=gone></form><button form=f>":     {"a submit"},
		"<p id=f></p><form id=f><input name=a form=''></form><input name=b form=f>":          {""},
		"<table><form><tr><td><input name=a><td><input type=image></form><input name=b>":     {"a submit"},
		"<div><form></div><select name=a></select><input type=SUBMIT>":                       {"a submit"},
		"<form><div></form><textarea name=a></textarea></div><input name=b>":                 {"a"},
		"<form><button type=button></button><button type=reset></button><input type=button>": {""},
		"<form><input type=hidden name=a></form><form><button type=other>":                   {"", "submit"},
		"<template><form><input name=a></form></template>":                                   nil,
	} {
		var got []string
		for form := range parse(t, body).Forms() {
			var parts []string
			for f := range form.Fields() {
				parts = append(parts, f.Name)
			}
			if form.HasSubmit {
				parts = append(parts, "submit")
			}
			got = append(got, strings.Join(parts, " "))
		}
		expect(t, body, got, want)
	}
}

func TestFields(t *testing.T) {
	p := parse(t, `<form ToolName="find&amp;book" toolautosubmit><input id=a type=Email><label for=a>A</label><input id=a>
<label>B <select name=b></select></label><textarea aria-label=C></textarea><input aria-labelledby="gone d"><i id=d></i>
<p hidden><input placeholder=E aria-label=" " aria-labelledby=gone / required></p><template><label for=f></label></template><input id=f>`)
	form := slices.Collect(p.Forms())[0]
	fields := slices.Collect(form.Fields())
	expect(t, "fields", fields, []Field{
		{Tag: "input", Type: "email", ID: "a", Visible: true, Labelled: true, Line: 1},
		{Tag: "input", Type: "text", ID: "a", Visible: true, DuplicateID: true, Line: 1},
		{Tag: "select", Name: "b", Visible: true, Labelled: true, Line: 2},
		{Tag: "textarea", Visible: true, Labelled: true, Line: 2},
		{Tag: "input", Type: "text", Visible: true, Labelled: true, Line: 2},
		{Tag: "input", Type: "text", Line: 3},
		{Tag: "input", Type: "text", ID: "f", Visible: true, Line: 3},
	})
	expect(t, "attributes", []string{
		fmt.Sprintln(form.Attr("toolName")), fmt.Sprintln(form.Attr("toolautosubmit")), fmt.Sprintln(form.Attr("action")),
		fmt.Sprintln(fields[5].Attr("required")), fmt.Sprintln(Field{}.Attr("id")),
	}, []string{"find&book true\n", " true\n", " false\n", " true\n", " false\n"})
}

func TestResolve(t *testing.T) {
	p := parse(t, `<template><base href=/no/></template><base target=_top><base href="/shop/x?q#f"><base href=/second/>`)
	for ref, want := range map[string]string{
		"":                        "https://site.example/shop/x?q",
		" a\tb\n/../c  ":          "https://site.example/shop/c", //nolint:gocritic // the spaces are what is tested
		"\na\tb\n/../c\f":         "https://site.example/shop/c",
		"mailto:ann@site.example": "mailto:ann@site.example",
		"https://":                "error",
	} {
		got := "error"
		if u, err := p.Resolve(ref); err == nil {
			got = u.String()
		}
		expect(t, ref, got, want)
	}
	for _, base := range []string{"javascript:void(0)", "https://[", ""} {
		u, _ := parse(t, "<base href='"+base+"'>").Resolve("a")
		expect(t, "with the base "+base, u.String(), "https://site.example/a")
	}
}

func TestLinkPath(t *testing.T) {
	for href, want := range map[string]string{
		"https://book.example/a%20b/%E6%96%99?buy#terms": "/a b/料",
		"//book.example?x=/y":                            "",
		"\tpri\ncing.html#a?b":                           "pricing.html",
		`\a\100%/%41%ff`:                                 "/a/100%/A\uFFFD",
		"mailto:contact@site.example":                    "",
		"#contact":                                       "",
	} {
		expect(t, href, Link{Href: href}.Path(), want)
	}
}

func TestZeroPageIsEmpty(t *testing.T) {
	var p Page
	_, titled := p.Title()
	u, err := p.Resolve("/a")
	if titled || p.Words()+p.Count("p")+p.LineAt(0)+len(slices.Collect(p.Links())) != 0 || err != nil || u.Path != "/a" {
		t.Errorf("the zero Page has content, or cannot resolve: %v, %v", u, err)
	}
	if doc, err := p.Document(); err != nil || doc.Text() != "" {
		t.Errorf("Document: %v", err)
	}
}

func TestPagesShareNothingThatChanges(t *testing.T) {
	first := parse(t, catalogue(3))
	text, links := strings.Clone(first.Text()), slices.Collect(first.Links())
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			expect(t, "another page", parse(t, fmt.Sprintf("<a href=/>%d", i)).Text(), fmt.Sprint(i))
			doc, err := first.Document()
			if err != nil {
				t.Error(err)
				return
			}
			expect(t, "articles", doc.Find("article").Remove().Length(), 3)
			doc.Url.Host = "changed.example"
			u, _ := first.Resolve("")
			expect(t, "address", u.String(), "https://site.example/")
			u.Path = "/changed"
		})
	}
	group.Wait()
	expect(t, "text", first.Text(), text)
	expect(t, "links", slices.Collect(first.Links()), links)
}
