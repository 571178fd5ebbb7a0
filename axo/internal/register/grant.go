package register

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/gateway"
)

const (
	grantClient = "client_credentials"
	grantCode   = "authorization_code"
	// callback is never listened on or requested: the code is read off the redirect.
	callback     = "http://127.0.0.1:33418/callback"
	maxRedirects = 8
)

type client struct {
	ID          string `json:"client_id"`
	Secret      string `json:"client_secret"`
	AuthMethod  string `json:"token_endpoint_auth_method"`
	ManageURL   string `json:"registration_client_uri"`
	ManageToken string `json:"registration_access_token"`
}

// authMethod picks how the client will prove itself, or "" if it cannot.
func (r *Registrar) authMethod(confidential bool) string {
	for _, method := range []string{"none", "client_secret_basic", "client_secret_post"} {
		if slices.Contains(r.server.AuthMethods, method) && (method != "none" || !confidential) {
			return method
		}
	}
	return ""
}

// post decodes a success into reply. Any other answer is a refusal that leaves
// the agent in state. No redirect is followed, since the body may hold a secret.
func (r *Registrar) post(ctx context.Context, q fetch.Query, reply any, state, what string) error {
	q.Method, q.MaxRedirects = http.MethodPost, -1
	q.Header.Set("Accept", "application/json")
	answer, err := r.conn.Unmasked(ctx, q)
	if err = cmp.Or(err, answer.Cut); err != nil {
		return err
	}
	r.step("POST %s answered %d", q.URL, answer.Status)
	if answer.Status == http.StatusTooManyRequests || answer.Status >= http.StatusInternalServerError {
		return fmt.Errorf("%s answered %d", q.URL, answer.Status)
	}
	if answer.Status/100 == 2 && json.Unmarshal([]byte(answer.Body), reply) == nil {
		return nil
	}
	var fault struct{ Error string }
	_ = json.Unmarshal([]byte(answer.Body), &fault) // the status is enough without it
	code := safetext.Excerpt(r.gateway.Secrets.Redact(fault.Error), 60)
	return &refusal{state, fmt.Sprintf("The server refused %s: %s.", what, strings.TrimSpace(fmt.Sprint(answer.Status, " ", code)))}
}

func (r *Registrar) register(ctx context.Context, grant string) (*client, error) {
	if c := r.clients[grant]; c != nil {
		r.step("registered earlier in this evaluation")
		return c, nil
	}
	c := &client{AuthMethod: cmp.Or(r.authMethod(grant == grantClient), "none")}
	request := map[string]any{
		"client_name": "axo evaluation", "grant_types": []string{grant}, "token_endpoint_auth_method": c.AuthMethod,
		"redirect_uris": []string{callback}, "application_type": "native", "response_types": []string{"code"},
	}
	if grant == grantClient {
		request["response_types"] = []string{}
		delete(request, "application_type")
	}
	if scope := r.scope(); scope != "" {
		request["scope"] = scope
	}
	body, _ := json.Marshal(request) // strings always encode
	q := fetch.Query{URL: r.server.RegistrationEndpoint, Header: http.Header{"Content-Type": {"application/json"}}, Body: string(body)}
	// Having one client already shows that an agent can have an identity.
	state := NotSupported
	if len(r.clients) > 0 {
		state = Partial
	}
	if err := r.post(ctx, q, c, state, "to register a client"); err != nil {
		return nil, err
	}
	r.gateway.Secrets.Add(c.Secret)
	r.gateway.Secrets.Add(c.ManageToken)
	if c.ID == "" {
		return nil, &refusal{state, "The server answered the registration without a client_id."}
	}
	r.clients[grant] = c
	return c, nil
}

func (r *Registrar) scope() string {
	if resource := r.surface.OAuth.Resource; resource != nil {
		return strings.Join(resource.Scopes, " ")
	}
	return ""
}

// audience adds the scope, and the resource indicator of RFC 8707.
func (r *Registrar) audience(form url.Values) url.Values {
	if r.surface.OAuth.Resource != nil {
		form.Set("resource", r.resource())
	}
	if scope := r.scope(); scope != "" && !form.Has("code") {
		form.Set("scope", scope)
	}
	return form
}

