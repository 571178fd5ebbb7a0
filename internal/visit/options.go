package visit

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	// MaxPages is the most pages that a crawl reads.
	MaxPages = 200_000
	// What a sample may cost. The requests include those of the audit around it.
	samplePages    = 100
	sampleRequests = 250
)

// Pages chooses the pages of a crawl. It has the fields of check.Pages, which
// documents them and converts to it.
type Pages struct {
	Max              int
	Sample           bool
	Include, Exclude []string
	Start            []string
	Rate             float64
	IgnoreRobots     bool
	Progress         func(done, found int)
}

// Many reports whether more than the given page is asked for.
func (p Pages) Many() bool { return p.Sample || p.Max > 1 }

// Limit is the most pages that may be read.
func (p Pages) Limit() int {
	if p.Sample {
		return min(cmp.Or(p.Max, samplePages), samplePages)
	}
	return p.Max
}

// Validate returns a [fetch.ErrOptions] that says what is wrong, or nil.
func (p Pages) Validate() error {
	invalid := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s", fetch.ErrOptions, fmt.Sprintf(format, args...))
	}
	switch {
	case p.Max < 0 || p.Max > MaxPages:
		return invalid("the number of pages is %d, and must be from 1 to %d", p.Max, MaxPages)
	case p.Rate < 0 || math.IsNaN(p.Rate) || math.IsInf(p.Rate, 0):
		return invalid("the rate is %v; give requests a second, or 0 for no limit", p.Rate)
	case !p.Many() && len(p.Include)+len(p.Exclude)+len(p.Start) > 0:
		return invalid("patterns and start URLs choose among many pages, so ask for some too, with --pages or Pages.Max")
	}
	for _, text := range append(p.Include[:len(p.Include):len(p.Include)], p.Exclude...) {
		if newPattern(text) == nil {
			return invalid("the pattern %q is not a path; write one such as /products/* or *.pdf", text)
		}
	}
	for _, ref := range p.Start {
		if _, err := weburl.NewBase("https://site.example/").Target(ref); err != nil || strings.TrimSpace(ref) == "" {
			return invalid("the start URL %q is not a path or an http(s) URL", ref)
		}
	}
	return nil
}

// Deadline is the time allowed when the caller sets none: a minute, a quarter of a
// second a page up to six hours, and what the rate needs.
func (p Pages) Deadline() time.Duration {
	pages, requests := 0, 100
	if p.Many() {
		pages, requests = max(p.Limit(), samplePages), requests+2*p.Limit()
	}
	total := time.Minute + min(time.Duration(pages)*time.Second/4, 6*time.Hour)
	if p.Rate > 0 {
		const month = 30 * 24 * 3600
		total += time.Duration(min(float64(requests)/p.Rate, month)) * time.Second
	}
	return total
}

// A pattern is the literal parts of a path with wildcards between them.
type pattern []string

// newPattern returns nil for text that can match no path.
func newPattern(text string) pattern {
	text = strings.TrimSpace(text)
	if u := weburl.ParseFull(text); u != nil {
		text = strings.ReplaceAll(u.RequestURI(), "%2A", "*")
	}
	if !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "*") {
		return nil
	}
	return strings.Split(decoded(text), "*")
}

// matches reports whether the pattern covers a decoded path and query. Without a
// final wildcard it covers what it names and all that lies below.
func (p pattern) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, p[0])
	if !ok {
		return false
	}
	last := p[len(p)-1]
	endsAtName := func(rest string) bool {
		return last == "" || strings.HasSuffix(last, "/") || rest == "" || rest[0] == '/' || rest[0] == '?'
	}
	if len(p) == 1 {
		return endsAtName(rest)
	}
	for _, part := range p[1 : len(p)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	for {
		if _, rest, ok = strings.Cut(rest, last); !ok || endsAtName(rest) {
			return ok
		}
	}
}
