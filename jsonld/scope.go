package jsonld

import (
	"net/url"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/weburl"
)

// A scope is what the @context entries around an object define.
type scope struct {
	outer     *scope
	terms     map[string]string // prefixes and aliases, each with its IRI or keyword
	schemaOrg bool              // schema.org's own context is in force
	base      *base
}

// enter returns the scope that the @context at token at makes of outer.
func (b *builder) enter(outer *scope, at int32) *scope {
	inner := &scope{outer: outer, schemaOrg: outer.schemaOrg, base: outer.base}
	b.define(inner, at)
	return inner
}

func (b *builder) define(s *scope, at int32) {
	switch b.tokens[at].kind {
	case jsonview.Null:
		*s = scope{base: s.base}
	case jsonview.Array:
		for item := b.first(at); item != none; item = b.next(item) {
			b.define(s, item)
		}
	case jsonview.Object:
		for member := b.first(at); member != none; member = b.next(member) {
			b.defineTerm(s, member)
		}
	default:
		if _, ok := cutSchemaOrg(b.text(at)); ok {
			s.schemaOrg = true
		}
	}
}

func (b *builder) defineTerm(s *scope, at int32) {
	term, meaning := b.tokens[at].key, b.text(at)
	if b.tokens[at].kind == jsonview.Object {
		for member := b.first(at); member != none; member = b.next(member) {
			if b.tokens[member].key == "@id" {
				meaning = b.text(member)
			}
		}
	}
	switch {
	case meaning == "" || len(meaning) > maxName:
	case term == "@base":
		s.base = &base{text: s.base.resolve(meaning)}
	case !strings.HasPrefix(term, "@"):
		if s.terms == nil {
			s.terms = map[string]string{}
		}
		s.terms[term] = meaning
	}
}

func (s *scope) lookup(term string) (string, bool) {
	for ; s != nil && len(term) <= maxName; s = s.outer {
		if meaning, ok := s.terms[term]; ok {
			return meaning, true
		}
	}
	return "", false
}

// name returns the keyword or bare schema.org name that a key or type stands
// for. A name from another vocabulary stays as it is written.
func (s *scope) name(written string) string {
	if written == "" || written[0] == '@' {
		return written
	}
	iri, defined := s.lookup(written)
	if !defined {
		iri = written
	} else if iri[0] == '@' {
		return iri
	}
	if strings.IndexByte(iri, ':') < 0 && strings.IndexByte(iri, '/') < 0 {
		return iri
	}
	if prefix, local, ok := strings.Cut(iri, ":"); ok && !strings.HasPrefix(local, "//") {
		if vocabulary, ok := s.lookup(prefix); ok {
			if rest, ok := cutSchemaOrg(vocabulary); ok && rest == "" {
				return local
			}
			return written
		}
	}
	if name := bare(iri); name != iri {
		return name
	}
	return written
}

// One name or address can stand behind any number of values, so what is looked
// up, parsed or copied for each value is bounded.
const (
	maxName = 256
	maxIRI  = 2048
)

// A base resolves relative ids. Most are fragments, which need no parsing.
type base struct {
	text   string
	parsed weburl.Base // zero until it is needed
}

func (b *base) resolve(id string) string {
	if b.text == "" || len(b.text) > maxIRI || len(id) > maxIRI || isAbsolute(id) {
		return id
	}
	path, _, _ := strings.Cut(id, "#")
	fragment := id[len(path):]
	if path == "" {
		document, _, _ := strings.Cut(b.text, "#")
		return document + fragment
	}
	if b.parsed == (weburl.Base{}) {
		b.parsed = weburl.NewBase(b.text)
	}
	address, err := b.parsed.Text(path)
	if err != nil {
		return id
	}
	// Resolving escapes letters that the same id, written in full, would keep.
	if !strings.Contains(path, "%") && !strings.Contains(b.text, "%") {
		if plain, err := url.PathUnescape(address); err == nil {
			address = plain
		}
	}
	return address + fragment
}

// isAbsolute reports whether id has a scheme, or names a blank node.
func isAbsolute(id string) bool {
	i := strings.IndexAny(id, ":/?#")
	return i > 0 && id[i] == ':'
}
