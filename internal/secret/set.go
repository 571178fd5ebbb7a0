// Package secret keeps credentials out of recordings, reports, prompts and errors.
package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	// Mask stands where Redact found a secret.
	Mask = "[redacted]"
	// MinLength is the shortest secret that can be told from ordinary text.
	MinLength = 6
	// MaxPiece is the longest text that a Set searches for. It finds a longer secret in pieces.
	MaxPiece = 128
	// window is the shortest part of a secret that is masked without the rest.
	window = 12
)

// A Set masks secrets wherever a site echoes them, in time linear in the text. It is
// safe for concurrent use, and its zero value masks nothing. Set its fields before Add.
type Set struct {
	// Public is text that is no secret, such as the root URL, whose "staging" must
	// survive a password that is "staging" too.
	Public string
	// WholeOnly masks only whole secrets, as they are or escaped. Otherwise parts are
	// masked too, and so are other cases, hex and base64, at some risk to innocent text.
	WholeOnly bool

	mu     sync.Mutex
	pieces map[string]struct{}
	index  *index // nil until it is needed, and again after Add
}

// Add adds a secret in each of its usual spellings, and reports whether it is long
// enough to be masked.
func (s *Set) Add(value string) bool {
	if len(value) < MinLength {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pieces == nil {
		s.pieces = map[string]struct{}{}
	}
	forms, cut := escapes(value), consecutivePieces
	if !s.WholeOnly {
		forms, cut = append(forms, encodings(value)...), overlappingPieces
	}
	for _, form := range forms {
		for _, piece := range cut(strings.Clone(form)) {
			if len(piece) >= MinLength && !strings.Contains(s.Public, piece) {
				s.pieces[piece], s.index = struct{}{}, nil
			}
		}
	}
	return true
}

// Len returns how many pieces of text the Set searches for.
func (s *Set) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pieces)
}

// Redact returns text with Mask in place of each secret.
func (s *Set) Redact(text string) string {
	return s.replace(text, func(int) string { return Mask })
}

// Overwrite returns text with as many x's in place of each secret, so that sizes and
// offsets hold.
func (s *Set) Overwrite(text string) string {
	return s.replace(text, func(size int) string { return strings.Repeat("x", size) })
}

// replace copies only a text that holds a secret.
func (s *Set) replace(text string, mask func(size int) string) string {
	var out strings.Builder
	copied := 0
	for start, end := range s.indexed().runs(text) {
		out.Grow(len(text) - copied)
		out.WriteString(text[copied:start])
		out.WriteString(mask(end - start))
		copied = end
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func (s *Set) indexed() *index {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index == nil && len(s.pieces) > 0 {
		s.index = newIndex(slices.Sorted(maps.Keys(s.pieces)))
	}
	return s.index
}

// escapes returns value as it stands in plain text, JSON, a URL and HTML.
func escapes(value string) []string {
	quoted, _ := json.Marshal(value) // a string always encodes
	inJSON := string(quoted[1 : len(quoted)-1])
	unescaped, _ := url.PathUnescape(strings.ReplaceAll(value, `\/`, "/"))
	return []string{
		value, unescaped, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), strings.ReplaceAll(value, "/", `\/`),
		url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
	}
}

func encodings(value string) []string {
	forms := []string{strings.ToUpper(value), strings.ToLower(value), hex.EncodeToString([]byte(value))}
	// Inside a longer base64 text, the secret may start at any of three offsets.
	for skip := range 3 {
		whole := []byte(value[skip:])
		if whole = whole[:len(whole)/3*3]; len(whole) >= MinLength {
			forms = append(forms, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
		}
	}
	return forms
}

// consecutivePieces cuts by half of MaxPiece, so that the last piece is never short.
func consecutivePieces(form string) (pieces []string) {
	for ; len(form) > MaxPiece; form = form[MaxPiece/2:] {
		pieces = append(pieces, form[:MaxPiece/2])
	}
	return append(pieces, form)
}

func overlappingPieces(form string) (pieces []string) {
	for ; len(form) > window; form = form[1:] {
		pieces = append(pieces, form[:window])
	}
	return append(pieces, form)
}
