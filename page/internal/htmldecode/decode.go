// Package htmldecode turns the bytes of an HTML page into UTF-8, choosing the
// encoding as browsers do.
package htmldecode

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	earlyMeta = 1 << 10   // a <meta> that starts this early always counts
	lateMeta  = 256 << 10 // a later one counts if the bytes are not UTF-8
	chunk     = 32 << 10
)

// Decode returns body as valid UTF-8 without a byte-order mark. The encoding is
// that of the mark, else of contentType, else of a <meta> or XML declaration;
// undeclared bytes are UTF-8 if they can be, else Windows-1252.
//
// Text that grows in decoding is cut near limit bytes, and whole is then false.
// The only error is that of ctx.
func Decode(ctx context.Context, body, contentType string, limit int) (text string, whole bool, err error) {
	body, enc := announced(ctx, body, contentType)
	valid := validLen(ctx, body)
	if enc == nil {
		enc = guess(ctx, body, valid)
	}
	if valid == len(body) && (enc == unicode.UTF8 || extendsASCII(enc) && isASCII(ctx, body)) {
		return body, true, ctx.Err()
	}
	return convert(ctx, body, enc, limit)
}

// announced returns the encoding that a browser knows before it parses, or nil.
func announced(ctx context.Context, body, contentType string) (string, encoding.Encoding) {
	if rest, ok := strings.CutPrefix(body, "\uFEFF"); ok {
		return rest, unicode.UTF8
	}
	if textfile.IsUTF16(body) {
		return body, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	if enc := lookup(charsetIn(contentType)); enc != nil {
		return body, enc
	}
	return body, declared(ctx, body, earlyMeta)
}

func guess(ctx context.Context, body string, valid int) encoding.Encoding {
	// A size limit may have cut the last character in two.
	cut := !utf8.FullRuneInString(body[valid:]) && !isASCII(ctx, body[:valid])
	if cut || valid == len(body) && strings.IndexByte(body, '\x1b') < 0 {
		return unicode.UTF8
	}
	enc := declared(ctx, body, lateMeta)
	switch {
	case valid == len(body) && enc != japanese.ISO2022JP:
		return unicode.UTF8
	case enc == nil:
		return charmap.Windows1252
	}
	return enc
}

// declared returns the encoding named by the first usable <meta> that starts
// within so many bytes, else by an XML declaration, else nil.
func declared(ctx context.Context, body string, within int) encoding.Encoding {
	var fallback encoding.Encoding
	s := htmlscan.New(ctx, body[:min(len(body), within+earlyMeta)])
	for s.Next() && s.Offset < within {
		if s.Offset == 0 && strings.HasPrefix(s.Raw, "<?xml") {
			fallback = inMarkup(parameter(s.Raw, "encoding"))
		}
		if s.Kind != htmlscan.StartTag {
			continue
		}
		switch s.Name {
		case "script", "style", "title", "textarea":
			s.RawText()
		case "meta":
			label, ok := s.Lookup("charset")
			if !ok && strings.EqualFold(s.Attr("http-equiv"), "content-type") {
				label = charsetIn(s.Attr("content"))
			}
			if enc := inMarkup(label); enc != nil {
				return enc
			}
		}
	}
	return fallback
}

// inMarkup is lookup for a label that was read as ASCII, so is not in UTF-16.
func inMarkup(label string) encoding.Encoding {
	switch enc := lookup(label); {
	case enc == charmap.XUserDefined:
		return charmap.Windows1252
	case enc != nil && isUTF16(enc):
		return unicode.UTF8
	default:
		return enc
	}
}

func lookup(label string) encoding.Encoding {
	enc, err := htmlindex.Get(label)
	if err != nil {
		return nil
	}
	return enc
}

func charsetIn(contentType string) string { return parameter(contentType, "charset") }

// parameter returns the value after "name=" in s, without quotes.
func parameter(s, name string) string {
	for rest, found := htmlscan.Lower(s), true; found; {
		_, rest, found = strings.Cut(rest, name)
		if value, ok := strings.CutPrefix(strings.TrimSpace(rest), "="); ok {
			value = strings.TrimLeft(value, " \t\r\n\"'")
			if end := strings.IndexAny(value, " \t\r\n\"';,"); end >= 0 {
				return value[:end]
			}
			return value
		}
	}
	return ""
}

func isUTF16(enc encoding.Encoding) bool {
	name, err := htmlindex.Name(enc)
	return err != nil || strings.HasPrefix(name, "utf-16") // only the forms with a mark have no name
}

func extendsASCII(enc encoding.Encoding) bool {
	return enc != japanese.ISO2022JP && enc != encoding.Replacement && !isUTF16(enc)
}

// validLen returns the length of the valid UTF-8 that s starts with.
func validLen(ctx context.Context, s string) int {
	n := 0
	for n < len(s) && ctx.Err() == nil {
		piece := htmlscan.Piece(s[n:])
		if !utf8.ValidString(piece) {
			for i, r := range piece {
				if r == utf8.RuneError && !strings.HasPrefix(piece[i:], "\uFFFD") {
					return n + i
				}
			}
		}
		n += len(piece)
	}
	return n
}

func isASCII(ctx context.Context, s string) bool {
	for ; s != "" && ctx.Err() == nil; s = s[min(len(s), chunk):] {
		for _, c := range []byte(s[:min(len(s), chunk)]) {
			if c >= utf8.RuneSelf {
				return false
			}
		}
	}
	return true
}

func convert(ctx context.Context, body string, enc encoding.Encoding, limit int) (text string, whole bool, err error) {
	var out strings.Builder
	size := len(body) + len(body)/8
	if size > limit/4 {
		size = min(3*len(body), limit) // growing a large buffer would hold it twice
	}
	out.Grow(size)
	decoder := enc.NewDecoder()
	src, dst := make([]byte, 4<<10), make([]byte, 12<<10)
	for body != "" {
		if err := ctx.Err(); err != nil {
			return "", false, err
		}
		n := copy(src, body)
		wrote, read, err := decoder.Transform(dst, src[:n], n == len(body))
		stuck := read == 0 || err != nil && !errors.Is(err, transform.ErrShortSrc) && !errors.Is(err, transform.ErrShortDst)
		if out.Len()+wrote > limit {
			return out.String(), false, nil
		}
		out.Write(dst[:wrote])
		if body = body[read:]; stuck {
			break
		}
	}
	return out.String(), true, nil
}
