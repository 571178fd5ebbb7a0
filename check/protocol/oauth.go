package protocol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/oauthmeta"
	"github.com/readiness/readiness/internal/visit/sizelimit"
)

func oauthCheck() check.Check {
	return define(check.Info{
		ID: "PRO-19", Title: "OAuth discovery",
		Rule: "Follows the OAuth metadata of the site and of its MCP endpoint to their authorization servers, and to auth.md where one has agent_auth. Pass: every document is complete and names the right party. " +
			"Warn: something that MCP clients need is missing, such as PKCE, or an address is local. Fail: a required field is missing or wrong, or a named server has no metadata. NA: there is none.",
		Why:    "An agent that meets a 401 learns from this metadata where and how to get a token.",
		Fix:    "Name the authorization server in /.well-known/oauth-protected-resource, spelled exactly as its own issuer, and complete that server's metadata.",
		Source: "RFC 9728; RFC 8414; MCP authorization; auth.md",
	}, judgeOAuth, serverExample)
}

func registrationCheck() check.Check {
	return define(check.Info{
		ID: "PRO-20", Title: "Agent self-registration",
		Rule: "Goes by the OAuth metadata alone: nothing is registered. Pass: it advertises a way to register and get a token with no person. " +
			"Warn: an agent can register, but a person must approve its access. NA: there is no metadata, or it offers no registration.",
		Why:      "An agent that must wait for a person cannot finish its task in one go.",
		Fix:      "Consent is right for access to a person's data. For what an agent may do on its own account, offer registration with the client_credentials grant.",
		Source:   "RFC 7591; OAuth Client ID Metadata Documents; auth.md",
		Statuses: []check.Status{pass, warn, na},
	}, judgeRegistration, serverExample)
}

// serverExample keeps what the server's metadata already gives.
func serverExample(ctx context.Context, site *check.Site) string {
	var server oauthmeta.Server
	if found, err := oauthMetadata(ctx, site); err == nil && len(found.Servers) > 0 {
		server = found.Servers[0]
	}
	return snippet.JSON(`{
  "issuer": %s,
  "authorization_endpoint": %s,
  "token_endpoint": %s,
  "registration_endpoint": %s,
  "response_types_supported": ["TODO: each that the server supports, such as code"],
  "grant_types_supported": ["TODO: each that it supports; client_credentials needs no person"],
  "token_endpoint_auth_methods_supported": ["TODO: each that it supports, such as client_secret_basic"],
  "code_challenge_methods_supported": ["TODO: S256, once it supports PKCE"]
}`, cmp.Or(server.Issuer, "TODO: the authorization server's URL"),
		cmp.Or(server.AuthorizationEndpoint, "TODO: the URL at which a person approves"),
		cmp.Or(server.TokenEndpoint, "TODO: the URL that issues tokens"),
		cmp.Or(server.RegistrationEndpoint, "TODO: the URL at which a client registers"))
}

// oauthMetadata is that of the site's origin and of its MCP endpoint, together.
var oauthMetadata = check.Memo(func(ctx context.Context, site *check.Site) (oauthmeta.Metadata, error) {
	ask, origin := oauthGetter(site), site.Origin(ctx)
	resource, challenges := origin, []string(nil)
	if home := site.Homepage(ctx); home.Status == http.StatusUnauthorized {
		resource, challenges = home.URL, home.Header.Values("WWW-Authenticate")
	}
	own := oauthmeta.Discover(ctx, ask, resource, challenges)
	cards, err := mcpCards(ctx, site)
	if len(cards.leads) == 0 {
		return doubted(own, cards.unread...), err
	}
	// Asking for JSON alone keeps a server from opening an event stream.
	endpoint := cards.leads[0].url
	reply, failure := site.Fetch(ctx, fetch.Query{URL: endpoint, Header: http.Header{"Accept": {"application/json"}}, MaxBytes: 1, Allow: visit.NeverAct})
	if errors.Is(failure, visit.ErrCouldAct) {
		return doubted(own, check.Evidence{URL: endpoint, Note: failure.Error()}), err
	}
	server := oauthmeta.Discover(ctx, ask, endpoint, reply.Header.Values("WWW-Authenticate"))
	if failure != nil || visit.IsBusy(reply.Status) {
		server = doubted(server, check.Evidence{URL: endpoint, Note: "the MCP endpoint did not say whether it needs a token"})
	}
	if server.Resource != nil && own.Resource != nil && server.Resource.Resource == own.Resource.Resource {
		return server, err // the origin's document is the endpoint's, and is judged as that
	}
	return combine(server, own), err
})