func (r *Registrar) token(ctx context.Context, c *client, form url.Values) (string, error) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	switch {
	case c.Secret == "" || c.AuthMethod == "none":
		form.Set("client_id", c.ID)
	case c.AuthMethod == "client_secret_post":
		form.Set("client_id", c.ID)
		form.Set("client_secret", c.Secret)
	default:
		pair := url.QueryEscape(c.ID) + ":" + url.QueryEscape(c.Secret)
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	var granted struct {
		Token string `json:"access_token"`
	}
	q := fetch.Query{URL: r.server.TokenEndpoint, Header: header, Body: r.audience(form).Encode()}
	if err := r.post(ctx, q, &granted, Partial, "the new client a token"); err != nil {
		return "", err
	}
	if !httpguts.ValidHeaderFieldValue(granted.Token) || !r.gateway.Secrets.Add(granted.Token) {
		return "", &refusal{Partial, "The token endpoint answered without a usable access_token."}
	}
	return granted.Token, nil
}

func (r *Registrar) clientCredentials(ctx context.Context) (string, error) {
	c, err := r.register(ctx, grantClient)
	if err != nil {
		return "", err
	}
	return r.token(ctx, c, url.Values{"grant_type": {grantClient}})
}

// authorizationCode runs the flow with PKCE (RFC 7636).
func (r *Registrar) authorizationCode(ctx context.Context) (string, error) {
	c, err := r.register(ctx, grantCode)
	if err != nil {
		return "", err
	}
	start, err := url.Parse(r.server.AuthorizationEndpoint)
	if err != nil {
		return "", err
	}
	verifier, state := rand.Text()+rand.Text(), rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	query := r.audience(start.Query())
	for name, value := range map[string]string{
		"response_type": "code", "client_id": c.ID, "redirect_uri": callback, "state": state,
		"code_challenge": base64.RawURLEncoding.EncodeToString(challenge[:]), "code_challenge_method": "S256",
	} {
		query.Set(name, value)
	}
	start.RawQuery = query.Encode()
	back, err := r.authorize(ctx, start)
	if err != nil {
		return "", err
	}
	if back.Get("state") != state || back.Get("code") == "" || back.Has("iss") && back.Get("iss") != r.server.Issuer {
		return "", &refusal{Partial, "A client registered, but authorization ended without a valid code."}
	}
	r.step("%s granted a code without asking anyone", r.server.AuthorizationEndpoint)
	return r.token(ctx, c, url.Values{"grant_type": {grantCode}, "code": {back.Get("code")}, "redirect_uri": {callback}, "code_verifier": {verifier}})
}

// authorize follows redirects to the callback. It never submits a form: a page
// on the way means that a person must act.
func (r *Registrar) authorize(ctx context.Context, at *url.URL) (url.Values, error) {
	consent := &refusal{Partial, "A client registered, but a person must sign in or approve it on a page."}
	jar, _ := cookiejar.New(nil) // it never fails
	for range maxRedirects {
		request := http.Request{Header: http.Header{}}
		for _, cookie := range jar.Cookies(at) {
			request.AddCookie(cookie)
		}
		reply, err := r.conn.Unmasked(ctx, fetch.Query{URL: at.String(), Header: request.Header, Page: true, MaxRedirects: -1})
		if errors.Is(err, gateway.ErrScope) {
			r.step("authorization goes on at %s", at.Host)
			return nil, consent
		} else if err != nil {
			return nil, err
		}
		jar.SetCookies(at, (&http.Response{Header: http.Header{"Set-Cookie": reply.Header.Values("Set-Cookie")}}).Cookies())
		next, err := at.Parse(reply.Header.Get("Location"))
		if reply.Status/100 != 3 || err != nil {
			r.step("GET %s://%s%s answered %d", at.Scheme, at.Host, at.Path, reply.Status)
			if reply.Status >= http.StatusInternalServerError {
				return nil, fmt.Errorf("the authorization endpoint answered %d", reply.Status)
			}
			return nil, consent
		}
		if at = next; strings.HasPrefix(at.String(), callback+"?") {
			return at.Query(), nil
		}
	}
	return nil, consent
}
