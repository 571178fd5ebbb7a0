// Package inflate undoes HTTP's content codings as leniently as browsers do.
package inflate

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
)

// GzipMagic starts every gzip stream.
const GzipMagic = "\x1f\x8b"

// A Gzip reads the members of a gzip stream and ignores whatever follows the
// last, such as the newline that a careless script prints. It may be reused.
type Gzip struct {
	member gzip.Reader
	packed *bufio.Reader
}

// Reset starts on the stream in packed.
func (g *Gzip) Reset(packed *bufio.Reader) error {
	g.packed = packed
	err := g.member.Reset(packed)
	g.member.Multistream(false)
	return err
}

func (g *Gzip) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if err != io.EOF { //nolint:errorlint // only a bare EOF is a clean end
			return n, err
		}
		if n > 0 {
			return n, nil // looking for the next member may block
		}
		magic, err := g.packed.Peek(len(GzipMagic))
		if err != nil {
			return 0, err
		}
		if string(magic) != GzipMagic {
			return 0, io.EOF
		}
		if err := g.Reset(g.packed); err != nil {
			return 0, err
		}
	}
}

// deflate reads the deflate coding, which servers send with the zlib wrapper
// that HTTP asks for, and without.
func deflate(packed *bufio.Reader) (io.Reader, error) {
	if magic, err := packed.Peek(2); err == nil && magic[0]&0x0f == 8 && (int(magic[0])<<8|int(magic[1]))%31 == 0 {
		return zlib.NewReader(packed)
	}
	return flate.NewReader(packed), nil
}
