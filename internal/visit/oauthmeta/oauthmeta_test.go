package oauthmeta

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
)

const (
	api  = "https://api.example"
	auth = "https://auth.example"
)

// serve answers from bodies by URL, where a number is a status, and counts requests.
func serve(t *testing.T, bodies map[string]string, asked map[string]bool) Get {
	return func(_ context.Context, urls ...string) (answers []Answer) {
		for _, u := range urls {
			if asked[u] {
				t.Errorf("%s was asked for twice", u)
			}
			asked[u] = true
			a := Answer{Reply: fetch.Reply{URL: u, Status: 404}}
			if status, err := strconv.Atoi(bodies[u]); err == nil {
				a.Reply.Status = status
			} else if bodies[u] != "" {
				a.Reply.Status, a.Reply.Body, a.Found = 200, bodies[u], true
			}
			answers = append(answers, a)
		}
		return answers
	}
}

func resource(id string, servers ...string) string {
	return fmt.Sprintf(`{"resource":%q,"authorization_servers":["%s"]}`, id, strings.Join(servers, `","`))
}

func server(issuer, more string) string {
	return fmt.Sprintf(`{"issuer":%q,"authorization_endpoint":"https://auth.example/a","token_endpoint":"https://auth.example/t",
		"response_types_supported":["code"],"code_challenge_methods_supported":["S256"]%s}`, issuer, more)
}

func TestDiscover(t *testing.T) {
	type site = map[string]string
	for name, tt := range map[string]struct {
		path, header string
		site         site
		want         string // servers, then each problem's pointer: ! fails, ? warns
	}{
		"nothing":     {want: "0"},
		"error reply": {site: site{api + resourcePath: `{"error":"not found"}`}, want: "0"},
		"own origin":  {site: site{api + serverPath: server(api+"/", "")}, want: "1"},
		"own OpenID":  {site: site{api + openIDPath: server(api, "")}, want: "1"},
		"keys only":   {site: site{api + openIDPath: `{"issuer":"https://api.example","jwks_uri":"https://api.example/k"}`}, want: "0"},
		"pointer": {
			path: "/mcp", header: `Bearer resource_metadata="https://api.example/meta"`,
			site: site{api + "/meta": resource(api+"/mcp", auth), auth + serverPath: server(auth, "")}, want: "1",
		},
		"dead pointer":    {header: `Bearer resource_metadata="https://api.example/meta"`, want: "0 !"},
		"path first":      {path: "/mcp", site: site{api + resourcePath + "/mcp": resource(api+"/mcp", auth), api + resourcePath: "{", auth + serverPath: server(auth, "")}, want: "1"},
		"whole origin":    {path: "/mcp", site: site{api + resourcePath: resource(api, auth), auth + serverPath: server(auth, "")}, want: "1"},
		"another path":    {site: site{api + resourcePath: resource(api+"/mcp", auth), auth + serverPath: server(auth, "")}, want: "1 ?/resource"},
		"another host":    {site: site{api + resourcePath: resource(api+".evil.example", auth), auth + serverPath: server(auth, "")}, want: "0 !/resource"},
		"tenant":          {site: site{api + resourcePath: resource(api, auth+"/t/"), auth + "/t" + openIDPath: server(auth+"/t/", "")}, want: "1"},
		"final slash":     {site: site{api + resourcePath: resource(api, auth+"/"), auth + serverPath: server(auth, "")}, want: "1 !/issuer"},
		"another issuer":  {site: site{api + resourcePath: resource(api, auth), auth + serverPath: server(api, "")}, want: "0 !/issuer"},
		"silent server":   {site: site{api + resourcePath: resource(api, auth)}, want: "0 !/authorization_servers/0"},
		"server is down":  {site: site{api + resourcePath: resource(api, auth), auth + serverPath: "503"}, want: "0 inconclusive"},
		"no servers":      {site: site{api + resourcePath: `{"resource":"https://api.example"}`}, want: "0 ?/authorization_servers"},
		"plain HTTP":      {site: site{api + serverPath: server(api, `,"registration_endpoint":"http://auth.example/r"`)}, want: "1 !/registration_endpoint"},
		"too deep":        {site: site{api + serverPath: strings.Repeat("[", 500)}, want: "0 inconclusive"},
		"harmless outage": {site: site{api + serverPath: server(api, ""), api + openIDPath: "500"}, want: "1"},
		"bare": {
			site: site{api + serverPath: `{"issuer":"https://api.example"}`},
			want: "1 !/response_types_supported !/authorization_endpoint !/token_endpoint ?/code_challenge_methods_supported",
		},
	} {
		m := Discover(t.Context(), serve(t, tt.site, map[string]bool{}), api+tt.path, []string{tt.header})
		got := strconv.Itoa(len(m.Servers))
		for _, p := range m.Problems {
			got += map[bool]string{false: " !", true: " ?"}[p.Warning] + p.Pointer
		}
		if m.Inconclusive {
			got += " inconclusive"
		}
		if got != tt.want {
			t.Errorf("%s: got %q, want %q: %+v", name, got, tt.want, m.Problems)
		}
	}
}

