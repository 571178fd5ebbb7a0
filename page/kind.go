package page

import "golang.org/x/net/html/atom"

// A kind is what one page knows about a tag name.
type kind struct {
	name   string
	atom   atom.Atom // 0 for a name that HTML lacks
	traits traits
	count  int
	byRole int // what landmark roles add to count
	// The innermost open element of this name, as a place on the stack, or 0.
	innermost, innermostForeign int32
}

// traits are the groups of the HTML standard that a tag name belongs to.
type traits uint32

const (
	special     traits = 1 << iota // an inline element's end tag does not reach past it
	scopeEdge                      // no end tag reaches past it, except those of tables
	block                          // its edges separate words
	container                      // a block with no rules of its own
	void                           // has no content
	rawText                        // holds text without markup
	formatting                     // is opened again if it was closed by accident
	impliedEnd                     // may be left unclosed
	breakout                       // ends SVG and MathML
	metadata                       // may be in the head
	tablePart                      // has a meaning only in a table
	unseen                         // what it holds never shows
	integration                    // is foreign, but holds HTML
	anywhere                       // is in its place even between the rows of a table
	endsBlock                      // stands in for a block that was closed around it, so its end separates words
)

func traitsOf(a atom.Atom) traits {
	switch a {
	case atom.Article, atom.Aside, atom.Details, atom.Dir, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Header, atom.Hgroup, atom.Main, atom.Nav, atom.Section, atom.Summary, atom.Address:
		return special | block | container
	case atom.Blockquote, atom.Center, atom.Div, atom.Dl, atom.Menu, atom.Ol, atom.Ul, atom.Pre, atom.Listing:
		return special | block | container | breakout
	case atom.Dialog, atom.Search:
		return block | container
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return special | block | breakout
	case atom.P, atom.Li, atom.Dd, atom.Dt:
		return special | block | breakout | impliedEnd
	case atom.Form:
		return special | block
	case atom.Legend:
		return block
	case atom.Option, atom.Optgroup:
		return block | impliedEnd
	case atom.Rb, atom.Rp, atom.Rt, atom.Rtc:
		return impliedEnd
	case atom.A, atom.Font: // a font breaks out only with some attributes
		return formatting
	case atom.B, atom.Big, atom.Code, atom.Em, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return formatting | breakout
	case atom.Span, atom.Sub, atom.Sup, atom.Var, atom.Ruby, atom.Body, atom.Head:
		return breakout
	case atom.Br, atom.Hr:
		return void | block | breakout
	case atom.Img, atom.Embed:
		return void | breakout
	case atom.Area, atom.Input, atom.Keygen, atom.Wbr, atom.Param, atom.Source, atom.Track, atom.Frame:
		return void
	case atom.Base, atom.Basefont, atom.Bgsound, atom.Link:
		return void | metadata | unseen
	case atom.Meta:
		return void | metadata | unseen | breakout
	case atom.Script, atom.Style, atom.Title, atom.Noframes:
		return rawText | metadata | unseen
	case atom.Textarea, atom.Iframe, atom.Noembed:
		return rawText | unseen
	case atom.Xmp, atom.Plaintext:
		return special | rawText | block
	case atom.Template:
		return special | scopeEdge | metadata | anywhere
	case atom.Select:
		return special | scopeEdge | unseen
	case atom.Datalist:
		return unseen
	case atom.Applet, atom.Marquee, atom.Object:
		return special | scopeEdge
	case atom.Button, atom.Noscript:
		return special
	case atom.Table:
		return special | scopeEdge | block | breakout
	case atom.Caption, atom.Td, atom.Th:
		return special | scopeEdge | block | tablePart
	case atom.Colgroup, atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr:
		return special | block | tablePart
	case atom.Col:
		return void | tablePart
	}
	return 0
}

func (k *kind) is(t traits) bool { return k.traits&t != 0 }

// kindOf returns the page's kind for a lower-case tag name.
func (r *reader) kindOf(name string) *kind {
	// A page uses few names, so a small cache spares most look-ups in the map.
	recent := &r.recentKinds[(int(name[0])*31+int(name[len(name)-1])*7+len(name))%len(r.recentKinds)]
	if *recent == nil || (*recent).name != name {
		*recent = r.lookUpKind(name)
	}
	return *recent
}

func (r *reader) lookUpKind(name string) *kind {
	if k := r.page.kinds[name]; k != nil {
		return k
	}
	var a atom.Atom
	if len(name) <= len("annotation-xml") {
		a = atom.Lookup([]byte(name))
	}
	if a == 0 && len(r.page.kinds) >= tagNameLimit.most {
		r.giveUp(tagNameLimit.phrase)
		return &r.otherKind
	}
	if len(r.spareKinds) == 0 { // allocated in batches
		r.spareKinds = make([]kind, 32)
	}
	k := &r.spareKinds[0]
	r.spareKinds = r.spareKinds[1:]
	k.name, k.atom, k.traits = name, a, traitsOf(a)
	r.page.kinds[name] = k
	return k
}