// doubted makes the absence of metadata inconclusive, if a pointer to it may have gone unread.
func doubted(found oauthmeta.Metadata, unread ...check.Evidence) oauthmeta.Metadata {
	for _, e := range unread {
		if !found.Offered() {
			found.Unread, found.Inconclusive = append(found.Unread, problem(e, e.Note, false)), true
		}
	}
	return found
}

// combine adds b to a, without what they share.
func combine(a, b oauthmeta.Metadata) oauthmeta.Metadata {
	if a.Resource == nil {
		a.Resource = b.Resource
	}
	for _, s := range b.Servers {
		if !slices.ContainsFunc(a.Servers, func(t oauthmeta.Server) bool { return t.URL == s.URL }) {
			a.Servers = append(a.Servers, s)
		}
	}
	for _, p := range b.Problems {
		if !slices.ContainsFunc(a.Problems, func(q oauthmeta.Problem) bool { return q.URL == p.URL && q.Pointer == p.Pointer }) {
			a.Add(p)
		}
	}
	a.Unread, a.Inconclusive = append(a.Unread, b.Unread...), a.Inconclusive || b.Inconclusive
	return a
}

func oauthGetter(site *check.Site) oauthmeta.Get {
	return func(ctx context.Context, urls ...string) []oauthmeta.Answer {
		answers := make([]oauthmeta.Answer, len(urls))
		leads := guesses(urls...)
		for i := range leads {
			leads[i].maxBytes = sizelimit.Metadata(site.Limits())
		}
		for i, file := range get(ctx, site, leads) {
			if file.Found && file.Cut == nil {
				root, err := jsondoc.Parse(file.URL, file.Body)
				if !root.Has("issuer", "resource") && isStrayJSON(ctx, site, file, root, err) {
					file.Found, file.Inconclusive = false, false
				}
			}
			if answers[i] = (oauthmeta.Answer{Reply: file.Reply, Found: file.Found}); file.Inconclusive && !file.Found {
				answers[i].Err = errors.New(file.Problem)
			}
		}
		return answers
	}
}

func unreadOf(found oauthmeta.Metadata) (list []check.Evidence) {
	for _, p := range found.Unread {
		list = append(list, evidence(p))
	}
	return list
}

func judgeOAuth(ctx context.Context, site *check.Site) (check.Result, error) {
	found, err := oauthMetadata(ctx, site)
	r := review{site: site, unread: unreadOf(found)}
	r.merge(found.Report, false)
	var guides []lead
	for _, s := range found.Servers {
		r.describe(check.Evidence{URL: s.URL}, "OAuth metadata for the authorization server "+safetext.Quote(s.Issuer))
		if agent := s.AgentAuth; agent != nil && agent.Skill != "" {
			guides = follow(guides, lead{url: resolve(s.URL, agent.Skill), from: check.Evidence{URL: s.URL, Pointer: "/agent_auth/skill", Excerpt: agent.Skill}})
		} else if agent != nil {
			guides = follow(guides, lead{url: "/auth.md"})
		}
	}
	if found.Resource != nil {
		r.describe(check.Evidence{URL: found.Resource.URL}, "OAuth metadata for the resource "+safetext.Quote(found.Resource.Resource))
	}
	for i, file := range get(ctx, site, guides) {
		if r.arrived(guides[i], file) {
			r.note(check.Evidence{URL: file.URL}, "tells agents how to register")
		} else if guides[i].guessed() && !file.Inconclusive {
			r.warnAt(check.Evidence{URL: file.URL}, "a server has agent_auth, but there is no /auth.md to explain it")
		}
	}
	return r.result("The OAuth metadata", "There is no OAuth metadata."), err
}

func judgeRegistration(ctx context.Context, site *check.Site) (check.Result, error) {
	found, err := oauthMetadata(ctx, site)
	state, server := found.Registration()
	switch {
	case server == nil && found.Inconclusive:
		return unjudged(unreadOf(found)...), err
	case server == nil:
		return check.Result{Status: na, Message: "There is no usable authorization server metadata to advertise self-registration."}, err
	}
	_, way := server.Registration()
	result := check.Result{
		Inconclusive: found.Inconclusive && state != oauthmeta.Automatic,
		Evidence:     append([]check.Evidence{{URL: server.URL, Excerpt: strings.Join(server.GrantTypes, ", "), Note: "the grants that the server supports"}}, unreadOf(found)...),
	}
	switch state {
	case oauthmeta.Automatic:
		result.Status, result.Message = pass, "The metadata advertises fully automatic access, by "+way+". Only registering would prove it."
	case oauthmeta.Consent:
		result.Status, result.Message = warn, "An agent can register by "+way+", but a person must then approve its access."
	default:
		result.Status, result.Message = na, "The authorization server offers no self-registration, so a person must issue an agent's credentials."
	}
	return result, err
}
