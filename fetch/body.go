package fetch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch/internal/inflate"
	"github.com/readiness/readiness/internal/system/task"
)

const (
	chunkBytes = 32 << 10
	maxCodings = 3
	// maxWideDecoders bounds the brotli and zstd decoders of a session that may take
	// several MiB. A reply of a few bytes can make one take 16.
	maxWideDecoders = 2
	maxPooledChunks = 32 // of one body
)

var (
	chunks      = sync.Pool{New: func() any { return new([chunkBytes]byte) }}
	gzipReaders = sync.Pool{New: func() any { return new(inflate.Gzip) }}
)

// A bodyReader undoes a body's Content-Encoding and ends it at a size.
type bodyReader struct {
	ctx      context.Context
	source   io.Reader
	codings  []string // still to be undone, innermost first
	limit    int64
	read     int64
	borrowed []*inflate.Gzip
	opened   []io.Reader
	wide     *task.Gate
	isWide   bool // and holds a place at that gate
}

func newBodyReader(ctx context.Context, raw io.Reader, header Header, limit int64, wide *task.Gate) *bodyReader {
	return &bodyReader{
		ctx: ctx, source: &heedingReader{ctx: ctx, source: raw}, limit: limit, wide: wide,
		codings: inflate.Codings(header.fields["Content-Encoding"]),
	}
}

func (b *bodyReader) Read(p []byte) (int, error) {
	if len(b.codings) > 0 {
		if err := b.unpack(); err != nil {
			return 0, err
		}
	}
	// One byte more than the limit tells a body that fits from one that does not.
	if room := b.limit - b.read; int64(len(p)) > room {
		p = p[:room+1]
	}
	n, err := b.source.Read(p)
	if b.read += int64(n); b.read > b.limit {
		return n - 1, sizeLimit("", b.limit)
	}
	return n, err
}

func (b *bodyReader) unpack() error {
	codings := b.codings
	if b.codings = nil; len(codings) > maxCodings {
		return &Error{Failure: ErrLimit, Detail: "the body has more than the limit of 3 content encodings"}
	}
	for i := len(codings) - 1; i >= 0; i-- {
		packed := bufio.NewReader(b.source)
		b.source = packed
		magic, err := packed.Peek(2)
		if errors.Is(err, io.EOF) && (len(magic) == 0 || codings[i] != "br") { // whose empty stream is one byte
			return nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		switch codings[i] {
		case "gzip", "x-gzip":
			// Clients and recordings may unpack a body and leave the header.
			if string(magic) == inflate.GzipMagic {
				reader, _ := gzipReaders.Get().(*inflate.Gzip)
				b.source, b.borrowed = reader, append(b.borrowed, reader)
				err = reader.Reset(packed)
			}
		case "compress":
			err = &Error{Failure: ErrFailed, Detail: `the body has Content-Encoding "compress", which was not asked for`}
		default:
			if inflate.IsWide(codings[i], magic[0]) {
				err = b.widen()
			}
			if err == nil {
				b.source, err = inflate.Open(codings[i], packed)
				b.opened = append(b.opened, b.source)
			}
		}
		if err != nil {
			return err
		}
		// A few bytes can keep the next layer busy for minutes with no output.
		b.source = &heedingReader{ctx: b.ctx, source: b.source}
	}
	return nil
}

// widen waits until the session has room for another wide decoder.
func (b *bodyReader) widen() error {
	if b.isWide { // two bodies could each wait for what the other holds
		return &Error{Failure: ErrLimit, Detail: "the body has more than the limit of one brotli or zstd encoding"}
	}
	err := b.wide.Enter(b.ctx, "")
	b.isWide = err == nil
	return err
}

func (b *bodyReader) recycle() {
	for _, reader := range b.opened {
		inflate.Recycle(reader)
	}
	if b.isWide {
		b.wide.Leave("")
	}
	for _, reader := range b.borrowed {
		_ = reader.Reset(bufio.NewReaderSize(http.NoBody, 0)) // lets go of the body
		gzipReaders.Put(reader)
	}
}

// A heedingReader stops at its context's end even if its source would not.
type heedingReader struct {
	ctx    context.Context
	source io.Reader
}

func (r *heedingReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p)
	if n < 0 || n > len(p) {
		return 0, &Error{Failure: ErrFailed, Detail: "the Fetcher's body returned an impossible count"}
	}
	// A source that stops because time is up may call that a clean end.
	if err != nil && r.ctx.Err() != nil {
		err = r.ctx.Err()
	}
	return n, err
}

func copyChunks(w io.Writer, r io.Reader) error {
	chunk, _ := chunks.Get().(*[chunkBytes]byte)
	defer chunks.Put(chunk)
	_, err := io.CopyBuffer(w, r, chunk[:])
	return err
}

const (
	maxKnownBodies = 8
	minKnownBytes  = 1 << 10
)

// A bodyStore turns streams into strings. An audit gets the homepage several
// times, and from a catch-all route dozens of times, so a body that repeats an
// earlier one shares its memory.
type bodyStore struct {
	mu    sync.Mutex
	known []string
}

// A gatherer collects a body in pooled chunks and then allocates once, so that
// nothing is sized by a Content-Length or copied twice. What has arrived can be
// taken from it even while a Read is stuck.
type gatherer struct {
	mu    sync.Mutex
	parts [][]byte
	size  int
	few   [4][]byte
}

// fill reads r to its end.
func (g *gatherer) fill(r io.Reader) error {
	for {
		chunk, _ := chunks.Get().(*[chunkBytes]byte)
		g.mu.Lock()
		if g.parts == nil {
			g.parts = g.few[:0]
		}
		g.parts = append(g.parts, chunk[:0])
		g.mu.Unlock()
		for filled := 0; filled < chunkBytes; {
			n, err := r.Read(chunk[filled:])
			g.grow(n)
			if filled += n; err == io.EOF { // only a bare EOF is a clean end
				return nil
			} else if err != nil {
				return err
			}
		}
	}
}

func (g *gatherer) grow(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := &g.parts[len(g.parts)-1]
	*last, g.size = (*last)[:len(*last)+n], g.size+n
}

// text returns what has arrived. Only a body that the session will keep anyway
// is remembered in the store.
func (g *gatherer) text(store *bodyStore, keep bool) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !keep || g.size < minKnownBytes {
		return join(g.parts, g.size)
	}
	return store.intern(g.parts, g.size)
}

func (g *gatherer) recycle() {
	g.mu.Lock()
	defer g.mu.Unlock()
	// The collector counts what is pooled as live, so a large body's chunks are let go.
	for _, part := range g.parts[:min(len(g.parts), maxPooledChunks)] {
		chunks.Put((*[chunkBytes]byte)(part[:chunkBytes]))
	}
	g.parts, g.size, g.few = nil, 0, [len(g.few)][]byte{}
}

func (s *bodyStore) intern(parts [][]byte, size int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, body := range s.known {
		if startsWith(body, parts) {
			return body[:size]
		}
	}
	body := join(parts, size)
	if len(s.known) < maxKnownBodies {
		s.known = append(s.known, body)
	}
	return body
}

func join(parts [][]byte, size int) string {
	var b strings.Builder
	b.Grow(size)
	for _, part := range parts {
		b.Write(part)
	}
	return b.String()
}

func startsWith(body string, parts [][]byte) bool {
	for _, part := range parts {
		if len(body) < len(part) || body[:len(part)] != string(part) {
			return false
		}
		body = body[len(part):]
	}
	return true
}
