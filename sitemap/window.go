package sitemap

import (
	"bytes"
	"io"
)

// maxWindow is the most input held at once. The window starts small and grows
// only for a file that fills it.
const maxWindow = 64 << 10

// eof is what peek gives when no input is left.
const eof = -1

// A window is the part of the input at hand. A slice of buf is good only until
// the next call that may read.
type window struct {
	r          io.Reader
	buf        []byte
	pos        int
	err        error // what r last returned
	starved    bool  // input was wanted after r had ended
	transcoded bool

	lines   int // line ends before buf[counted]
	counted int
	afterCR bool

	small [1024]byte
}

func (w *window) init(r io.Reader) {
	w.r, w.buf = r, w.small[:0]
}

// more reads on, keeping the bytes from pos, and reports whether any came.
func (w *window) more() bool {
	for w.err == nil {
		w.line()
		room := w.buf[:0]
		if len(w.buf) == cap(w.buf) && cap(w.buf) < maxWindow {
			room = make([]byte, 0, 4*cap(w.buf))
		}
		w.buf, w.pos, w.counted = append(room, w.buf[w.pos:]...), 0, 0
		var n int
		n, w.err = w.r.Read(w.buf[len(w.buf):cap(w.buf)])
		if w.buf = w.buf[:len(w.buf)+n]; n > 0 {
			return true
		}
	}
	w.starved = true
	return false
}

// detach empties the window, and returns a reader of all that was still to come.
func (w *window) detach() io.Reader {
	w.line()
	next := w.r
	if w.err != nil {
		next = ended{w.err}
	}
	rest := io.MultiReader(bytes.NewReader(bytes.Clone(w.buf[w.pos:])), next)
	w.buf, w.pos, w.counted, w.err, w.starved = w.buf[:0], 0, 0, nil, false
	return rest
}

// ended is a reader that has given its last byte.
type ended struct{ err error }

func (e ended) Read([]byte) (int, error) { return 0, e.err }

// line returns the number of the line at pos. Lines end in LF, CR or CRLF.
func (w *window) line() int {
	if text := w.buf[w.counted:w.pos]; len(text) > 0 {
		w.lines += bytes.Count(text, []byte("\n"))
		if w.afterCR && text[0] == '\n' {
			w.lines--
		}
		if bytes.IndexByte(text, '\r') >= 0 {
			w.lines += bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
		}
		w.counted, w.afterCR = w.pos, text[len(text)-1] == '\r'
	}
	return w.lines + 1
}

// need reports whether n bytes could be brought to hand.
func (w *window) need(n int) bool {
	for len(w.buf)-w.pos < n {
		if !w.more() {
			return false
		}
	}
	return true
}

func (w *window) peek() int {
	if w.pos < len(w.buf) || w.more() {
		return int(w.buf[w.pos])
	}
	return eof
}

// has reports whether s comes next. It reads no further than it must.
func (w *window) has(s string) bool {
	for i := range len(s) {
		if w.pos+i == len(w.buf) && !w.more() || w.buf[w.pos+i] != s[i] {
			return false
		}
	}
	return true
}

// take steps over s if it comes next.
func (w *window) take(s string) bool {
	if !w.has(s) {
		return false
	}
	w.pos += len(s)
	return true
}

// skipSpace reports whether there was any white space to skip.
func (w *window) skipSpace() (skipped bool) {
	for w.pos < len(w.buf) || w.more() {
		if classes[w.buf[w.pos]]&space == 0 {
			break
		}
		w.pos++
		skipped = true
	}
	return skipped
}

// scan steps to the next byte of a class in stops and returns it, or eof. What
// it steps over is added to keep, which may be nil.
func (w *window) scan(stops class, keep *value) int {
	for w.pos < len(w.buf) || w.more() {
		text := w.buf[w.pos:]
		for i, c := range text {
			if classes[c]&stops != 0 {
				keep.add(text[:i])
				w.pos += i
				return int(c)
			}
		}
		keep.add(text)
		w.pos = len(w.buf)
	}
	return eof
}

// word reads the bytes of a name, but no more than one past maxName.
func (w *window) word() []byte {
	n := 0
	for n <= maxName && (w.pos+n < len(w.buf) || w.more()) && classes[w.buf[w.pos+n]]&nameByte != 0 {
		n++
	}
	w.pos += n
	return w.buf[w.pos-n : w.pos]
}

// A class is a set of the parts that a byte can play in XML.
type class uint16

const (
	space class = 1 << iota
	lineEnd
	control // forbidden everywhere
	nameStart
	nameByte
	markup // < and &
	quote
	bracket
	hyphen
	question
	closer
)

var classes = func() (table [256]class) {
	for c := range table {
		switch {
		case c == '\n', c == '\r':
			table[c] = space | lineEnd
		case c == ' ', c == '\t':
			table[c] = space
		case c < ' ':
			table[c] = control
		case 'a' <= c|0x20 && c|0x20 <= 'z', c == '_', c == ':', c >= 0x80:
			table[c] = nameStart | nameByte
		case '0' <= c && c <= '9', c == '.':
			table[c] = nameByte
		}
	}
	table['<'], table['&'] = markup, markup
	table['"'], table['\''] = quote, quote
	table['['], table[']'] = bracket, bracket
	table['-'], table['?'], table['>'] = hyphen|nameByte, question, closer
	return table
}()
