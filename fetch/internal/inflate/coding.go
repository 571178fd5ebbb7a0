package inflate

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	// zstdWindow is the most that RFC 9659 lets a server use, and that browsers accept.
	zstdWindow = 8 << 20
)

// brotliStreams keep their windows, which a site could otherwise have us allocate
// afresh for each of its replies.
var brotliStreams = sync.Pool{New: func() any { return new(brotli.Reader) }}

// Codings returns the codings that the lines of a Content-Encoding header name, in
// the order in which they were applied.
func Codings(lines []string) (codings []string) {
	for _, line := range lines {
		codings = append(codings, strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return codings
}

// Open returns a reader that undoes a coding other than gzip, or packed itself for
// one that is not known, as browsers do.
func Open(coding string, packed *bufio.Reader) (io.Reader, error) {
	switch coding {
	case "deflate":
		return deflate(packed)
	case "br":
		stream, _ := brotliStreams.Get().(*brotli.Reader)
		return brotliReader{stream}, stream.Reset(packed)
	case "zstd":
		// Clients and recordings may unpack a body and leave the header.
		if magic, _ := packed.Peek(len(zstdMagic)); string(magic) == zstdMagic || len(magic) == len(zstdMagic) && string(magic[1:]) == "\x2a\x4d\x18" {
			// With one goroutine, the caller's, there is nothing to close.
			return zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(zstdWindow))
		}
	}
	return packed, nil
}

// Recycle takes back a reader that Open returned, once it is no longer read.
func Recycle(r io.Reader) {
	if b, ok := r.(brotliReader); ok {
		_ = b.stream.Reset(nil) // lets go of the body
		brotliStreams.Put(b.stream)
	}
}

// IsWide reports whether undoing a coding can take more than 1 MiB of memory, however
// little is read. first is the first byte of the stream.
func IsWide(coding string, first byte) bool {
	if coding == "br" {
		return first&1 == 1 && 17+first>>1&7 > 20 // the bits of its window: RFC 7932, section 9.1
	}
	return coding == "zstd"
}

// A brotliReader ignores whatever follows the stream, as Gzip does.
type brotliReader struct{ stream *brotli.Reader }

func (b brotliReader) Read(p []byte) (int, error) {
	n, err := b.stream.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && err.Error() == "brotli: excessive input" { // it has no type
		err = io.EOF
	}
	return n, err
}
