package sitemap

import (
	"bytes"
	"io"
)

// readText reads one URL a line. The first line decides whether the file is
// such a list; later lines that are no URL are skipped.
func (p *parser) readText() error {
	if !p.need(len("http://a")) || !hasWebScheme(p.buf[p.pos:]) {
		return nil
	}
	for p.peek() != eof {
		p.loc.line = p.line()
		if p.scan(lineEnd, &p.loc) == eof && p.err != io.EOF { //nolint:errorlint // only io.EOF itself is a clean end
			return nil // the line is cut short
		}
		if loc := bytes.TrimSpace(p.loc.text); hasWebScheme(loc) && !bytes.ContainsAny(loc, " \t<>\x00") {
			p.sum.Kind = Text
			if err := p.emit(); err != nil {
				return err
			}
		} else if p.sum.Kind == Unknown {
			return nil
		}
		p.loc.reset()
		p.skipSpace()
	}
	return nil
}

func hasWebScheme(text []byte) bool {
	scheme, _, ok := bytes.Cut(text[:min(len(text), len("https://"))], []byte("://"))
	return ok && (bytes.EqualFold(scheme, []byte("http")) || bytes.EqualFold(scheme, []byte("https")))
}
