package sitemap

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
)

// This file checks that XML is well formed. encoding/xml would hold each token
// whole, however large, and allocate for every one.

func (p *parser) readXML() error {
	for {
		var err error
		if p.depth > 0 {
			err = p.characters()
		} else if p.skipSpace(); p.peek() == eof {
			return nil
		} else if p.peek() != '<' {
			err = p.malformed("there is text outside the root element")
		}
		if err == nil {
			err = p.tag()
		}
		if err == nil {
			continue
		}
		// Broken markup that never claimed to be XML is some other kind of file.
		if _, broken := errors.AsType[*SyntaxError](err); broken && p.sum.Kind == Unknown && !p.declared {
			return nil
		}
		return err
	}
}

func (p *parser) malformed(format string, args ...any) error {
	return &SyntaxError{Line: p.line(), Msg: fmt.Sprintf(format, args...)}
}

// unexpected reports the byte at hand, which has no place where it is.
func (p *parser) unexpected(where string) error {
	switch c := p.peek(); {
	case c == eof:
		return p.malformed("the file ends %s", where)
	case classes[c]&control != 0:
		return p.malformed("XML does not allow the control character U+%04X %s", c, where)
	case c >= utf8.RuneSelf:
		return p.malformed("unexpected character %s", where)
	default:
		return p.malformed("unexpected %q %s", rune(c), where)
	}
}

// show makes a name from the file fit for a message.
func show(name []byte) string {
	return safetext.Terminal(safetext.Excerpt(string(name), 40))
}

// characters reads an element's text up to the next "<".
func (p *parser) characters() error {
	for {
		switch p.scan(markup|bracket|control, p.field) {
		case '<':
			return nil
		case '&':
			if err := p.reference(p.field); err != nil {
				return err
			}
		case '[', ']':
			if p.has("]]>") {
				return p.malformed(`"]]>" closes no CDATA section`)
			}
			p.keepByte(p.field)
		default:
			return p.unexpected("inside <" + show(p.innermost()) + ">")
		}
	}
}

func (p *parser) keepByte(keep *value) {
	keep.add(p.buf[p.pos : p.pos+1])
	p.pos++
}

// reference reads an "&" and what it stands for.
func (p *parser) reference(keep *value) error {
	p.pos++
	numeric := p.take("#")
	word := p.word()
	if len(word) == 0 || p.pos == len(p.buf) || p.buf[p.pos] != ';' {
		return p.malformed(`a bare "&" must be written "&amp;"`)
	}
	p.pos++
	var r rune
	if numeric {
		if r = characterNumber(word); r == 0 {
			return p.malformed("&#%s; is not a character that XML allows", show(word))
		}
	} else if r = predefinedEntity(word); r == 0 {
		return p.malformed("&%s; is not one of XML's own five entities", show(word))
	}
	var encoded [utf8.UTFMax]byte
	keep.add(utf8.AppendRune(encoded[:0], r))
	return nil
}

func predefinedEntity(name []byte) rune {
	switch string(name) {
	case "amp":
		return '&'
	case "lt":
		return '<'
	case "gt":
		return '>'
	case "quot":
		return '"'
	case "apos":
		return '\''
	}
	return 0
}

func characterNumber(digits []byte) rune {
	base := 10
	if digits[0] == 'x' {
		base, digits = 16, digits[1:]
	}
	n, err := strconv.ParseUint(string(digits), base, 21)
	r := rune(n)
	if err != nil || !utf8.ValidRune(r) || r < ' ' && classes[r]&control != 0 || r == 0xFFFE || r == 0xFFFF {
		return 0
	}
	return r
}

// tag reads whatever the "<" at hand opens.
func (p *parser) tag() error {
	p.pos++
	switch p.peek() {
	case '/':
		p.pos++
		return p.endTag()
	case '?':
		p.pos++
		return p.instruction()
	case '!':
		p.pos++
		return p.declaration()
	}
	return p.startTag()
}

func (p *parser) name(where string) ([]byte, error) {
	if c := p.peek(); c == eof || classes[c]&nameStart == 0 {
		return nil, p.unexpected(where)
	}
	name := p.word()
	if len(name) > maxName {
		return nil, p.stop("a name longer than %d bytes", maxName)
	}
	return name, nil
}

