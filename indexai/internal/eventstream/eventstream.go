// Package eventstream reads server-sent events, as the HTML standard defines them.
package eventstream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// Data yields the data of each event as soon as the event is whole, so a stream
// that stays open holds nobody up. An error of r ends it, and is yielded last.
// The caller bounds r. Unlike a browser it keeps a last event that lacks its
// blank line, if the stream ends cleanly.
func Data(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		lines := lineReader{source: bufio.NewReader(r)}
		var data []byte
		for first := true; ; first = false {
			line, err := lines.next()
			if err != nil && !errors.Is(err, errEnd) {
				yield("", err)
				return
			}
			if first {
				line = bytes.TrimPrefix(line, []byte("\uFEFF"))
			}
			if field, value, _ := bytes.Cut(line, []byte(":")); string(field) == "data" {
				data = append(append(data, bytes.TrimPrefix(value, []byte(" "))...), '\n')
			}
			if (len(line) == 0 || err != nil) && len(data) > 0 {
				if !yield(string(data[:len(data)-1]), nil) {
					return
				}
				data = data[:0]
			}
			if err != nil {
				return
			}
		}
	}
}

var errEnd = errors.New("end of the stream")

// A lineReader ends lines at CR, LF or both, without waiting to see which.
type lineReader struct {
	source  *bufio.Reader
	line    []byte
	afterCR bool
}

func (l *lineReader) next() ([]byte, error) {
	for l.line = l.line[:0]; ; {
		c, err := l.source.ReadByte()
		if err == io.EOF { // not errors.Is: a broken connection may wrap EOF
			err = errEnd
		}
		afterCR := l.afterCR
		switch l.afterCR = c == '\r'; {
		case c == '\n' && afterCR:
		case err != nil, c == '\n', c == '\r':
			return l.line, err
		default:
			l.line = append(l.line, c)
		}
	}
}
