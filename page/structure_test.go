package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/jsonld"
)

func TestHoneypotsAreNotVisible(t *testing.T) {
	for html, visible := range map[string]bool{
		`<form><div style="position:absolute;left:-5000px"><input>`:              false,
		`<form><input style="POSITION:fixed; top:-200VH !important">`:            false,
		`<form><input style="margin-left:-9999px">`:                              false,
		`<form><p style="opacity:0"><input>`:                                     false,
		`<form><p style="height:0;overflow:hidden"><input type=checkbox>`:        false,
		`<form><input style="width:0;height:0px">`:                               false,
		`<form><input style="clip:rect(1px, 1px, 1px, 1px)">`:                    false,
		`<form><p aria-hidden=true><input tabindex=-1>`:                          false,
		`<form><p inert><input>`:                                                 false,
		`<form><input style="position:absolute;left:-40px;top:90px">`:            true,
		`<form><input style="left:-9999px">`:                                     true,
		`<form><input tabindex=-1 autocomplete=off name=website>`:                true,
		`<form><input aria-hidden=true>`:                                         true,
		`<form><input style="opacity:0.5;clip:rect(0,90px,20px,0)">`:             true,
		`<form><input type=checkbox style="opacity:0">`:                          true,
		`<div style="opacity:0"><form><input>`:                                   true,
		`<form><p style="position:absolute;left:-5000px">Away</p><input name=a>`: true,
	} {
		if field := slices.Collect(slices.Collect(parse(t, html).Forms())[0].Fields())[0]; field.Visible != visible {
			t.Errorf("%s: Visible is %v", html, field.Visible)
		}
	}
}

