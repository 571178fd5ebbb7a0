package visit

import (
	"errors"
	"net/http"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
)

// MissingPath is a path that no site has. It is a constant, so that recordings replay.
const MissingPath = "/readiness-no-such-page-7d1f3a"

// MissingQuery asks for MissingPath under a prefix, such as an origin.
func MissingQuery(prefix string, limits fetch.Limits) fetch.Query {
	return fetch.Query{URL: prefix + MissingPath, MaxBytes: limits.FileBytes}
}

// Missing is a site's reply to a MissingQuery. The zero value matches nothing.
type Missing struct{ fetch.Reply }

// CatchesAll reports whether the site answers as though every path existed.
func (m Missing) CatchesAll() bool { return m.Status == http.StatusOK }

// CatchesAllWithText reports whether it does so with something other than a page.
func (m Missing) CatchesAllWithText() bool {
	return m.CatchesAll() && strings.TrimSpace(m.Body) != "" && !sniff.IsHTML(m.Body)
}

// SameBytes compares as much as was read of both bodies.
func (m Missing) SameBytes(reply fetch.Reply) bool {
	short, long := reply, m.Reply
	if len(short.Body) > len(long.Body) {
		short, long = long, short
	}
	cutBySize := errors.Is(short.Cut, fetch.ErrLimit) && short.Body != ""
	return m.Status != 0 && (short.Body == long.Body || cutBySize && strings.HasPrefix(long.Body, short.Body))
}

// SameButForPath reports whether body is the catch-all's, naming its own path.
func (m Missing) SameButForPath(body, path string) bool {
	const maxCompared = 64 << 10
	if !m.CatchesAll() || len(path) < 2 || max(len(m.Body), len(body)) > maxCompared || !strings.Contains(m.Body, MissingPath[1:]) {
		return false
	}
	without := func(text, path string) string {
		return strings.ReplaceAll(strings.ReplaceAll(text, `\/`, "/"), path[1:], "")
	}
	return without(body, path) == without(m.Body, MissingPath)
}

// SameButForStamp reports whether body differs from the catch-all's in one short
// stretch at most, such as a time or a request's id.
func (m Missing) SameButForStamp(body string) bool {
	a, b := body, m.Body
	shorter, longer := min(len(a), len(b)), max(len(a), len(b))
	head, tail := 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return m.CatchesAll() && longer-head-tail <= min(80, longer/2)
}

// BrokeOff reports whether a body was ended by an outage, and not by its size.
func BrokeOff(r fetch.Reply) bool { return r.Cut != nil && !errors.Is(r.Cut, fetch.ErrLimit) }
