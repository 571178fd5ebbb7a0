package indexai

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/indexai/internal/nfc"
)

// Measure returns the content_chars and content_sha256 to declare for a clean
// text, given the bytes that its llm_url serves.
//
// It drops one leading byte-order mark, normalises to NFC, and then counts code
// points and hashes. Nothing is trimmed, and CRLF counts as two. The error is for
// a body that is not UTF-8.
func Measure(body []byte) (chars int, sha256 string, err error) {
	text := string(body)
	if !utf8.ValidString(text) {
		offset, line := firstInvalid(text)
		return 0, "", fmt.Errorf("indexai: the text is not UTF-8: line %d has the byte 0x%02X, at offset %d", line, text[offset], offset)
	}
	chars, sha256 = measure(context.Background(), text)
	return chars, sha256, nil
}

func measure(ctx context.Context, text string) (chars int, hash string) {
	digest := sha256.New()
	var buffer [1024]byte
	for piece := range nfc.Pieces(ctx, strings.TrimPrefix(text, "\uFEFF")) {
		chars += utf8.RuneCountInString(piece)
		for piece != "" {
			n := copy(buffer[:], piece)
			digest.Write(buffer[:n])
			piece = piece[n:]
		}
	}
	return chars, hex.EncodeToString(digest.Sum(buffer[:0]))
}

// firstInvalid returns the place of the first byte that is not UTF-8. There must
// be one.
func firstInvalid(text string) (offset, line int) {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			offset = i
			break
		}
	}
	return offset, 1 + strings.Count(text[:offset], "\n")
}
