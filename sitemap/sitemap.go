package sitemap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/text/safetext"
)

// The first two are the sitemap protocol's own limits.
const (
	defaultMaxBytes   = 50 << 20
	defaultMaxEntries = 50_000
	maxDepth          = 100
	maxName           = 256
	maxValue          = 8 << 10 // four times the protocol's longest loc
	maxGzipLayers     = 3
)

// Kind is the format of a sitemap.
type Kind int

// The formats that search engines accept as a sitemap.
const (
	Unknown Kind = iota // no sitemap: an HTML page, other XML, an empty file
	URLSet              // an XML list of pages
	Index               // an XML list of other sitemaps
	RSS                 // an RSS feed
	Atom                // an Atom feed
	Text                // one URL a line
)

// String returns "urlset", "sitemapindex", "rss", "atom", "text" or "unknown".
func (k Kind) String() string {
	if k < URLSet || k > Text {
		return "unknown"
	}
	return [...]string{URLSet: "urlset", Index: "sitemapindex", RSS: "rss", Atom: "atom", Text: "text"}[k]
}

// Options adjust [Read]. The zero value applies the protocol's limits.
type Options struct {
	// MaxBytes limits the input, and the output of each layer of gzip.
	// Zero or less means 50 MiB.
	MaxBytes int64
	// MaxEntries limits the entries read. Zero or less means 50,000.
	MaxEntries int
	// NotAfter, unless zero, keeps later dates out of Summary.Newest.
	NotAfter time.Time
	// Visit, unless nil, is called with each entry in order, on Read's
	// goroutine. If it returns false, Read returns with no error and no Limit.
	Visit func(Entry) bool
}

// An Entry is a page, or in an index another sitemap. The addresses of a page's
// images and videos are not entries.
type Entry struct {
	Loc     string    // the site's own text, trimmed; not checked to be a URL
	LastMod time.Time // in UTC; zero if absent or unreadable
	Line    int       // of Loc, from 1
}

// A Summary describes as much of a sitemap as was read.
type Summary struct {
	Kind       Kind
	Count      int       // entries that have an address
	Dated      int       // those with a readable date, even one after Options.NotAfter
	Newest     time.Time // the latest such date, in UTC; zero if there is none
	NewestLine int       // the first line that gives it
	BadDate    string    // the start of the first date that could not be read; the site's own text
	Limit      string    // empty, or a phrase naming the limit that kept part of the file unread
}

// A SyntaxError reports malformed XML or damaged gzip data.
type SyntaxError struct {
	Line int    // from 1
	Msg  string // may quote a name from the file
}

// Error returns the line and the message.
func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d: %s", e.Line, e.Msg)
}

// errStop ends reading for a reason that is no fault.
var errStop = errors.New("sitemap: stopped")

// Read reads one sitemap from r.
//
// The Summary holds what was read even when there is an error. The error is a
// [*SyntaxError], or else that of r or ctx, unchanged. Reaching a limit is no
// error: see [Summary.Limit]. Nor is a file that is no sitemap, which gives
// [Unknown] as soon as that is plain.
//
// Read notices the end of ctx between reads of at most 64 KiB; it cannot
// interrupt an r that blocks. It may be called concurrently.
func Read(ctx context.Context, r io.Reader, opts Options) (Summary, error) {
	if opts.MaxBytes <= 0 {
		opts.MaxBytes = defaultMaxBytes
	}
	if opts.MaxEntries <= 0 {
		opts.MaxEntries = defaultMaxEntries
	}
	p := &parser{opts: opts, source: source{ctx: ctx, limit: opts.MaxBytes}}
	p.init(r)
	err := p.read()
	// A stream that broke off explains whatever the parser made of its end.
	if p.starved {
		err = p.streamError(err)
	}
	if errors.Is(err, errStop) {
		err = nil
	}
	return p.sum, err
}

// A parser holds the state of one Read, in one allocation for a small file.
type parser struct {
	window
	document
	source   source
	opts     Options
	sum      Summary
	loc, mod value
}

func (p *parser) init(r io.Reader) {
	p.window.init(p.source.first(r))
	p.document.init()
	p.loc.reset()
	p.mod.reset()
}

func (p *parser) read() error {
	if err := p.unwrap(); err != nil {
		return err
	}
	for p.skipSpace(); p.take("\uFEFF"); {
		p.skipSpace()
	}
	if p.peek() == '<' {
		return p.readXML()
	}
	return p.readText()
}

// stop records a limit and ends reading.
func (p *parser) stop(format string, limit int64) error {
	p.sum.Limit = fmt.Sprintf(format, limit)
	return errStop
}

// emit counts the entry held in loc and mod, and clears them.
func (p *parser) emit() error {
	defer p.loc.reset()
	defer p.mod.reset()
	loc := bytes.TrimSpace(p.loc.text)
	switch {
	case len(loc) == 0:
		return nil
	case p.loc.cut:
		_ = p.stop("an address longer than %d bytes", maxValue) // only this entry is lost
		return nil
	case p.sum.Count == p.opts.MaxEntries:
		return p.stop("more than %d entries", int64(p.opts.MaxEntries))
	}
	p.sum.Count++
	modified := p.lastMod()
	if p.opts.Visit != nil && !p.opts.Visit(Entry{Loc: decode(loc), LastMod: modified, Line: p.loc.line}) {
		p.starved = false
		return errStop
	}
	return nil
}

func (p *parser) lastMod() time.Time {
	text := bytes.TrimSpace(p.mod.text)
	if len(text) == 0 {
		return time.Time{}
	}
	t, ok := date.Parse(string(text))
	if !ok || p.mod.cut {
		if p.sum.BadDate == "" {
			p.sum.BadDate = safetext.Excerpt(decode(text), 80)
		}
		return time.Time{}
	}
	p.sum.Dated++
	if t.After(p.sum.Newest) && (p.opts.NotAfter.IsZero() || !t.After(p.opts.NotAfter)) {
		p.sum.Newest, p.sum.NewestLine = t, p.mod.line
	}
	return t
}

// decode copies text, which a file that names no encoding may hold in a legacy one.
func decode(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	s, _ := charmap.Windows1252.NewDecoder().String(string(text)) // every byte has a meaning
	return s
}

// A value gathers the start of an element's or attribute's text.
type value struct {
	text  []byte
	line  int
	cut   bool // there was more than maxValue bytes of it
	small [96]byte
}

func (v *value) reset() {
	if v.text == nil {
		v.text = v.small[:]
	}
	v.text, v.cut = v.text[:0], false
}

// add appends text; a nil value discards it.
func (v *value) add(text []byte) {
	if v == nil {
		return
	}
	for len(v.text) == 0 && len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	if room := maxValue - len(v.text); len(text) > room {
		v.cut = v.cut || len(bytes.TrimSpace(text[room:])) > 0
		text = text[:room]
	}
	v.text = append(v.text, text...)
}
