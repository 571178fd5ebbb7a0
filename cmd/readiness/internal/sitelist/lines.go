package sitelist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/readiness/readiness/internal/text/textfile"
)

const maxLineBytes = 256 << 10

type line struct {
	number  int
	text    string
	legacy  bool // it was not UTF-8
	tooLong bool // and text is only its start
}

// A lines is a stream of lines that can be read ahead.
type lines struct {
	in      *bufio.Reader // nil once it has ended
	err     error         // why, unless at the end
	ahead   []line
	count   int
	afterCR bool
	buffer  []byte
}

func openLines(r io.Reader) (*lines, error) {
	in := bufio.NewReader(r)
	head, err := in.Peek(4)
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		if r, err = gzip.NewReader(in); err == nil {
			in = bufio.NewReader(r)
			head, err = in.Peek(4)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch string(head) {
	case "PK\x03\x04", "\xd0\xcf\x11\xe0":
		return nil, errors.New("this is a workbook or an archive, not text; save or unpack the list as CSV")
	case "%PDF", `{\rt`:
		return nil, errors.New("this is a formatted document; save the list as plain text")
	case "\xff\xfe\x00\x00", "\x00\x00\xfe\xff":
		return nil, errors.New("this is UTF-32; save the list as UTF-8")
	}
	if textfile.IsUTF16(string(head)) {
		in = bufio.NewReader(textfile.NewReader(in))
		_, _ = in.Peek(1) // an error comes again with the first line
	} else if bytes.Contains(head, []byte{0}) {
		return nil, errors.New("this is binary, or UTF-16 without a byte-order mark; save the list as UTF-8")
	}
	return &lines{in: in}, nil
}

// peek returns the line that is i lines ahead.
func (l *lines) peek(i int) (line, bool) {
	for len(l.ahead) <= i && l.in != nil {
		l.fill()
	}
	if i >= len(l.ahead) {
		return line{}, false
	}
	return l.ahead[i], true
}

func (l *lines) skip(n int) {
	clear(l.ahead[:n])
	l.ahead = l.ahead[n:]
}

// fill reads a line that ends in LF, CRLF or CR, without waiting for what follows.
func (l *lines) fill() {
	l.buffer = l.buffer[:0]
	for {
		b, err := l.in.ReadByte()
		if err != nil {
			l.in = nil
			if !errors.Is(err, io.EOF) {
				// Half a URL may be another site's.
				l.err = fmt.Errorf("line %d: %w", l.count+1, err)
			} else if len(l.buffer) > 0 {
				l.keep()
			}
			return
		}
		secondHalf := l.afterCR && b == '\n'
		l.afterCR = b == '\r'
		switch {
		case secondHalf:
		case b == '\n' || b == '\r':
			l.keep()
			return
		case len(l.buffer) <= maxLineBytes:
			l.buffer = append(l.buffer, b)
		}
	}
}

func (l *lines) keep() {
	l.count++
	// Lists that were joined have a byte-order mark in the middle.
	next := line{number: l.count, text: strings.TrimPrefix(string(l.buffer), "\uFEFF"), tooLong: len(l.buffer) > maxLineBytes}
	if next.tooLong {
		next.text = strings.Clone(next.text[:maxExcerpt])
	}
	if next.legacy = !utf8.ValidString(next.text); next.legacy {
		next.text, _ = charmap.Windows1252.NewDecoder().String(next.text) // as Excel saves CSV; every byte has a meaning
	}
	l.ahead = append(l.ahead, next)
}
