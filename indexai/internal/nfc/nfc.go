// Package nfc gives Unicode Normalization Form C as the standard defines it.
//
// Package norm gives the stream-safe variant, which inserts U+034F after 30
// combining marks in a row and orders and composes nothing across it. That would
// change a text's length and hash.
package nfc

import (
	"context"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	pieceBytes     = 16 << 10
	graphemeJoiner = "\u034F"
)

// Pieces yields the NFC of text, which must be valid UTF-8, in pieces of whole
// characters. It takes linear time, and stops early if ctx ends.
func Pieces(ctx context.Context, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != "" && ctx.Err() == nil; {
			end := boundaryFrom(ctx, rest, pieceBytes)
			if !yield(normalize(ctx, rest[:end])) {
				return
			}
			rest = rest[end:]
		}
	}
}

// boundaryFrom returns the first offset from i on that nothing combines across.
func boundaryFrom(ctx context.Context, s string, i int) int {
	for ; i < len(s) && ctx.Err() == nil; i++ {
		if utf8.RuneStart(s[i]) && norm.NFC.PropertiesString(s[i:]).BoundaryBefore() {
			return i
		}
	}
	return len(s)
}

func normalize(ctx context.Context, piece string) string {
	if len(piece) <= 2*pieceBytes {
		if normal := norm.NFC.String(piece); normal == piece || !strings.Contains(normal, graphemeJoiner) {
			return normal
		}
	}
	var c composer
	var decomposed []byte
	for i := 0; i < len(piece) && ctx.Err() == nil; {
		_, size := utf8.DecodeRuneInString(piece[i:])
		decomposed = norm.NFD.AppendString(decomposed[:0], piece[i:i+size])
		for rest := decomposed; len(rest) > 0; {
			p := norm.NFD.Properties(rest)
			c.add(rest[:p.Size()], p.CCC())
			rest = rest[p.Size():]
		}
		i += size
	}
	c.settle()
	c.flush()
	return c.out.String()
}

// A composer orders and composes decomposed characters, as UAX #15 describes.
type composer struct {
	out     strings.Builder
	starter []byte
	// marks holds those since the starter by combining class, which is a stable
	// sort in linear time.
	marks   [256][]byte
	waiting int // bytes in marks
	pair    []byte
}

func (c *composer) add(char []byte, class uint8) {
	if class != 0 {
		c.marks[class] = append(c.marks[class], char...)
		c.waiting += len(char)
		return
	}
	if c.settle(); c.waiting > 0 || !c.compose(char) {
		c.flush()
		c.starter = append(c.starter, char...)
	}
}

// settle merges marks into the starter. One that stays blocks its class.
func (c *composer) settle() {
	for class := 1; class < len(c.marks) && c.waiting > 0; class++ {
		for len(c.marks[class]) > 0 {
			_, size := utf8.DecodeRune(c.marks[class])
			if !c.compose(c.marks[class][:size]) {
				break
			}
			c.marks[class], c.waiting = c.marks[class][size:], c.waiting-size
		}
	}
}

func (c *composer) compose(char []byte) bool {
	if len(c.starter) == 0 {
		return false
	}
	c.pair = append(append(c.pair[:0], c.starter...), char...)
	composed := norm.NFC.Bytes(c.pair)
	if utf8.RuneCount(composed) != 1 {
		return false
	}
	c.starter = append(c.starter[:0], composed...)
	return true
}

func (c *composer) flush() {
	c.out.Write(c.starter)
	c.starter = c.starter[:0]
	for class := 1; c.waiting > 0; class++ {
		c.out.Write(c.marks[class])
		c.waiting -= len(c.marks[class])
		c.marks[class] = c.marks[class][:0]
	}
}
