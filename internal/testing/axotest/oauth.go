package axotest

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"sync/atomic"
)

// The secrets that the service issues.
const (
	ClientSecret = "cs_4Hn8Ke2Vb6Yd0Jm5Ss"
	Token        = "at_7Gu3Zc9Xe1Nf5Bq8Wk"
)

type authority struct {
	challenge atomic.Value
	approves  atomic.Bool
}

// ApproveAll makes the authorization endpoint grant a code without a consent page.
func (s *Service) ApproveAll() { s.oauth.approves.Store(true) }

func (s *Service) routeOAuth() {
	s.mux.Handle("GET /.well-known/oauth-protected-resource", JSON(http.StatusOK, `{"resource":"`+s.URL+`","authorization_servers":["`+s.URL+`"]}`))
	s.mux.Handle("GET /.well-known/oauth-authorization-server", JSON(http.StatusOK, `{"issuer":"`+s.URL+`","response_types_supported":["code"],
		"authorization_endpoint":"`+s.URL+`/authorize","token_endpoint":"`+s.URL+`/token","registration_endpoint":"`+s.URL+`/register",
		"code_challenge_methods_supported":["S256"],"grant_types_supported":["authorization_code"`+s.either(`,"client_credentials"`, "")+`]}`))
	s.mux.Handle("POST /register", JSON(http.StatusCreated, `{"client_id":"c1","client_secret":"`+ClientSecret+`",
		"registration_client_uri":"`+s.URL+`/register/c1","registration_access_token":"rt_2Lw6Pa0Dh4Ty"}`))
	s.mux.HandleFunc("GET /authorize", s.authorize)
	s.mux.HandleFunc("POST /token", s.token)
}

func (s *Service) authorize(w http.ResponseWriter, r *http.Request) {
	if !s.oauth.approves.Load() {
		HTML("Allow access?", `<form method="post"><button>Approve</button></form>`)(w, r)
		return
	}
	s.oauth.challenge.Store(r.FormValue("code_challenge"))
	http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=granted&state="+url.QueryEscape(r.FormValue("state")), http.StatusFound)
}

func (s *Service) token(w http.ResponseWriter, r *http.Request) {
	_, secret, _ := r.BasicAuth()
	digest := sha256.Sum256([]byte(r.FormValue("code_verifier")))
	proven := r.FormValue("code") == "granted" && s.oauth.challenge.Load() == base64.RawURLEncoding.EncodeToString(digest[:])
	if secret != ClientSecret || !proven && (!s.good || r.FormValue("grant_type") != "client_credentials") {
		reply(w, http.StatusBadRequest, map[string]string{"error": "invalid_grant"})
		return
	}
	reply(w, http.StatusOK, map[string]string{"access_token": Token, "token_type": "Bearer"})
}