func TestRegistration(t *testing.T) {
	const (
		dynamic   = `,"registration_endpoint":"https://auth.example/r"`
		documents = `,"client_id_metadata_document_supported":true`
		machine   = `,"grant_types_supported":["client_credentials"]`
		methods   = `,"token_endpoint_auth_methods_supported":`
		agent     = `,"agent_auth":{"identity_endpoint":"https://auth.example/i","identity_types_supported":`
	)
	for more, want := range map[string]State{
		"":                                       None,
		machine:                                  None,
		dynamic:                                  Consent,
		dynamic + machine:                        Automatic,
		dynamic + machine + methods + `["none"]`: Consent,
		documents + machine:                      Consent,
		documents + machine + methods + `["private_key_jwt"]`: Automatic,
		agent + `["service_auth"]}`:                           Consent,
		agent + `["anonymous"]}`:                              Automatic,
	} {
		m := Discover(t.Context(), serve(t, map[string]string{api + serverPath: server(api, more)}, map[string]bool{}), api, nil)
		if got, s := m.Registration(); got != want || s == nil || len(m.Problems) > 0 {
			t.Errorf("%s: got %v, want %v: %+v", more, got, want, m.Problems)
		}
	}
}

func TestThousandsOfServersCostFewRequests(t *testing.T) {
	var servers []string
	for i := range 5000 {
		servers = append(servers, fmt.Sprint(auth, "/", i))
	}
	asked := map[string]bool{}
	get := serve(t, map[string]string{api + resourcePath: resource(api, servers...)}, asked)
	if Discover(t.Context(), get, api+"/mcp", []string{"Bearer resource_metadata=" + api + "/gone"}); len(asked) != 14 {
		t.Errorf("%d requests", len(asked))
	}
}

func FuzzPointer(f *testing.F) {
	for header, want := range map[string]string{
		`Bearer resource_metadata="https://a.example/m?x=1,2"`:                 "https://a.example/m?x=1,2",
		`Basic realm="resource_metadata=\"no\"", DPoP RESOURCE_METADATA = "u"`: "u",
		`Negotiate YQ==, Bearer error=x,resource_metadata=u, scope=a`:          "u",
		`Bearer not_resource_metadata="u"`:                                     "",
		`Bearer realm="\`:                                                      "",
	} {
		if got := Pointer([]string{"Basic", header}); got != want {
			f.Errorf("%s: got %q, want %q", header, got, want)
		}
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		if got := Pointer([]string{header}); len(got) > len(header) {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkPointer(b *testing.B) {
	for _, n := range []int{4, 40} {
		header := []string{"Bearer " + strings.Repeat(`scope="read write", `, n) + `resource_metadata="https://api.example/m"`}
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				Pointer(header)
			}
		})
	}
}
