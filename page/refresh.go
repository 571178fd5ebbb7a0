package page

import (
	"strconv"
	"strings"
)

// A Refresh is a <meta http-equiv="refresh">.
type Refresh struct {
	Seconds  int    // the delay, without its fraction
	Href     string // as written; "" if the page reloads itself
	Noscript bool   // it is inside <noscript>
	Line     int
}

// Refresh returns the first valid refresh outside <noscript>, or else the first
// inside, and whether there is one.
func (p *Page) Refresh() (Refresh, bool) { return p.refresh, p.refresh.Line > 0 }

func (r *reader) collectRefresh(m Meta, around setting) {
	refresh, ok := parseRefresh(m.Content)
	refresh.Noscript, refresh.Line = around.has(noscript), m.Line
	if known := r.page.refresh; ok && (known.Line == 0 || known.Noscript && !refresh.Noscript) {
		r.page.refresh = refresh
	}
}

// parseRefresh follows the "shared declarative refresh steps" of the HTML standard.
func parseRefresh(content string) (refresh Refresh, ok bool) {
	const spaces, digits = " \t\n\f\r", "0123456789"
	content = strings.TrimLeft(content, spaces)
	whole := content[:len(content)-len(strings.TrimLeft(content, digits))]
	rest := strings.TrimLeft(content, digits+".")
	if rest == content || rest != "" && strings.IndexByte(";,"+spaces, rest[0]) < 0 {
		return Refresh{}, false
	}
	refresh.Seconds, _ = strconv.Atoi(whole) // ".5" gives 0, and too many digits the largest int
	rest = strings.TrimLeft(rest, spaces)
	if strings.HasPrefix(rest, ";") || strings.HasPrefix(rest, ",") {
		rest = strings.TrimLeft(rest[1:], spaces)
	}
	if name, value, found := strings.Cut(rest, "="); found && strings.EqualFold(strings.TrimRight(name, spaces), "url") {
		rest = strings.TrimLeft(value, spaces)
	}
	if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	refresh.Href = strings.TrimRight(rest, spaces)
	return refresh, true
}
