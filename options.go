package readiness

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/check/profile"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/score"
)

// Options configure an audit. The zero value audits a public site safely. An
// audit only reads its Options, so one value may serve many at once.
type Options struct {
	// Fetcher makes the requests, and decides which addresses may be reached. Nil
	// means a guarded [fetch.HTTP] that is closed with the audit.
	Fetcher fetch.Fetcher
	// UserAgent is [fetch.DefaultUserAgent] if empty.
	UserAgent string
	// Header is sent only to the scheme, host and port of the audited URL.
	Header http.Header
	// Limits bound the audit's time, sizes and requests.
	Limits fetch.Limits
	// Resolver looks up index-ai's DNS record. If it is nil, the system's is used
	// when Fetcher is nil too, and otherwise nothing is looked up.
	Resolver indexai.Resolver

	// Pages asks for more than the given page. The score stays that page's alone. With many
	// pages or a rate, [fetch.Limits.Total] defaults to a minute, and a quarter of a second a
	// page up to six hours, and the time that the rate needs.
	Pages Pages

	// Checks are your own, run beside the built-in ones. They are reported, and
	// score only if Model names them.
	Checks []check.Check
	// Only and Skip choose checks by id or by the start of one, in any case:
	// "DSC", "MLI-I1", "IAI". Skip outranks Only. Only what the chosen checks need
	// is fetched.
	Only, Skip []string
	// Model gives the weights. Nil means [score.Default].
	Model *score.Model
	// Now is the time that dates are judged against. Zero means the clock.
	Now time.Time
	// Localized lets FCT-02 and ACT-01 accept keywords in the page's language, where
	// the method has only English. The scoring version then ends in "+localized".
	Localized bool
	// Kind says what the site is, which decides the advice that fits it. Empty means
	// that it is told from the page.
	Kind profile.Kind
	// Legibility sets the audience, and the criteria to skip with their reasons.
	Legibility legibility.Options
	// Browser, if set, runs the page's scripts for VIS-01. Package browser has one.
	Browser check.Browser
	// SnapshotModel, if set, is asked one question about the site. See [Snapshot].
	SnapshotModel llm.Model

	// Logger gets a debug record for each request. Nil logs nothing.
	Logger *slog.Logger
	// Progress, if set, is called as each check of the given page ends, on the goroutine of [Audit].
	Progress func(done, total int)
}

func (o Options) sessionOptions() fetch.Options {
	if o.Limits.Total == 0 {
		o.Limits.Total = visit.Pages(o.Pages).Deadline()
		if o.Browser != nil && visit.Pages(o.Pages).Many() {
			o.Limits.Total += 5 * time.Minute // for a page of each group
		}
	}
	return fetch.Options{Fetcher: o.Fetcher, UserAgent: o.UserAgent, Header: o.Header, Limits: o.Limits, Rate: o.Pages.Rate, Logger: o.Logger}
}

// The errors of [Audit], besides the context's own. Test for them with
// [errors.Is]. Packages indexai and axo return the same values.
var (
	// ErrURL means that the URL is malformed, or is not http or https.
	ErrURL error = fetch.ErrURL
	// ErrOptions means that the options cannot be used, as when two checks share
	// an id, or an id in Only, Skip or Model matches nothing.
	ErrOptions = fetch.ErrOptions
	// ErrBlocked means that the Fetcher refuses the site's address.
	ErrBlocked error = fetch.ErrBlocked
	// ErrUnreachable means that the site gave no response.
	ErrUnreachable = fetch.ErrUnreachable
)
