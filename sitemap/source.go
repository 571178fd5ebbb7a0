package sitemap

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

const gzipMagic = "\x1f\x8b"

var errTooLarge = errors.New("sitemap: too large")

// A source watches every layer of the input, so that a fault keeps its cause
// however the layers above it report it.
type source struct {
	ctx   context.Context
	limit int64
	raw   layer
	cause error // the caller's reader's or context's error, or errTooLarge
}

// A layer is the input, or what one round of gzip makes of it.
type layer struct {
	*source
	r        io.Reader
	left     int64
	unpacked bool
}

func (s *source) first(r io.Reader) io.Reader {
	s.raw = layer{source: s, r: r, left: s.limit}
	return &s.raw
}

func (l *layer) Read(buf []byte) (int, error) {
	if l.left < 0 {
		return 0, errTooLarge
	}
	if int64(len(buf)) > l.left {
		buf = buf[:l.left+1] // one byte more tells a file at the limit from one past it
	}
	for range 100 {
		if err := l.ctx.Err(); err != nil {
			return 0, l.fail(err)
		}
		n, err := l.r.Read(buf)
		switch l.left -= int64(n); {
		case l.left < 0:
			return n - 1, l.fail(errTooLarge)
		case err != nil && err != io.EOF && !l.unpacked:
			return n, l.fail(err)
		case err != nil, n > 0:
			return n, err
		}
	}
	return 0, l.fail(io.ErrNoProgress)
}

func (s *source) fail(err error) error {
	if s.cause == nil {
		s.cause = err
	}
	return err
}

// members unpacks gzip members one after another. Unlike gzip.Reader it ignores
// the line end or padding that servers leave after the last.
type members struct {
	in     *bufio.Reader
	reader gzip.Reader
	inside bool
}

func (m *members) Read(buf []byte) (int, error) {
	for {
		if !m.inside {
			if next, err := m.in.Peek(len(gzipMagic)); string(next) != gzipMagic {
				return 0, cmp.Or(err, io.EOF)
			}
			if err := m.reader.Reset(m.in); err != nil {
				return 0, err
			}
			m.reader.Multistream(false)
			m.inside = true
		}
		n, err := m.reader.Read(buf)
		if errors.Is(err, io.EOF) {
			m.inside, err = false, nil
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
}

// streamError returns what to report in place of err, once the parser has asked
// for bytes that did not come.
func (p *parser) streamError(err error) error {
	switch cause := p.source.cause; {
	case p.err == io.EOF: //nolint:errorlint // only io.EOF itself is a clean end
		return err
	case errors.Is(cause, errTooLarge):
		return p.stop("more than %d bytes", p.source.limit)
	case cause != nil:
		return cause
	}
	return p.malformed("the gzip data is damaged or cut short")
}

// unwrap puts a reader for each layer of gzip, and for UTF-16, before the window.
func (p *parser) unwrap() error {
	for layers := 0; p.has(gzipMagic); layers++ {
		if layers == maxGzipLayers {
			return p.stop("more than %d layers of gzip", maxGzipLayers)
		}
		packed := &members{in: bufio.NewReader(p.detach())}
		p.r = &layer{source: &p.source, r: packed, left: p.source.limit, unpacked: true}
	}
	// XML tells its encoding by a byte-order mark or by its first character (XML 1.0, appendix F).
	switch {
	case p.has("\xff\xfe"), p.has("<\x00"):
		p.transcode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))
	case p.has("\xfe\xff"), p.has("\x00<"):
		p.transcode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM))
	}
	return nil
}

// transcode decodes the rest of the input from enc.
func (p *parser) transcode(enc encoding.Encoding) {
	p.r, p.transcoded = enc.NewDecoder().Reader(p.detach()), true
}

// useDeclaredEncoding obeys the text of an XML declaration. Since that was
// readable, one that names UTF-16 is either obeyed already or wrong.
func (p *parser) useDeclaredEncoding(declaration []byte) {
	_, rest, _ := bytes.Cut(declaration, []byte("encoding"))
	rest = bytes.TrimLeft(rest, "=\"' \t\r\n")
	label := rest[:max(bytes.IndexAny(rest, `"'`), 0)]
	if p.transcoded || len(label) == 0 || bytes.EqualFold(label, []byte("utf-8")) {
		return
	}
	enc, err := htmlindex.Get(string(label))
	if err != nil || enc == encoding.Replacement {
		return
	}
	if name, _ := htmlindex.Name(enc); !strings.HasPrefix(name, "utf-") {
		p.transcode(enc)
	}
}
