package page

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// Text is a piece of text and the line of the element that holds it.
type Text struct {
	Value string
	Line  int
}

// An Edge is a place in [Page.Text] where an inline element opens or closes.
// It tells 29<sup>99</sup> from 2999.
type Edge struct {
	Offset      int  // in bytes
	Superscript bool // a <sup> opens here
}

// A Meta is a <meta> element.
type Meta struct {
	Name, Property, HTTPEquiv string // trimmed, in lower case
	Content                   string
	Line                      int
}

// A Relation is a <link> element.
type Relation struct {
	Rel      string // trimmed, in lower case
	Href     string // as written; see [Page.Resolve]
	Type     string // in lower case, without parameters
	HrefLang string // trimmed
	Line     int
}

// Has reports whether rel is one of the words of Rel, in any case.
func (r Relation) Has(rel string) bool {
	for word := range strings.FieldsSeq(r.Rel) {
		if strings.EqualFold(word, rel) {
			return true
		}
	}
	return false
}

// A Link is an <a> element with an href.
type Link struct {
	Href string // as written; see [Page.Resolve]
	Text string // with aria-label, image alt and hidden text; collapsed, and cut at 1 KiB
	Line int
}

// A Heading is one of the elements <h1> to <h6>.
type Heading struct {
	Level   int    // 1 to 6
	Text    string // with image alt and without a permalink's sign; collapsed, and cut at 1 KiB
	ID      string
	Anchor  string // ID, or else the id of a <section> whose text starts with it
	Visible bool   // by the rules of [Page.Text]
	Line    int
	Offset  int // where it starts in [Page.Text], or would if it showed
}

// A Script is a <script> element.
type Script struct {
	Type string // in lower case, without parameters; "" if not given
	Src  string // as written
	Body string // as written
	Line int    // where Body starts
	// ParkedSrc is an address that an optimiser or a consent tool keeps in data-src
	// or the like, to load it later.
	ParkedSrc string
}

// A Frame is an <iframe> or <frame> element.
type Frame struct {
	Src  string // as written
	Line int
}

// A Time is a <time> element.
type Time struct {
	DateTime string // its datetime attribute, trimmed; "" if it has none
	Line     int
}

// A Form is a <form> element with the controls that belong to it, by nesting
// or through their form attribute.
type Form struct {
	Line      int
	HasSubmit bool // it has a submit button, hidden or not
	// Submit is what its first submit button says: its visible text, or else its
	// value, aria-label, alt or title.
	Submit string

	tag    string
	fields []Field
}

// Attr returns an attribute of the form's tag, and whether it is there.
func (f Form) Attr(name string) (string, bool) { return attrOf(f.tag, name) }

// Fields yields the form's fields.
func (f Form) Fields() iter.Seq[Field] { return slices.Values(f.fields) }

// A Field is a control that takes a value: a <select>, a <textarea>, or an
// <input> that is not a button or of type hidden.
type Field struct {
	Tag      string // "input", "select" or "textarea"
	Type     string // of an input, in lower case; "text" if not given
	Name, ID string
	// Visible reports that no attribute or inline style hides the field or an element
	// around it. Nor is it a honeypot: moved off the screen, shrunk, clipped or faded
	// away, or out of both the tab order and the accessibility tree.
	Visible bool
	// Labelled reports that a <label> wraps the field or points at it, or that it
	// has an aria-label, or an aria-labelledby that names an id on the page.
	Labelled bool
	// DuplicateID reports that an earlier element has the same ID, on a page with
	// labels that go by id. One that names this ID points at that element.
	DuplicateID bool
	Line        int

	tag string
}

// Attr returns an attribute of the field's tag, and whether it is there.
func (f Field) Attr(name string) (string, bool) { return attrOf(f.tag, name) }

// attrOf reads a start tag again, which is cheaper than keeping the attributes
// of every tag.
func attrOf(tag, name string) (string, bool) {
	s := htmlscan.New(context.Background(), tag)
	s.Next()
	return s.Lookup(htmlscan.Lower(name))
}

// Pages have these by the hundred thousand, so they are stored compactly.
type (
	link struct {
		href string
		text span
		line int32
	}
	heading struct {
		section string // the id of one that it opens
		id      string
		text    span
		line    int32
		offset  int32
		level   uint8
		visible bool
	}
	edge     uint32 // twice the offset, plus one for a superscript
	lineMark struct{ offset, line int32 }
)
