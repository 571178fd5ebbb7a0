package page

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/internal/weburl"
)

// A reader makes the one pass over a page. It follows the tree construction of
// the HTML standard, but keeps only the elements that are still open.
type reader struct {
	ctx    context.Context
	page   *Page
	scan   *htmlscan.Scanner
	rescan *htmlscan.Scanner // for a second look at a tag
	*buffers

	phase     phase
	doctype   string
	quirks    func() bool
	serial    int32 // of the newest element
	preEnd    int   // the offset after the newest <pre> tag
	form      formPointer
	section   sectionStart // the newest
	repairs   int          // steps that may still be spent on misnested tags
	moved     []element    // scratch space for those repairs
	cost      treeCost
	paragraph *kind

	recentKinds [128]*kind
	spareKinds  []kind
	otherKind   kind // stands for every name past tagNameLimit.most

	newline    string
	line       int // at lineOffset
	lineOffset int

	root     rootAttrs
	base     string
	hasBase  bool
	script   int32 // the newest script, by its number in scripts
	button   int32 // the open submit button, by its number in controls
	inline   inlineState
	labelFor []string
	navs     []string // the aria-labelledby of each nav that relies on it
}

// buffers are the lists that a reader fills. They are pooled, so the Page gets copies.
type buffers struct {
	stack       []element
	active      []activeElement
	piece       []byte
	visible     textBuffer
	linkText    textBuffer
	headingText textBuffer

	edges     []edge
	lines     []lineMark
	links     []link
	headings  []heading
	metas     []Meta
	relations []Relation
	scripts   []Script
	ids       []idHolder
	controls  []control
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// maxPooled is the largest source whose buffers are worth keeping.
const maxPooled = 2 << 20

func read(ctx context.Context, p *Page) error {
	r := newReader(ctx, p)
	defer r.release()
	if err := r.run(); err != nil {
		return err
	}
	return r.finish()
}

func newReader(ctx context.Context, p *Page) *reader {
	r := &reader{
		ctx:     ctx,
		page:    p,
		scan:    htmlscan.New(ctx, p.source),
		rescan:  htmlscan.New(ctx, ""),
		buffers: bufferPool.Get().(*buffers),
		repairs: repairLimit.most + len(p.source),
		newline: "\n",
		line:    1,
	}
	if !strings.Contains(p.source, "\n") {
		r.newline = "\r"
	}
	p.kinds = make(map[string]*kind, 48)
	r.quirks = sync.OnceValue(func() bool { return isQuirky(r.doctype) })
	r.stack = append(r.stack, element{kind: &kind{traits: special | scopeEdge}})
	r.paragraph = r.kindOf("p")
	return r
}

func (r *reader) run() error {
	for s := r.scan; s.Next(); s.AllowCDATA = r.top().space != htmlSpace {
		switch s.Kind {
		case htmlscan.StartTag:
			r.cost.tag(&s.Token, len(r.stack)+len(r.active))
			r.startTag(r.kindOf(s.Name))
		case htmlscan.EndTag:
			r.cost.tag(&s.Token, len(r.stack)+len(r.active))
			r.endTag(r.kindOf(s.Name))
		case htmlscan.Text, htmlscan.CDATA:
			r.cost.leaf(len(r.stack))
			r.characters()
		case htmlscan.Doctype:
			if r.phase == beforeMarkup {
				r.doctype, r.phase = s.Raw, inHead
			}
		case htmlscan.Comment:
			r.cost.leaf(len(r.stack))
		}
	}
	r.popTo(1)
	return r.ctx.Err()
}

// finish moves what was read into the Page.
func (r *reader) finish() error {
	p := r.page
	if r.root.hidden {
		r.hideAll()
	}
	r.linkControls()
	if r.scan.Limit != "" {
		r.giveUp(r.scan.Limit)
	}
	if r.scan.Disputed {
		r.cost.refuse("a script that the tree builder ends earlier than browsers do")
	}
	p.unsafe = r.cost.verdict(len(p.source))
	if len(r.base) > baseLimit.most {
		p.hit(baseLimit.phrase)
		r.base = ""
	}
	p.base = baseOf(p.url, r.base)
	p.text, p.linkText, p.headingText = string(r.visible.text), string(r.linkText.text), string(r.headingText.text)
	p.edges, p.lines = kept(p, r.edges), kept(p, r.lines)
	p.links, p.headings = kept(p, r.links), kept(p, r.headings)
	p.metas, p.relations, p.scripts = kept(p, r.metas), kept(p, r.relations), kept(p, r.scripts)
	most := weburl.MostRefs(len(p.url) + len(r.base))
	p.links, p.relations = resolvable(p, p.links, most), resolvable(p, p.relations, most)
	return r.ctx.Err()
}

// giveUp records a limit after which the cost of a tree is no longer known.
func (r *reader) giveUp(phrase string) {
	r.page.hit(phrase)
	r.cost.refuse(phrase)
}

// kept returns a tight copy of a buffer, or the buffer itself if it is nearly full
// and will not be pooled.
func kept[T any](p *Page, buffer []T) []T {
	if len(p.source) > maxPooled && len(buffer) > cap(buffer)/4*3 {
		return buffer
	}
	return slices.Clone(buffer)
}

// release empties the buffers, so that they pin no page, and pools them.
func (r *reader) release() {
	if len(r.page.source) > maxPooled {
		return
	}
	b := r.buffers
	*b = buffers{
		stack: emptied(b.stack[:cap(b.stack)]), active: emptied(b.active[:cap(b.active)]), piece: b.piece[:0],
		visible: textBuffer{text: b.visible.text[:0]}, linkText: textBuffer{text: b.linkText.text[:0]}, headingText: textBuffer{text: b.headingText.text[:0]},
		edges: b.edges[:0], lines: b.lines[:0], links: emptied(b.links), headings: emptied(b.headings),
		metas: emptied(b.metas), relations: emptied(b.relations), scripts: emptied(b.scripts),
		ids: emptied(b.ids), controls: emptied(b.controls),
	}
	bufferPool.Put(b)
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// lineOf returns the line of an offset in the source. Offsets must not go back.
func (r *reader) lineOf(offset int) int {
	if offset > r.lineOffset {
		r.line += strings.Count(r.page.source[r.lineOffset:offset], r.newline)
		r.lineOffset = offset
	}
	return r.line
}

// tagLine returns the line on which the current token starts.
func (r *reader) tagLine() int { return r.lineOf(r.scan.Offset) }
