package sitemap

import (
	"bytes"
	"slices"
)

// This file decides what the elements of well-formed XML mean.

// maxAttributes is how many of a tag's attributes are checked for repeats.
const maxAttributes = 16

// A document is the parser's place in the tree of elements.
type document struct {
	declared      bool // there was an XML declaration
	encodingKnown bool

	depth int
	names []byte               // of the open elements, end to end
	ends  [maxDepth + 1]uint16 // of each in names; ends[0] is 0

	entryDepth int    // of the entry being read, or 0
	field      *value // where the text at hand goes, if anywhere
	prefix     []byte // that the root binds to the sitemap namespace

	// The tag being read.
	attributes [maxAttributes]uint64 // hashes of their names
	count      int
	role       role   // of the attribute being read
	binding    []byte // the prefix that it declares
	isLink     bool   // it is the link of an Atom entry
	isOther    bool   // that link is not to the entry's page
	scratch    value

	smallNames [64]byte
}

type role uint8

const (
	ignored role = iota
	relation
	namespace
	defaultNamespace
)

func (d *document) init() {
	d.names = d.smallNames[:0]
}

func (d *document) innermost() []byte {
	return d.nameAt(d.depth)
}

func (d *document) nameAt(depth int) []byte {
	return d.names[d.ends[depth-1]:d.ends[depth]]
}

func splitName(name []byte) (prefix, local []byte) {
	if i := slices.Index(name, ':'); i >= 0 {
		return name[:i], name[i+1:]
	}
	return nil, name
}

// open starts an element, before its attributes are read.
func (p *parser) open(name []byte) error {
	if p.depth == maxDepth {
		return p.stop("elements nested more than %d deep", maxDepth)
	}
	p.names = append(p.names[:p.ends[p.depth]], name...)
	p.depth++
	p.ends[p.depth] = uint16(len(p.names))
	p.count, p.field = 0, nil

	prefix, local := splitName(name)
	switch {
	case p.depth == 1:
		return p.openRoot(local)
	case p.entryDepth == 0:
		if p.isEntry(local) {
			p.entryDepth = p.depth
		}
	case p.depth == p.entryDepth+1 && p.isOwn(prefix):
		p.openField(local)
	}
	return nil
}

func (p *parser) openRoot(local []byte) error {
	if p.sum.Kind != Unknown {
		return p.malformed("<%s> is a second root element", show(p.innermost()))
	}
	switch string(local) {
	case "urlset":
		p.sum.Kind = URLSet
	case "sitemapindex":
		p.sum.Kind = Index
	case "rss":
		p.sum.Kind = RSS
	case "feed":
		p.sum.Kind = Atom
	default:
		return errStop
	}
	return nil
}

func (p *parser) isEntry(local []byte) bool {
	switch p.sum.Kind {
	case RSS:
		return p.depth <= 3 && string(local) == "item"
	case Atom:
		return p.depth == 2 && string(local) == "entry"
	}
	return p.depth == 2 && (string(local) == "url" || string(local) == "sitemap")
}

// isOwn tells an entry's own fields from those of an extension, such as image:loc.
func (p *parser) isOwn(prefix []byte) bool {
	if len(prefix) == 0 || bytes.Equal(prefix, p.prefix) {
		return true
	}
	entry, _ := splitName(p.nameAt(p.entryDepth))
	return bytes.Equal(prefix, entry)
}

func (p *parser) openField(local []byte) {
	loc, mod := "loc", "lastmod"
	switch p.sum.Kind {
	case RSS:
		loc, mod = "link", "pubDate"
	case Atom:
		loc, mod = "link", "updated"
	}
	// Of a repeated field the first counts.
	switch {
	case string(local) == loc && len(p.loc.text) == 0:
		p.loc.line = p.line()
		if p.isLink = p.sum.Kind == Atom; !p.isLink {
			p.field = &p.loc
		}
	case string(local) == mod && len(p.mod.text) == 0:
		p.mod.line, p.field = p.line(), &p.mod
	}
}

// repeats reports whether the tag being read already has that attribute.
func (d *document) repeats(name []byte) bool {
	hash := uint64(14695981039346656037) // FNV-1a
	for _, c := range name {
		hash = (hash ^ uint64(c)) * 1099511628211
	}
	if slices.Contains(d.attributes[:d.count], hash) {
		return true
	}
	if d.count < maxAttributes {
		d.attributes[d.count] = hash
		d.count++
	}
	return false
}

// wanted returns where an attribute's value should go, if it matters.
func (p *parser) wanted(name []byte) *value {
	p.role = ignored
	switch {
	case p.isLink && string(name) == "href":
		return &p.loc
	case p.isLink && string(name) == "rel":
		p.role = relation
	case p.field != nil && string(name) == "xmlns":
		p.role = defaultNamespace
	case p.depth == 1 && bytes.HasPrefix(name, []byte("xmlns:")):
		p.role, p.binding = namespace, append(p.binding[:0], name[len("xmlns:"):]...)
	default:
		return nil
	}
	p.scratch.reset()
	return &p.scratch
}

// assigned follows the value of each attribute.
func (d *document) assigned() {
	switch text := d.scratch.text; {
	case d.role == relation:
		d.isOther = string(text) != "alternate"
	case d.role == defaultNamespace && bytes.Contains(text, []byte("/schemas/sitemap-")):
		d.field = nil // of an image, video or news item
	case d.role == namespace && bytes.HasSuffix(text, []byte("/schemas/sitemap/0.9")):
		d.prefix = append(d.prefix[:0], d.binding...)
	}
}

// opened follows the last attribute of a tag.
func (p *parser) opened() {
	if p.isOther {
		p.loc.reset()
	}
	p.isLink, p.isOther = false, false
}

// close ends the innermost element.
func (p *parser) close() error {
	p.depth--
	p.field = nil
	if p.depth >= p.entryDepth {
		return nil
	}
	p.entryDepth = 0
	return p.emit()
}
