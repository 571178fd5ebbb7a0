package page

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// A reading is what can be compared between a Page and a tree.
type reading struct {
	Text     string
	Title    string
	Hrefs    []string
	Headings int
	Metas    int
	Scripts  int
	Forms    int
	Elements int // clones included, but not html, head and body
}

// readPage makes the pass, and also returns what it expects a tree to cost.
func readPage(tb testing.TB, source string) (reading, *Page, treeCost) {
	p := &Page{source: source}
	r := newReader(tb.Context(), p)
	defer r.release()
	if err := r.run(); err != nil {
		tb.Fatal(err)
	}
	if err := r.finish(); err != nil {
		tb.Fatal(err)
	}
	got := reading{
		Text: p.text, Title: p.title.Value, Headings: len(p.headings), Metas: len(p.metas),
		Scripts: len(p.scripts), Forms: len(p.forms), Elements: r.cost.elements,
	}
	for l := range p.Links() {
		got.Hrefs = append(got.Hrefs, l.Href)
	}
	slices.Sort(got.Hrefs)
	got.Hrefs = slices.Compact(got.Hrefs)
	return got, p, r.cost
}

// A treeReader works out a reading the plain way, by walking html.Parse's tree.
// It shares no table with the reader.
type treeReader struct {
	reading
	text   strings.Builder
	titled bool
}

func readTree(root *html.Node) reading {
	var t treeReader
	t.walk(root, true, true)
	var lines []string
	for line := range strings.SplitSeq(t.text.String(), "\x00") {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	t.Text = strings.Join(lines, "\n")
	slices.Sort(t.Hrefs)
	t.Hrefs = slices.Compact(t.Hrefs)
	return t.reading
}

func oneOf(name, list string) bool { return slices.Contains(strings.Fields(list), name) }

func attribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name && a.Namespace == "" {
			return a.Val, true
		}
	}
	return "", false
}

func (t *treeReader) walk(n *html.Node, visible, live bool) {
	if n.Type == html.TextNode && visible {
		t.text.WriteString(n.Data)
	}
	if n.Type == html.ElementNode {
		if live {
			t.record(n)
		}
		if n.Namespace != "" || !oneOf(n.Data, "html head body") {
			t.Elements++
		}
		if _, shadow := attribute(n, "shadowrootmode"); n.Data == "template" && n.Namespace == "" && !shadow {
			live = false
		}
		visible = visible && live && shows(n)
	}
	separates := visible && isBlock(n)
	if separates {
		t.text.WriteByte(0)
	}
	for child := range n.ChildNodes() {
		t.walk(child, visible, live)
	}
	if separates {
		t.text.WriteByte(0)
	}
}

func (t *treeReader) record(n *html.Node) {
	href, isLink := attribute(n, "href")
	_, named := attribute(n, "name")
	switch {
	case n.Data == "a" && isLink:
		t.Hrefs = append(t.Hrefs, href)
	case n.Data == "script":
		t.Scripts++
	case n.Namespace != "":
	case n.Data == "meta" && named:
		t.Metas++
	case n.Data == "form":
		t.Forms++
	case oneOf(n.Data, "h1 h2 h3 h4 h5 h6"):
		t.Headings++
	case n.Data == "title" && !t.titled:
		if t.titled = true; n.FirstChild != nil {
			t.Title = strings.Join(strings.Fields(n.FirstChild.Data), " ")
		}
	}
}

func shows(n *html.Node) bool {
	_, hidden := attribute(n, "hidden")
	_, open := attribute(n, "open")
	style, _ := attribute(n, "style")
	switch {
	case hidden, style == "display:none", oneOf(n.Data, "script style title textarea iframe noembed noframes"):
		return false
	case n.Namespace != "":
		return n.Data != "desc" || n.Namespace != "svg"
	}
	return !oneOf(n.Data, "head select datalist") && (n.Data != "dialog" || open)
}

func isBlock(n *html.Node) bool {
	if n.Type != html.ElementNode || n.Namespace != "" {
		return n.Namespace == "svg" && oneOf(n.Data, "text foreignObject")
	}
	return oneOf(n.Data, `address article aside blockquote br caption center colgroup dd details dialog dir div dl dt
		fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol
		optgroup option p plaintext pre search section summary table tbody td tfoot th thead tr ul xmp`)
}

// checkInvariants holds what is true of every page.
func checkInvariants(t *testing.T, p *Page) {
	texts := []string{p.Text(), p.title.Value}
	for l := range p.Links() {
		texts = append(texts, l.Text)
		if _, err := p.Resolve(l.Href); !utf8.ValidString(l.Path()) {
			t.Errorf("the path of %q is not UTF-8 (Resolve: %v)", l.Href, err)
		}
	}
	for h := range p.Headings() {
		texts = append(texts, h.Text)
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ReplaceAll(text, "\n", " ") != strings.Join(strings.Fields(text), " ") {
			t.Errorf("%q is not collapsed UTF-8", text)
		}
	}
	for e := range p.InlineEdges() {
		if e.Offset <= 0 || e.Offset >= len(p.Text()) || p.LineAt(e.Offset) < 1 {
			t.Errorf("edge %v is outside %q", e, p.Text())
		}
	}
	if p.unsafe != "" {
		return
	}
	// The guard is sound only if the pass foresees every element of the tree.
	doc, err := p.Document()
	if err != nil {
		t.Fatalf("the pass did not foresee: %v", err)
	}
	if _, _, cost := readPage(t, p.source); readTree(doc.Get(0)).Elements > cost.elements+cost.framesets {
		t.Errorf("the tree has %d elements, the pass foresaw %d", readTree(doc.Get(0)).Elements, cost.elements)
	}
}