func (p *parser) startTag() error {
	name, err := p.name(`after "<"`)
	if err != nil {
		return err
	}
	if p.pos == len(p.buf) { // the name may be cut short
		return p.unexpected("in a tag")
	}
	if err := p.open(name); err != nil {
		return err
	}
	for {
		spaced := p.skipSpace()
		switch {
		case p.take(">"):
			p.opened()
			return nil
		case p.take("/>"):
			p.opened()
			return p.close()
		case !spaced:
			return p.unexpected("in the tag <" + show(p.innermost()) + ">")
		}
		if err := p.attribute(); err != nil {
			return err
		}
	}
}

func (p *parser) attribute() error {
	name, err := p.name("where an attribute should start")
	if err != nil {
		return err
	}
	if p.repeats(name) {
		return p.malformed("the tag <%s> has the attribute %s twice", show(p.innermost()), show(name))
	}
	keep := p.wanted(name)
	p.skipSpace()
	assigned := p.take("=")
	p.skipSpace()
	delimiter := p.peek()
	if !assigned || delimiter != '"' && delimiter != '\'' {
		return p.malformed("an attribute of <%s> has no value in quotes", show(p.innermost()))
	}
	for p.pos++; ; {
		switch p.scan(markup|quote|control, keep) {
		case delimiter:
			p.pos++
			p.assigned()
			return nil
		case '"', '\'':
			p.keepByte(keep)
		case '&':
			if err := p.reference(keep); err != nil {
				return err
			}
		default:
			return p.unexpected("in an attribute of <" + show(p.innermost()) + ">")
		}
	}
}

func (p *parser) endTag() error {
	name, err := p.name(`after "</"`)
	switch {
	case err != nil:
		return err
	case p.depth == 0:
		return p.malformed("</%s> closes nothing", show(name))
	case p.pos < len(p.buf) && !bytes.Equal(name, p.innermost()):
		return p.malformed("<%s> is closed by </%s>", show(p.innermost()), show(name))
	}
	if p.skipSpace(); !p.take(">") {
		return p.unexpected("in an end tag")
	}
	return p.close()
}

// instruction reads the rest of "<?…?>". An XML declaration may follow comments
// and white space, as it does in many real files.
func (p *parser) instruction() error {
	target, err := p.name(`after "<?"`)
	if err != nil {
		return err
	}
	if string(target) != "xml" {
		return p.skipTo("?>", question, nil, "in a processing instruction")
	}
	if p.sum.Kind != Unknown {
		return p.malformed("an XML declaration comes after the root element has begun")
	}
	p.declared = true
	p.scratch.reset()
	if err := p.skipTo("?>", question, &p.scratch, "in the XML declaration"); err != nil {
		return err
	}
	if !p.encodingKnown {
		p.encodingKnown = true
		p.useDeclaredEncoding(p.scratch.text)
	}
	return nil
}

// declaration reads the rest of a comment, CDATA section or document type.
func (p *parser) declaration() error {
	switch {
	case p.take("--"):
		return p.comment()
	case p.depth > 0 && p.take("[CDATA["):
		return p.skipTo("]]>", bracket, p.field, "in a CDATA section")
	case p.sum.Kind == Unknown && (p.take("DOCTYPE") || p.take("doctype")):
		return p.doctype()
	}
	return p.unexpected(`after "<!"`)
}

func (p *parser) comment() error {
	if err := p.skipTo("--", hyphen, nil, "in a comment"); err != nil {
		return err
	}
	if !p.take(">") {
		return p.malformed(`XML does not allow "--" inside a comment`)
	}
	return nil
}

// doctype steps over a document type, and whatever it declares.
func (p *parser) doctype() error {
	const where = "in the document type"
	if p.skipSpace(); bytes.EqualFold(p.word(), []byte("html")) {
		return errStop
	}
	for open := 1; open > 0; {
		var err error
		switch c := p.scan(markup|quote|closer|control, nil); {
		case c == eof, classes[c]&control != 0:
			err = p.unexpected(where)
		case p.take("<!--"):
			err = p.comment()
		case p.take(`"`):
			err = p.skipTo(`"`, quote, nil, where)
		case p.take("'"):
			err = p.skipTo("'", quote, nil, where)
		case p.take("<"):
			open++
		case p.take(">"):
			open--
		default:
			p.pos++
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// skipTo steps past end, whose first byte is of the class first.
func (p *parser) skipTo(end string, first class, keep *value, where string) error {
	for {
		if c := p.scan(first|control, keep); c == eof || classes[c]&control != 0 {
			return p.unexpected(where)
		}
		if p.take(end) {
			return nil
		}
		p.keepByte(keep)
	}
}
