// Package probe tries a credential on calls that only read and need no argument.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
)

const maxTries = 10

var (
	aboutTheCaller = regexp.MustCompile(`(?i)/(?:me|user|whoami|account|self|profile)/?$`)
	mayAct         = regexp.MustCompile(`(?i)log-?out|sign-?out|revoke|delete|reset|refresh|token|auth`)
	writtenRead    = regexp.MustCompile(`\bGET +((?:https?://|/)[\w./:-]*\w)(?:[\s?]|$)`)
)

// A Probe is a GET of its URL, or the listing of an MCP server's tools there.
type Probe struct {
	URL string
	MCP bool
}

func (p Probe) String() string {
	if p.MCP {
		return "MCP at " + p.URL
	}
	return "GET " + p.URL
}

// List returns the surface's probes, those likeliest to need a credential first.
func List(m *discover.Map) []Probe {
	var locked, secured, others []Probe
	for _, e := range m.Entries {
		if e.Locked {
			locked = append(locked, Probe{URL: e.URL, MCP: true})
		}
		if e.Spec == nil {
			continue
		}
		for _, op := range e.Spec.Operations {
			switch p := (Probe{URL: e.Spec.Servers[0] + op.Path}); {
			case op.Method != http.MethodGet || op.NeedsInput() || mayAct.MatchString(op.Path):
			case op.Secured:
				secured = append(secured, p)
			default:
				others = append(others, p)
			}
		}
	}
	if len(secured)+len(others) == 0 {
		others = inProse(m)
	}
	return slices.Concat(locked, plainestFirst(secured), plainestFirst(others))
}

func inProse(m *discover.Map) (probes []Probe) {
	root := weburl.NewBase(m.Root)
	for _, e := range m.Of(discover.Docs, discover.LLMSTxt) {
		for _, match := range writtenRead.FindAllStringSubmatch(e.Text, maxTries) {
			address, err := root.Text(match[1])
			if p := (Probe{URL: address}); err == nil && !mayAct.MatchString(weburl.Path(address)) && !slices.Contains(probes, p) {
				probes = append(probes, p)
			}
		}
	}
	return probes
}

// plainestFirst keeps calls for administrators, which lie deep, from coming first.
func plainestFirst(probes []Probe) []Probe {
	depth := func(p Probe) int {
		if aboutTheCaller.MatchString(p.URL) {
			return 0
		}
		return strings.Count(p.URL, "/")
	}
	slices.SortStableFunc(probes, func(a, b Probe) int { return cmp.Compare(depth(a), depth(b)) })
	return probes
}

// Status makes the call.
func (p Probe) Status(ctx context.Context, g *gateway.Gateway, access gateway.Access) (int, error) {
	if p.MCP {
		return p.listTools(ctx, g, access)
	}
	conn, err := g.Open(ctx, access)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	reply, err := conn.Do(ctx, fetch.Query{URL: p.URL, MaxRedirects: -1, MaxBytes: 1 << 10})
	return reply.Status, err
}

func (p Probe) listTools(ctx context.Context, g *gateway.Gateway, access gateway.Access) (int, error) {
	session, err := mcpclient.Connect(ctx, g, access, p.URL)
	if err == nil {
		defer session.Close()
		_, err = session.Tools(ctx)
	}
	if refused, ok := errors.AsType[*mcpclient.StatusError](err); ok {
		return refused.Status, nil
	} else if err != nil {
		return 0, err
	}
	return http.StatusOK, nil
}

// Refusal says how the service refused one of the caller's credentials, or is "". One
// call that it opens proves a credential good, since others may need wider rights.
func Refusal(ctx context.Context, g *gateway.Gateway, m *discover.Map) string {
	all := List(m)
	for _, origin := range m.Origins() {
		probes := slices.DeleteFunc(slices.Clone(all), func(p Probe) bool {
			u, err := url.Parse(p.URL)
			return err != nil || weburl.Origin(u) != origin || !g.HasCredential(u)
		})
		if refusal := refusalOf(ctx, g, probes[:min(len(probes), maxTries)]); refusal != "" {
			return refusal
		}
	}
	return ""
}

func refusalOf(ctx context.Context, g *gateway.Gateway, probes []Probe) string {
	var refused, forbidden string
	answered := false
	for _, p := range probes {
		with, _ := p.Status(ctx, g, gateway.Access{Credentials: true})
		without, _ := p.Status(ctx, g, gateway.Access{})
		answer := fmt.Sprintf("%s answered %d", p, with)
		switch {
		case with/100 == 2 && gateway.IsDenial(without):
			return ""
		case with/100 == 2:
			answered = true
		case with == http.StatusUnauthorized || with == http.StatusForbidden && without == http.StatusForbidden:
			refused = cmp.Or(refused, answer)
		case with == http.StatusForbidden:
			forbidden = cmp.Or(forbidden, answer)
		}
	}
	// A 403 that only the credential gets may mean a good one with narrow rights.
	if answered {
		return refused
	}
	return cmp.Or(refused, forbidden)
}
