// Package register finds out whether an agent can get credentials by itself, by
// doing so: RFC 7591 registration, a grant, and a call that needs the token.
package register

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit/oauthmeta"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/probe"
)

// The states of the indicator.
const (
	NotSupported = "not_supported"
	Partial      = "partial"
	Advertised   = "advertised"
	Ready        = "ready"
)

const maxProofs = 5

// An Outcome says how far an agent gets.
type Outcome struct {
	State, Detail string
	Tried         bool     // the service was asked to register a client
	Inconclusive  bool     // an outage, not the service, ended it
	Steps         []string // free of secrets
	Token         string   // "" unless one was granted
}

// FromMetadata judges by what the service publishes, and makes no request.
func FromMetadata(m *discover.Map) Outcome {
	state, server := m.OAuth.Registration()
	if state == oauthmeta.None {
		return Outcome{State: NotSupported, Inconclusive: m.OAuth.Inconclusive, Detail: "No metadata offers an agent a way to register."}
	}
	_, way := server.Registration()
	if state == oauthmeta.Consent {
		return Outcome{State: Partial, Detail: "The metadata offers " + way + ", but no grant that works without a person."}
	}
	return Outcome{State: Advertised, Detail: "The metadata offers " + way + "."}
}

// A Registrar registers at most one client of each kind, however often it is
// run. It is safe for concurrent use.
type Registrar struct {
	gateway *gateway.Gateway
	surface *discover.Map
	server  *oauthmeta.Server

	mu      sync.Mutex
	conn    *gateway.Conn
	steps   []string
	clients map[string]*client // by grant
}

// New returns a Registrar, which has made no request.
func New(g *gateway.Gateway, m *discover.Map) *Registrar {
	_, server := m.OAuth.Registration()
	return &Registrar{gateway: g, surface: m, server: server, clients: map[string]*client{}}
}

// A refusal is the service's own answer, and leaves an agent in that state.
type refusal struct{ state, detail string }

func (r *refusal) Error() string { return r.detail }

// Run goes as far as the service lets it.
func (r *Registrar) Run(ctx context.Context) Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	outcome := FromMetadata(r.surface)
	if r.server == nil || r.server.RegistrationEndpoint == "" {
		return outcome
	}
	token, err := r.obtain(ctx)
	outcome.Tried = true
	if err == nil {
		outcome.Token, err = token, r.prove(ctx, token)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		outcome.State, outcome.Detail = refused.state, refused.detail
	} else if err != nil {
		outcome.Inconclusive, outcome.Detail = true, "Registration broke off: "+gateway.Cause(err)+"."
	} else {
		outcome.State, outcome.Detail = Ready, "A client registered, got a token and made an authenticated call, with no person involved."
	}
	outcome.Detail, outcome.Steps = r.gateway.Secrets.Redact(outcome.Detail), r.steps
	return outcome
}

func (r *Registrar) step(format string, args ...any) {
	r.steps = append(r.steps, safetext.Excerpt(r.gateway.Secrets.Redact(fmt.Sprintf(format, args...)), 300))
}

func (r *Registrar) obtain(ctx context.Context) (token string, err error) {
	if r.conn, err = r.gateway.Open(ctx, gateway.Access{Writes: true, AuthServers: true}); err != nil {
		return "", err
	}
	defer r.conn.Close()
	r.steps = nil
	r.step("read %s", r.server.URL)
	err = &refusal{Partial, "A client can register, but every grant on offer needs a person."}
	if slices.Contains(r.server.GrantTypes, grantClient) && r.authMethod(true) != "" {
		token, err = r.clientCredentials(ctx)
	}
	if _, refused := errors.AsType[*refusal](err); refused && slices.Contains(r.server.GrantTypes, grantCode) && r.server.AuthorizationEndpoint != "" {
		token, err = r.authorizationCode(ctx)
	}
	return token, err
}

// prove looks for a call that is refused without the token and works with it.
func (r *Registrar) prove(ctx context.Context, token string) error {
	holder := new(gateway.Token)
	holder.Set(token, r.surface.Origins())
	rejected := false
	probes := probe.List(r.surface)
	for _, try := range append(probes[:min(len(probes), maxProofs)], probe.Probe{URL: r.resource()}) {
		without, err := try.Status(ctx, r.gateway, gateway.Access{})
		if gateway.IsOutage(err) {
			return err
		}
		if !gateway.IsDenial(without) {
			continue
		}
		with, err := try.Status(ctx, r.gateway, gateway.Access{Token: holder})
		if gateway.IsOutage(err) {
			return err
		}
		r.step("%s answered %d without the token and %d with it", try, without, with)
		if with/100 == 2 {
			return nil
		}
		rejected = rejected || gateway.IsDenial(with)
	}
	if rejected {
		return &refusal{Partial, "A client registered and got a token, but the service does not accept it."}
	}
	return &refusal{Advertised, "A client registered and got a token, but no call that needs one was found to try it on."}
}

func (r *Registrar) resource() string {
	if described := r.surface.OAuth.Resource; described != nil {
		return cmp.Or(described.Resource, r.surface.Resource)
	}
	return r.surface.Resource
}

// Close deletes the clients that were registered, where the server offers that
// (RFC 7592) below its registration endpoint.
func (r *Registrar) Close(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, grant := range []string{grantClient, grantCode} {
		c := r.clients[grant]
		if c == nil || c.ManageToken == "" || !isBelow(c.ManageURL, r.server.RegistrationEndpoint) {
			continue
		}
		conn, err := r.gateway.Open(ctx, gateway.Access{Writes: true, AuthServers: true, Time: r.gateway.Limits().Request})
		if err != nil {
			return
		}
		header := http.Header{"Authorization": {"Bearer " + c.ManageToken}}
		_, _ = conn.Do(ctx, fetch.Query{Method: http.MethodDelete, URL: c.ManageURL, Header: header, MaxRedirects: -1}) // the result does not depend on it
		conn.Close()
	}
}

func isBelow(address, parent string) bool {
	u, err := url.Parse(address)
	return err == nil && !strings.Contains(u.Path, "..") && strings.HasPrefix(address, strings.TrimSuffix(parent, "/")+"/")
}
