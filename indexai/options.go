package indexai

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/robots"
)

// Options configure a validation. The zero value checks every rule and every
// endpoint of a public site safely. One value may serve many calls at once.
type Options struct {
	// Fetcher makes the requests. Nil means the guarded [fetch.HTTP].
	Fetcher fetch.Fetcher
	// UserAgent is [fetch.DefaultUserAgent] if empty. Its product token picks the
	// group of robots.txt that applies.
	UserAgent string
	// Header is sent only to the scheme, host and port of the audited URL.
	Header http.Header
	// Limits bound the requests. Total is 30 minutes if zero, which is time for
	// 100,000 endpoints. FileBytes bounds each endpoint and each MCP reply.
	Limits fetch.Limits
	// Logger gets a debug record for each request. Nil logs nothing.
	Logger *slog.Logger
	// Resolver looks up the DNS pointer. If it is nil, [Validate] uses the
	// system's when Fetcher is nil too; otherwise nothing is looked up. Nor is
	// anything for an IP address or a loopback host.
	Resolver Resolver

	// Now is the time that dates are judged against. Zero means the clock.
	Now time.Time
	// Strict lets a warning fail [Report.Passed]. It never changes the level.
	Strict bool
	// StrictSecurity makes an internal address (IAI-SEC-03) a failure. It never
	// changes the level.
	StrictSecurity bool
	// AllowOrigins lists origins, such as "https://cdn.example", that the index,
	// the endpoints and the MCP server may be on, beside those of the manifest.
	AllowOrigins []string
	// Sample is how many endpoints to check, evenly spread over the index. Zero
	// means all.
	Sample int
	// Only and Skip choose rules by id or prefix, such as "IAI-L2B". Rules left
	// out are not reported, and requests that only they need are not made. Only
	// still reports a failure that keeps its rules from being judged, such as a
	// missing manifest. Leaving rules out never raises the level.
	Only, Skip []string
	// Progress, if set, is told how many endpoints have been checked. Calls may
	// come from any goroutine, but one at a time.
	Progress func(done, total int)
}

// A Resolver looks up DNS TXT records, as a [net.Resolver] does. For a name
// with none it returns no records, or a [net.DNSError] with IsNotFound set.
type Resolver interface {
	LookupTXT(ctx context.Context, name string) ([]string, error)
}

// A Site is a visit that is already under way, for [ValidateSite].
type Site struct {
	// Session makes the requests. It is required, and is left open.
	Session *fetch.Session
	// Page is the reply to [fetch.Session.Root], parsed. Nil has it parsed here.
	// With one, the index shares an audit's memory: it is read up to 10 MiB, and less
	// after a large homepage, unless [fetch.Limits.PageBytes] is raised.
	Page *page.Page
	// Robots is the robots.txt of that reply's origin, parsed. Nil has it parsed
	// here.
	Robots *robots.File
}

// settings are Options that have been checked.
type settings struct {
	Options
	skipped [ruleCount]bool
	omitted [ruleCount]bool // skipped, or not among Only
	origins []string        // AllowOrigins, normalised
}

func newSettings(opts Options) (*settings, error) {
	s := &settings{Options: opts}
	if s.Now.IsZero() {
		s.Now = time.Now()
	}
	if s.Sample < 0 {
		return nil, fmt.Errorf("%w: Sample is %d; zero checks every endpoint", fetch.ErrOptions, s.Sample)
	}
	for _, origin := range opts.AllowOrigins {
		u, _, err := fetch.ParseURL(origin)
		if err != nil || u.RequestURI() != "/" {
			return nil, fmt.Errorf("%w: AllowOrigins holds %s, which is not an origin such as https://cdn.example", fetch.ErrOptions, quote(origin))
		}
		s.origins = append(s.origins, weburl.Origin(u))
	}
	only, err := matchRules("Only", opts.Only)
	if err != nil {
		return nil, err
	}
	if s.skipped, err = matchRules("Skip", opts.Skip); err != nil {
		return nil, err
	}
	for r := range ruleCount {
		s.omitted[r] = s.skipped[r] || len(opts.Only) > 0 && !only[r]
	}
	return s, nil
}

func matchRules(option string, prefixes []string) (matched [ruleCount]bool, err error) {
	for _, typed := range prefixes {
		prefix := strings.ToUpper(strings.TrimSpace(typed))
		known := false
		for r := range ruleCount {
			id := catalog[r].id
			if prefix != "" && (strings.HasPrefix(id, prefix) || strings.HasPrefix(id[len("IAI-"):], prefix)) {
				matched[r], known = true, true
			}
		}
		if !known {
			return matched, fmt.Errorf("%w: %s holds %q, which matches no index-ai rule; use an id or prefix such as IAI-L2A", fetch.ErrOptions, option, typed)
		}
	}
	return matched, nil
}

// wants reports whether any of the rules was chosen.
func (s *settings) wants(rules ...rule) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return !s.omitted[r] })
}

// wantsRange reports whether any rule from first to last was chosen.
func (s *settings) wantsRange(first, last rule) bool {
	return slices.Contains(s.omitted[first:last+1], false)
}
