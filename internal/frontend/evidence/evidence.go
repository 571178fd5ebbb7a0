// Package evidence words a check's evidence for people. What it returns holds the
// site's text, and is still to be escaped for its medium.
package evidence

import (
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
)

// Place returns where the evidence is, as in "/robots.txt line 4". A URL on origin
// is given as its path, or as "homepage".
func Place(e check.Evidence, origin string) string {
	parts := []string{e.URL}
	if path, ok := strings.CutPrefix(e.URL, origin+"/"); ok && origin != "" {
		if parts[0] = "/" + path; path == "" {
			parts[0] = "homepage"
		}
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

// Line returns the evidence whole, as in "/robots.txt line 4: Disallow: / (shuts out all)".
func Line(e check.Evidence, origin string) string {
	said := e.Excerpt + e.Note
	if e.Excerpt != "" && e.Note != "" {
		said = e.Excerpt + " (" + e.Note + ")"
	}
	place := Place(e, origin)
	if place == "" || said == "" {
		return place + said
	}
	return place + ": " + said
}

// Best returns the one piece that says most: the first that has a line or an
// excerpt, or else the first of all, if any.
func Best(list []check.Evidence) check.Evidence {
	for _, e := range list {
		if e.Line > 0 || e.Excerpt != "" {
			return e
		}
	}
	if len(list) == 0 {
		return check.Evidence{}
	}
	return list[0]
}

// NoHomepage reports whether the evidence is of a verdict on a homepage that never came,
// and what came instead, as in "answered 503".
func NoHomepage(list []check.Evidence) (instead string, ok bool) {
	for _, e := range list {
		for _, start := range [...]string{prose.NoHomepage, prose.NoHomepageV1} {
			if instead, ok := strings.CutPrefix(e.Note, start); ok {
				return instead, true
			}
		}
	}
	return "", false
}
