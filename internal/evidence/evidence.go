// Package evidence words a check's evidence for people. What it returns holds the
// site's text, and is still to be escaped for its medium.
package evidence

import (
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
)

// Place returns where the evidence is, as in "/robots.txt line 4". A URL on origin
// is given as its path.
func Place(e check.Evidence, origin string) string {
	parts := []string{e.URL}
	if path, ok := strings.CutPrefix(e.URL, origin+"/"); ok && origin != "" {
		parts[0] = "/" + path
	}
	if e.Line > 0 {
		parts = append(parts, "line "+strconv.Itoa(e.Line))
	}
	if e.Pointer != "" {
		parts = append(parts, "at "+e.Pointer)
	}
	if e.Header != "" {
		parts = append(parts, "header "+e.Header)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// Line returns the place, the note and the excerpt as one line.
func Line(e check.Evidence, origin string) string {
	var parts []string
	for _, part := range []string{Place(e, origin), e.Note, e.Excerpt} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}
