package page

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page/internal/htmldecode"
)

// A Page holds the facts of one HTML document. It is immutable and safe for
// concurrent use. The zero Page is an empty page.
type Page struct {
	url    string
	base   weburl.Base
	source string
	limit  string
	unsafe string // why no tree may be built

	lang          string
	title         Text
	text          string
	edges         []edge
	lines         []lineMark
	words         int
	noscriptWords int
	code, struck  []span
	main          span

	metas       []Meta
	relations   []Relation
	links       []link
	linkText    string
	headings    []heading
	headingText string
	scripts     []Script
	forms       []Form
	frames      []Frame
	times       []Time
	items       []item
	refresh     Refresh
	template    Template

	kinds           map[string]*kind
	labelledNavs    int
	microdata, rdfa bool
}

// Parse reads a page from the bytes that were served, their Content-Type
// header, which may be empty, and the page's address. Any bytes make a page:
// the only error is that of ctx, which is noticed within a few milliseconds.
func Parse(ctx context.Context, body, contentType, url string) (*Page, error) {
	kept := body[:min(len(body), maxSource)]
	most := max(len(kept)+len(kept)/16, maxDecoded)
	source, whole, err := htmldecode.Decode(ctx, kept, contentType, most)
	if err != nil {
		return nil, err
	}
	p := &Page{url: url, source: clipNULs(source, most)}
	if !whole || len(kept) < len(body) || len(p.source) < len(source) {
		p.limit = sourceLimit.phrase
	}
	if err := read(ctx, p); err != nil {
		return nil, err
	}
	return p, nil
}

// URL returns the address given to Parse.
func (p *Page) URL() string { return p.url }

// Limit returns a phrase that names the first limit which kept part of the page
// from being read, such as "more than 200,000 links", or "" if none did.
func (p *Page) Limit() string { return p.limit }

// Lang returns the lang attribute of <html>, without surrounding white space.
func (p *Page) Lang() string { return p.lang }

// Title returns the first <title> outside SVG, with white space collapsed, and
// whether there is one.
func (p *Page) Title() (Text, bool) { return p.title, p.title.Line > 0 }

// Text returns the text that shows without scripts or style sheets. White space
// of any kind is collapsed to one space, or to "\n" at the edge of a block and
// at <br>; inline tags leave no trace.
//
// Left out are scripts, styles, titles, inert templates, <select>, <datalist>,
// <textarea>, SVG descriptions, fallback for frames, closed dialogs, and
// elements with the hidden attribute or an inline display:none or
// visibility:hidden. Kept are <noscript>, closed <details>, aria-hidden
// elements and the segments that React streams in hidden elements.
func (p *Page) Text() string { return p.text }

// InlineEdges yields, in order, the places in Text where an inline element
// opens or closes beside a letter or digit, with no space on either side.
func (p *Page) InlineEdges() iter.Seq[Edge] {
	return converted(p.edges, func(e edge) Edge {
		return Edge{Offset: int(e >> 1), Superscript: e&1 != 0}
	})
}

// LineAt returns the source line of a byte offset in Text, or 0 if there is no
// text at or before it.
func (p *Page) LineAt(offset int) int {
	i := sort.Search(len(p.lines), func(i int) bool { return int(p.lines[i].offset) > offset })
	if i == 0 {
		return 0
	}
	return int(p.lines[i-1].line)
}

// Words returns the number of words in Text: runs between white space that hold
// a letter or digit. Two Han or kana characters count as a word, as do four of
// Thai, Lao, Khmer or Myanmar, rounded up in each stretch.
func (p *Page) Words() int { return p.words }

// NoscriptWords returns how many of the Words are inside <noscript>.
func (p *Page) NoscriptWords() int { return p.noscriptWords }

// Metas yields the <meta> elements that have a name, property or http-equiv.
func (p *Page) Metas() iter.Seq[Meta] { return slices.Values(p.metas) }

// Meta returns the first <meta> with a name, in any case. A name with a prefix,
// such as "og:image", may also be given as the element's property.
func (p *Page) Meta(name string) (Meta, bool) {
	name = htmlscan.Lower(name)
	prefixed := strings.Contains(name, ":")
	for _, m := range p.metas {
		if name != "" && m.Name == name || prefixed && m.Property == name {
			return m, true
		}
	}
	return Meta{}, false
}

// Relations yields the <link> elements.
func (p *Page) Relations() iter.Seq[Relation] { return slices.Values(p.relations) }

// Links yields the <a> elements that have an href, hidden or not.
func (p *Page) Links() iter.Seq[Link] {
	return converted(p.links, func(l link) Link {
		return Link{Href: l.href, Text: l.text.in(p.linkText), Line: int(l.line)}
	})
}

// Headings yields the elements <h1> to <h6>, hidden or not.
func (p *Page) Headings() iter.Seq[Heading] {
	return converted(p.headings, func(h heading) Heading {
		text := strings.TrimSuffix(strings.TrimSuffix(h.text.in(p.headingText), "¶"), " ")
		offset := len(p.text) - len(strings.TrimLeft(p.text[h.offset:], " \n"))
		return Heading{Level: int(h.level), Text: text, ID: h.id, Anchor: cmp.Or(h.id, h.section), Visible: h.visible, Line: int(h.line), Offset: offset}
	})
}

// Scripts yields the <script> elements, data blocks such as JSON-LD included.
func (p *Page) Scripts() iter.Seq[Script] { return slices.Values(p.scripts) }

// Forms yields the <form> elements, hidden or not.
func (p *Page) Forms() iter.Seq[Form] { return slices.Values(p.forms) }

// Frames yields the <iframe> and <frame> elements, hidden or not.
func (p *Page) Frames() iter.Seq[Frame] { return slices.Values(p.frames) }

// Times yields the <time> elements.
func (p *Page) Times() iter.Seq[Time] { return slices.Values(p.times) }

// Count returns how many HTML elements with that tag name the source opens,
// hidden or not. Of SVG and MathML it counts only <svg> and <math>.
func (p *Page) Count(tag string) int {
	if k := p.kinds[htmlscan.Lower(tag)]; k != nil {
		return k.count
	}
	return 0
}

// HasMicrodata reports whether an element has itemscope or itemtype.
func (p *Page) HasMicrodata() bool { return p.microdata }

// HasRDFa reports whether an element has typeof or vocab. Open Graph tags alone
// do not count.
func (p *Page) HasRDFa() bool { return p.rdfa }

// converted yields the public form of each compactly stored item.
func converted[S, T any](items []S, convert func(S) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, item := range items {
			if !yield(convert(item)) {
				return
			}
		}
	}
}

// keyword returns an attribute's value as it is compared: trimmed, in lower case.
func keyword(value string) string {
	return htmlscan.Lower(strings.TrimSpace(htmlscan.Piece(value)))
}
