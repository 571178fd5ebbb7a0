package oauthmeta

import (
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// readResource judges a resource's document, and returns the servers to follow.
func (d *discovery) readResource(root jsondoc.Value) []issuer {
	id := root.Get("resource")
	if u := d.URL(id); u == nil || !d.describesAsked(id, u) {
		return nil // RFC 9728 forbids using the rest
	}
	d.Resource = &Resource{URL: root.URL(), Resource: id.Text(), Scopes: d.list(root.Get("scopes_supported"))}
	servers := root.Get("authorization_servers")
	if d.Optional(servers, jsondoc.Array); servers.Len() == 0 && servers.Kind() != jsondoc.String {
		d.Warn(servers, "names no server, and MCP clients need one")
	}
	var issuers []issuer
	for item := range servers.Items() {
		u := d.SecureURL(item)
		if u != nil && len(issuers) < maxServers && !slices.Contains(d.Resource.AuthorizationServers, item.Text()) {
			d.Resource.AuthorizationServers = append(d.Resource.AuthorizationServers, item.Text())
			issuers = append(issuers, newIssuer(item, u))
		}
	}
	return issuers
}

// describesAsked accepts the URL asked about and, as the document may be the
// whole origin's, any path above it. Another spelling of the host, or a path
// elsewhere on it, may well be right for the clients that ask there.
func (d *discovery) describesAsked(id jsondoc.Value, u *url.URL) bool {
	asked := d.origin + issuerPath(d.asked)
	switch {
	case strings.HasPrefix(asked+"/", weburl.Origin(u)+issuerPath(u)+"/"):
	case u.Scheme == d.asked.Scheme && weburl.Same(u, d.asked) && weburl.Port(u) == weburl.Port(d.asked):
		d.Warn(id, "is not "+asked+", so a client that asks about that URL must discard it")
	default:
		d.Fail(id, "must be "+asked+", the URL that the document is published for")
		return false
	}
	return true
}

// onlySignsTokens tells the OpenID document of an issuer of workload
// identities, which has keys and offers nobody a way in.
func onlySignsTokens(root jsondoc.Value) bool {
	return strings.HasSuffix(root.URL(), openIDPath) && root.Has("jwks_uri") && !root.Has("authorization_endpoint", "token_endpoint")
}

// readServer judges a server's document. named is the issuer as the resource
// gave it, or "" for a document found at the resource's own origin.
func (d *discovery) readServer(root jsondoc.Value, named string) {
	trusted := d.isIssuer(root.Get("issuer"), named)
	s := Server{
		URL:                  root.URL(),
		Issuer:               root.Get("issuer").Text(),
		ResponseTypes:        d.Strings(root.Get("response_types_supported")),
		GrantTypes:           d.list(root.Get("grant_types_supported"), "authorization_code", "implicit"),
		AuthMethods:          d.list(root.Get("token_endpoint_auth_methods_supported"), "client_secret_basic"),
		CodeChallengeMethods: d.list(root.Get("code_challenge_methods_supported")),
		Scopes:               d.list(root.Get("scopes_supported")),
	}
	code := slices.Contains(s.GrantTypes, "authorization_code")
	s.AuthorizationEndpoint = d.endpoint(root.Get("authorization_endpoint"), code || slices.Contains(s.GrantTypes, "implicit"))
	s.TokenEndpoint = d.endpoint(root.Get("token_endpoint"), !slices.Equal(s.GrantTypes, []string{"implicit"}))
	s.RegistrationEndpoint = d.endpoint(root.Get("registration_endpoint"), false)
	s.DeviceAuthorizationEndpoint = d.endpoint(root.Get("device_authorization_endpoint"), false)
	documents := root.Get("client_id_metadata_document_supported")
	s.ClientIDDocuments = d.Optional(documents, jsondoc.Bool) && documents.Raw() == "true"
	if code && !slices.Contains(s.CodeChallengeMethods, "S256") {
		d.Warn(root.Get("code_challenge_methods_supported"), "does not list S256, so MCP clients refuse the server")
	}
	if agent := root.Get("agent_auth"); d.Optional(agent, jsondoc.Object) {
		s.AgentAuth = d.readAgentAuth(agent)
	}
	if trusted {
		d.Servers = append(d.Servers, s)
	}
}

// isIssuer reports whether the document speaks for the server that was meant.
func (d *discovery) isIssuer(at jsondoc.Value, named string) bool {
	u, got := d.SecureURL(at), at.Text()
	switch {
	case u == nil:
		return false
	case named != "" && got != named:
		d.Fail(at, "must be exactly "+safetext.Quote(named)+", as the resource names it")
		return strings.TrimSuffix(got, "/") == strings.TrimSuffix(named, "/")
	case named != "" || weburl.Origin(u)+issuerPath(u) == d.origin:
		return true
	case issuerPath(u) == "" && weburl.Same(u, d.asked) && weburl.Port(u) == weburl.Port(d.asked):
		d.Warn(at, "is not "+d.origin+", so a client that asks there must discard it")
		return true
	}
	d.Fail(at, "must be "+d.origin+", the origin that the document is published for")
	return false
}

func (d *discovery) readAgentAuth(agent jsondoc.Value) *AgentAuth {
	endpoint := agent.Get("identity_endpoint")
	if former := agent.Get("register_uri"); !endpoint.Exists() && former.Exists() {
		d.Warn(former, "is the former name of identity_endpoint")
		endpoint = former
	}
	return &AgentAuth{
		IdentityEndpoint: d.endpoint(endpoint, true),
		IdentityTypes:    d.Strings(agent.Get("identity_types_supported")),
		Skill:            agent.Get("skill").Text(),
	}
}

func (d *discovery) endpoint(v jsondoc.Value, required bool) string {
	if !required && !v.Exists() || d.SecureURL(v) == nil {
		return ""
	}
	return v.Text()
}

func (d *discovery) list(v jsondoc.Value, fallback ...string) []string {
	if !v.Exists() {
		return fallback
	}
	return d.Strings(v)
}
