// Package oauthmeta finds and judges a service's OAuth metadata: the protected
// resource's (RFC 9728) and its authorization servers' (RFC 8414, or OpenID
// Connect Discovery). It only reads: nothing here registers a client.
package oauthmeta

import (
	"slices"

	"github.com/readiness/readiness/internal/format/jsondoc"
)

// A Problem is one thing wrong with the metadata.
type Problem = jsondoc.Problem

// Metadata is what a service says about authorization.
type Metadata struct {
	// Resource is nil if there is no such document, or it describes another resource.
	Resource *Resource
	// Servers leaves out any whose document names another issuer. A URL in one
	// is https, or http on a loopback host; otherwise it is left empty.
	Servers []Server
	// Report holds the Problems, and counts Errors and Warnings.
	jsondoc.Report
	// Inconclusive means that an outage or a limit hid a document that mattered.
	Inconclusive bool
	// Unread says which, and why.
	Unread []Problem
}

// Offered reports whether any metadata was found or pointed at, usable or not.
func (m Metadata) Offered() bool { return m.Resource != nil || len(m.Servers)+len(m.Problems) > 0 }

// A Resource is a protected resource's metadata.
type Resource struct {
	URL                  string // of the document
	Resource             string // the identifier to send as the "resource" parameter
	AuthorizationServers []string
	Scopes               []string
}

// A Server is an authorization server's metadata, with the RFC's defaults filled in.
type Server struct {
	URL                         string // of the document
	Issuer                      string
	AuthorizationEndpoint       string
	TokenEndpoint               string
	RegistrationEndpoint        string // RFC 7591
	DeviceAuthorizationEndpoint string
	ResponseTypes               []string
	GrantTypes                  []string
	AuthMethods                 []string // at the token endpoint
	CodeChallengeMethods        []string
	Scopes                      []string
	ClientIDDocuments           bool       // a client's id may be the URL of its own metadata
	AgentAuth                   *AgentAuth // nil unless the server follows auth.md
}

// AgentAuth is the agent_auth member that auth.md adds to server metadata.
type AgentAuth struct {
	IdentityEndpoint string
	IdentityTypes    []string
	Skill            string // the URL of auth.md, if the server gives it
}

// A State says how far an agent could get by itself, going by the metadata.
// Later states are better.
type State int

// The states. Only registering proves Automatic: a server may still demand an
// initial token, or grant less than was asked.
const (
	None      State = iota // a person must issue the credentials
	Consent                // an agent can register, but a person must approve its access
	Automatic              // an agent can register and get a token
)

// String returns "none", "consent" or "automatic".
func (s State) String() string { return [...]string{"none", "consent", "automatic"}[s] }

// Registration returns the best state of any server, and the first server that
// has it. The server is nil if there are none.
func (m Metadata) Registration() (State, *Server) {
	var best *Server
	state := None
	for i := range m.Servers {
		if s, _ := m.Servers[i].Registration(); best == nil || s > state {
			state, best = s, &m.Servers[i]
		}
	}
	return state, best
}

// Registration returns the server's state, and the way to register in words.
func (s *Server) Registration() (state State, way string) {
	const dynamic, documents, agent = "dynamic client registration", "client ID metadata documents", "auth.md agent registration"
	machine := s.TokenEndpoint != "" && slices.Contains(s.GrantTypes, "client_credentials")
	confidential := slices.ContainsFunc(s.AuthMethods, func(m string) bool { return m != "none" })
	agents := s.AgentAuth != nil && s.AgentAuth.IdentityEndpoint != ""
	switch {
	case s.RegistrationEndpoint != "" && machine && confidential:
		return Automatic, dynamic
	case s.ClientIDDocuments && machine && slices.Contains(s.AuthMethods, "private_key_jwt"):
		return Automatic, documents
	case agents && slices.Contains(s.AgentAuth.IdentityTypes, "anonymous"):
		return Automatic, agent
	case s.RegistrationEndpoint != "":
		return Consent, dynamic
	case s.ClientIDDocuments:
		return Consent, documents
	case agents:
		return Consent, agent
	}
	return None, ""
}
