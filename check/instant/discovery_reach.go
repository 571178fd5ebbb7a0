package instant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/visit/wall"
)

const letUsThrough = "Let well-behaved bots reach the page without a challenge: an agent that runs no scripts cannot pass one."

func judgeHTTPS(ctx context.Context, site *check.Site) check.Result {
	home := site.Homepage(ctx)
	var evidence []check.Evidence
	for _, hop := range home.Via() {
		evidence = append(evidence, check.Evidence{URL: hop, Note: "redirects"})
	}
	r := verdict(fail, "The page "+home.Problem+".", append(evidence, home.Evidence())...)
	r.Inconclusive = home.Challenge != ""
	switch {
	case home.Err != nil:
		r.Message = "The page could not be loaded: " + home.Problem + "."
		r.Inconclusive = home.Inconclusive && !httpsIsAbsent(home.Err)
		r.Fix = connectionFix(home.Err)
	case home.Status != http.StatusOK:
		if r.Inconclusive = home.Inconclusive; home.Challenge != "" {
			r.Fix = letUsThrough
		}
	case strings.HasPrefix(home.URL, "https:"):
		r.Status, r.Message = pass, "The page answers 200 over HTTPS."
		if hops := len(evidence); hops > 0 {
			r.Message = "The page answers 200 over HTTPS after " + prose.Count(hops, "redirect") + "."
		}
		if home.OldTLS != "" {
			r.Message += " Its TLS is outdated: it uses " + home.OldTLS + ", which browsers accept and some agents' HTTP clients refuse."
		}
	default:
		judgePlainHTTP(ctx, site, &r)
	}
	return r
}

// httpsIsAbsent reports whether an error shows for certain that there is no
// working HTTPS, where an outage would only hide it.
func httpsIsAbsent(err error) bool {
	var failure *fetch.Error
	if errors.As(err, &failure) && failure.Failure == fetch.ErrRefused {
		neverAnswered := len(failure.Via) == 0 || strings.HasPrefix(failure.Via[0], "http:")
		return strings.HasPrefix(failure.URL, "https:") && neverAnswered
	}
	return errors.Is(err, fetch.ErrCertificate)
}

func connectionFix(err error) string {
	switch {
	case errors.Is(err, fetch.ErrCertificate):
		return "Install a certificate that is current, names this host and comes with its full chain. To audit a site with a private authority, trust that authority (--cacert)."
	case errors.Is(err, fetch.ErrRedirects):
		return "Send visitors to the final address in one redirect, and make sure that no redirect depends on a cookie."
	}
	return ""
}

func judgePlainHTTP(ctx context.Context, site *check.Site, r *check.Result) {
	secureURL := "https" + strings.TrimPrefix(site.Origin(ctx), "http") + "/"
	secure := site.Document(ctx, secureURL)
	r.Inconclusive = r.Inconclusive || secure.Challenge != ""
	r.Example = snippet.Text("HTTP/1.1 301 Moved Permanently\nLocation: %s", secureURL)
	outcome := secure.Problem
	switch {
	case secure.Status != http.StatusOK:
		r.Inconclusive = r.Inconclusive || secure.Inconclusive && !httpsIsAbsent(secure.Err)
		r.Message = "The page is served over plain HTTP, and HTTPS does not work: " + outcome + "."
		r.Fix = "Serve the site over HTTPS with a valid certificate, and redirect every HTTP request to it."
	case strings.HasPrefix(secure.URL, "https:"):
		outcome = cmp.Or(outcome, "answered 200")
		r.Status, r.Message = warn, "HTTPS works, but plain HTTP serves the page and does not redirect to it."
		r.Fix = "Redirect every HTTP request to HTTPS."
	default:
		outcome = "redirects to " + secure.URL
		r.Message = "HTTPS redirects to plain HTTP."
		r.Fix = "Turn the redirect around: send HTTP to HTTPS, and serve the page there."
	}
	r.Evidence = append(r.Evidence, check.Evidence{URL: secureURL, Note: outcome})
}

