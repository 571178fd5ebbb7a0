package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// writeJSON also escapes the controls that encoding/json lets through, so that the
// file is safe to print. They can occur only inside strings.
func writeJSON[T any](w io.Writer, value *T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var b strings.Builder
	b.Grow(len(data) + 1)
	for _, r := range string(data) {
		if r >= '\x7f' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	b.WriteByte('\n')
	return write(w, b.String())
}
