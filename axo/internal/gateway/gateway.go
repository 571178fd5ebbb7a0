// Package gateway is the only way to the service. Below every redirect, library
// and tool, it decides which hosts may be reached, whether anything may be
// written, and which origin gets which credential.
package gateway

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/internal/secret"
)

// A Credential is a header for one origin, or for the service's own if empty.
type Credential struct{ Origin, Header, Value string }

// A Gateway stands before one service. It is safe for concurrent use.
type Gateway struct {
	Secrets secret.Set

	typed       string
	root        *url.URL
	bare        bool
	opts        fetch.Options
	owned       *fetch.HTTP
	hosts       map[string]bool
	credentials []Credential
	authServers sync.Map
}

// New checks its arguments and makes no request. Close must be called.
func New(ctx context.Context, rawURL string, opts fetch.Options, hosts []string, credentials []Credential) (*Gateway, error) {
	trial, err := fetch.NewSession(ctx, rawURL, opts)
	if err != nil {
		return nil, err
	}
	defer trial.Close()
	g := &Gateway{typed: rawURL, opts: opts}
	g.opts.Limits, g.opts.UserAgent = trial.Limits(), trial.UserAgent()
	if g.root, g.bare, err = fetch.ParseURL(rawURL); err != nil {
		return nil, err
	}
	g.Secrets.Public = strings.Join(append([]string{g.root.String()}, hosts...), " ")
	if g.hosts, err = listedHosts(hosts); err != nil {
		return nil, err
	}
	for _, c := range credentials {
		if err := g.addCredential(c); err != nil {
			return nil, err
		}
	}
	for name, values := range opts.Header {
		for _, value := range values {
			if maybeSecret(name, value) {
				g.Secrets.AddHeader(name, value)
			}
		}
	}
	if opts.Fetcher == nil {
		g.owned = fetch.NewHTTP(fetch.HTTPOptions{})
		g.opts.Fetcher = g.owned
	}
	return g, nil
}

func maybeSecret(name, value string) bool {
	name = strings.ToLower(name)
	plain := strings.HasPrefix(name, "accept") || strings.HasSuffix(name, "version") || strings.HasSuffix(name, "host") ||
		name == "user-agent" || name == "content-type" || name == "cache-control"
	return !plain && !strings.Contains(value, "://")
}

func (g *Gateway) addCredential(c Credential) error {
	c.Header = http.CanonicalHeaderKey(cmp.Or(c.Header, "Authorization"))
	if !httpguts.ValidHeaderFieldName(c.Header) || !httpguts.ValidHeaderFieldValue(c.Value) {
		return fmt.Errorf("%w: a credential's header name or value holds a character that HTTP forbids", fetch.ErrOptions)
	}
	if !g.Secrets.AddHeader(c.Header, c.Value) {
		return fmt.Errorf("%w: the credential for header %s has fewer than %d characters, too few to find and mask in replies",
			fetch.ErrOptions, c.Header, secret.MinLength)
	}
	if c.Origin != "" {
		u, _, err := fetch.ParseURL(c.Origin)
		if err != nil {
			return fmt.Errorf("%w: a credential's origin is not one such as https://api.example.com", fetch.ErrOptions)
		}
		if c.Origin = weburl.Origin(u); !g.InScope(u) {
			return fmt.Errorf("%w: a credential is for %s, outside the service's domain; list it as an allowed host",
				fetch.ErrOptions, safetext.Quote(c.Origin))
		}
	}
	g.credentials = append(g.credentials, c)
	return nil
}

// Close ends the connections of a Fetcher that the Gateway made itself.
func (g *Gateway) Close() {
	if g.owned != nil {
		_ = g.owned.Close()
	}
}

// Root returns the URL that the caller gave.
func (g *Gateway) Root() *url.URL { return new(*g.root) }

// Limits returns the limits, with the defaults filled in.
func (g *Gateway) Limits() fetch.Limits { return g.opts.Limits }

// UserAgent returns the User-Agent that is sent.
func (g *Gateway) UserAgent() string { return g.opts.UserAgent }

// HasCredential reports whether the caller gave a credential for u's origin.
func (g *Gateway) HasCredential(u *url.URL) bool {
	for _, c := range g.credentials {
		if g.isFor(c, u) {
			return true
		}
	}
	return false
}

func (g *Gateway) isFor(c Credential, u *url.URL) bool {
	if c.Origin != "" {
		return c.Origin == weburl.Origin(u)
	}
	// A bare host's fallback to plain HTTP is safe only where nobody can listen in.
	return u.Host == g.root.Host && (u.Scheme == g.root.Scheme || g.bare && weburl.IsLoopback(u.Hostname()))
}