func TestSubmitLabelsAndDuplicateIDs(t *testing.T) {
	p := parse(t, `<p id=a>Hi<form><label for=a>A</label><input id=a><input id=b><button type=button>No</button><button><b>Add</b><br>to cart</button><button>Later</button></form>
		<form><input type=submit value=" Book "></form><form><button aria-label=Search><svg></svg></button> Else</form>`)
	var got []string
	for form := range p.Forms() {
		got = append(got, form.Submit)
		for field := range form.Fields() {
			got = append(got, fmt.Sprint(field.DuplicateID))
		}
	}
	if want := []string{"Add to cart", "true", "false", "Book", "Search"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCodeAndStruckText(t *testing.T) {
	p := parse(t, "a <code>b <i>c</i></code>d <del>e</del> <pre>f\n<s>g</s></pre><span style='text-decoration: line-through red'>h</span> i")
	var code, struck string
	for i, r := range strings.ReplaceAll(p.Text(), "\n", " ") {
		if p.InCode(i) {
			code += string(r)
		}
		if p.Struck(i) {
			struck += string(r)
		}
	}
	if code != "b cf g" || struck != "eg h" {
		t.Errorf("code %q, struck %q", code, struck)
	}
}

func TestParkedScripts(t *testing.T) {
	var got []string
	for script := range parse(t, `<script src=a></script><script data-rocket-src=b></script><script data-id=1 data-src=c></script>`).Scripts() {
		got = append(got, script.ParkedSrc)
	}
	if want := []string{"", "b", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeadingsLoseTheirPermalinkSigns(t *testing.T) {
	for html, want := range map[string]string{
		`<h1>Install<a href=#i>¶</a></h1>`:         "Install",
		`<h1><a href=#i>#</a> Install</h1>`:        "Install",
		`<h1>Install<a href=#i>&#8203;</a></h1>`:   "Install",
		`<h1>Install <span>¶</span></h1>`:          "Install",
		`<h1><a href=#i>Learn C#</a></h1>`:         "Learn C#",
		`<h1><span>§</span> 12 <b>#</b>1 hit</h1>`: "§ 12 #1 hit",
	} {
		if got := slices.Collect(parse(t, html).Headings())[0].Text; got != want {
			t.Errorf("%s: got %q", html, got)
		}
	}
}

func TestLandmarkRoles(t *testing.T) {
	p := parse(t, `<div role=banner></div><div role="NAVIGATION list" aria-label=A></div><header role=navigation></header><nav role=navigation></nav><section role=main></section><div role=tab></div>`)
	for tag, want := range map[string]int{"header": 2, "nav": 3, "main": 1, "section": 0, "div": 1, "footer": 0} {
		if got := p.CountByRole(tag); got != want {
			t.Errorf("%s: got %d, want %d", tag, got, want)
		}
	}
	if p.Count("nav") != 1 || p.LabelledNavs() != 1 {
		t.Errorf("%d nav elements, %d labelled", p.Count("nav"), p.LabelledNavs())
	}
}

func TestMainContent(t *testing.T) {
	for html, want := range map[string]string{
		`<h1>Logo</h1><main><p>A<p>B</main>C<main>D</main>`: "A\nB",
		`Menu<main hidden>A</main><div role=main>B</div>C`:  "B",
		`Menu<main></main><h1 hidden>A</h1><h1>B</h1>C`:     "B\nC",
		`<p>A<p>B`:                        "A\nB",
		`<body hidden>A<h1>B</h1><main>C`: "",
	} {
		p := parse(t, html)
		if start, end := p.Main(); p.Text()[start:end] != want {
			t.Errorf("%s: got %q", html, p.Text()[start:end])
		}
	}
}

func TestRefresh(t *testing.T) {
	meta := func(content string) string { return `<meta http-equiv=Refresh content="` + content + `">` }
	for html, want := range map[string]Refresh{
		meta("0;url=/a?b=c"):                    {Href: "/a?b=c", Line: 1},
		meta(" 2.5 , URL = '/a b' x"):           {Seconds: 2, Href: "/a b", Line: 1},
		meta("1 /a?url=b"):                      {Seconds: 1, Href: "/a?url=b", Line: 1},
		meta("url=/a") + meta("5s") + meta("9"): {Seconds: 9, Line: 1},
		"<noscript>" + meta("0;/n"):             {Href: "/n", Noscript: true, Line: 1},
		"<noscript>" + meta("0;/n") + "</noscript>\n" + meta("3;/a") + meta("0;/b"): {Seconds: 3, Href: "/a", Line: 2},
		meta(""): {},
	} {
		if got, ok := parse(t, html).Refresh(); got != want || ok != (want.Line > 0) {
			t.Errorf("%s: got %+v, %v", html, got, ok)
		}
	}
}

func TestInlineData(t *testing.T) {
	p := parse(t, `<html itemscope itemtype=https://schema.org/WebPage><meta itemprop=inLanguage content=en>
<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name alternateName">Oak <b>"stool"</b> &amp; co</h1>
<p itemprop=offers itemscope itemtype=https://schema.org/Offer><span itemprop=price hidden>85</span><link itemprop=availability href=InStock>
</div><p vocab=https://schema.org/ typeof=Event>
<time property=schema:startDate datetime=2026-11-07>Soon</time><i property=@id>x</i><i property=name></i></p>`)
	var blocks []jsonld.Block
	for _, script := range p.InlineData(t.Context()) {
		blocks = append(blocks, jsonld.Block{Text: script.Body, Line: script.Line})
	}
	graph, err := jsonld.Parse(t.Context(), p.URL(), blocks)
	if err != nil || len(graph.Errors()) > 0 {
		t.Fatal(err, graph.Errors())
	}
	var got []string
	for node := range graph.Nodes() {
		line := fmt.Sprint(node.Types(), node.TopLevel())
		for property := range node.Properties() {
			for value := range node.Values(property) {
				line += fmt.Sprintf(" %s=%s@%d", property, value.Text(), value.Place().Line)
			}
		}
		got = append(got, line)
	}
	want := []string{
		"[WebPage] true inLanguage=en@1",
		`[Product] true name=Oak "stool" & co@2 alternateName=Oak "stool" & co@2 offers=@3`,
		"[Event] true startDate=2026-11-07@5",
		"[Offer] false price=85@3 availability=InStock@3",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if data := parse(t, `<meta property=og:title content=A><p itemprop=name>A`).InlineData(t.Context()); data != nil {
		t.Errorf("properties of nothing give %v", data)
	}
}

func TestTemplates(t *testing.T) {
	site := func(bodyClass, content string) Template {
		return parse(t, `<body class="`+bodyClass+`"><header class=top><div class=logo></div></header><div class=wrap><main>`+content+`</main></div><footer></footer>`).Template()
	}
	post := func(id string, paragraphs int) Template {
		return site("single postid-"+id, `<article id=p`+id+` class="post-`+id+` category-`+strings.Repeat("x", paragraphs)+` post"><h1>`+id+`</h1><div class=entry>`+
			strings.Repeat("<div class=note><p>Text</p></div>", paragraphs)+`</div></article>`)
	}
	product := site("product", `<section class=buy><div class=gallery></div><div class=summary><h1>Stool</h1><form class=cart></form></div></section>`)
	if a, b := post("12", 1), post("345", 9); a != b || a.Similarity(b) != 1 {
		t.Errorf("two posts have the similarity %v", a.Similarity(b))
	}
	if s := post("12", 1).Similarity(product); s <= 0 || s > 0.5 {
		t.Errorf("a post and a product have the similarity %v", s)
	}
}