// A botVisit is what the homepage gave to one bot's user agent.
type botVisit struct {
	blocked bool
	unknown bool
	outcome string
}

func judgeEdgeBlocking(ctx context.Context, site *check.Site) check.Result {
	home := site.Homepage(ctx)
	if !home.Found {
		r := verdict(pass, "Not tested: there is no real page to compare the bots' replies with.", home.Evidence())
		r.Inconclusive = true
		return r
	}
	tokens := []string{"OAI-SearchBot", "ClaudeBot", "PerplexityBot"}
	queries := make([]fetch.Query, len(tokens))
	for i, token := range tokens {
		bot, _ := aibot.Find(token)
		queries[i] = fetch.Query{URL: home.URL, Page: true, MaxBytes: sitedata.SampleBytes, Header: http.Header{"User-Agent": {bot.UserAgent}}}
	}
	r := verdict(pass, "The page blocks none of the user agents of OAI-SearchBot, ClaudeBot and PerplexityBot.")
	var blocked, refused []string
	onlyThrottled := true
	for i, file := range site.Files(ctx, queries...) {
		got := newBotVisit(ctx, file.Reply, file.Err, home)
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL, Note: "as " + tokens[i] + ": " + got.outcome})
		r.Inconclusive = r.Inconclusive || got.unknown
		bot := tokens[i] + " (" + strings.TrimPrefix(got.outcome, "answered ") + ")"
		if got.blocked {
			blocked = append(blocked, bot)
			onlyThrottled = onlyThrottled && visit.IsThrottled(file.Status)
		} else if file.Status != http.StatusOK {
			refused = append(refused, bot)
		}
	}
	if len(blocked) == 0 {
		if len(refused) > 0 {
			r.Message = "No bot got a 403, a 429 or a challenge, which is all that the rule counts; but the page did not come as " + prose.List(refused) + "."
		} else if r.Inconclusive {
			r.Message = "No block was seen, but not every request made as a bot got a whole answer."
		}
		return r
	}
	r.Status, r.Inconclusive = warn, false
	r.Message = "Possible blocking at the edge: we get a 200, but not as " + prose.List(blocked) + "."
	if onlyThrottled {
		again, err := site.Fetch(ctx, fetch.Query{URL: home.URL, Page: true, Attempt: 2, MaxBytes: sitedata.SampleBytes})
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL, Note: "as ourselves again: " + outcomeOf(again, err)})
		if r.Inconclusive = isOutage(again, err); r.Inconclusive {
			r.Message += " Our own repeat fared no better, so this may be plain rate limiting."
		}
	}
	return r
}

func newBotVisit(ctx context.Context, reply fetch.Reply, err error, home check.Document) botVisit {
	v := botVisit{outcome: outcomeOf(reply, err)}
	v.blocked = reply.Status == http.StatusForbidden || visit.IsThrottled(reply.Status)
	// A cut body is not searched: the start of a long page has as little text as a challenge.
	body := reply.Body
	if reply.Cut != nil || body == home.Body {
		body = ""
	}
	if sign, ok := wall.Detect(ctx, reply.Status, reply.Header.Get, body, nil); ok {
		v.blocked, v.outcome = true, v.outcome+" with a challenge from "+sign.Vendor
	}
	v.unknown = isOutage(reply, err) || reply.Cut != nil && !errors.Is(reply.Cut, fetch.ErrLimit)
	return v
}

func isOutage(reply fetch.Reply, err error) bool {
	return err != nil || visit.IsBusy(reply.Status)
}

func outcomeOf(reply fetch.Reply, err error) string {
	var failure *fetch.Error
	switch {
	case errors.As(err, &failure):
		return failure.Detail
	case err != nil:
		return err.Error()
	}
	return fmt.Sprint("answered ", reply.Status)
}
