package protocol_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/protocol"
)

var todo = regexp.MustCompile(`TODO: [^"<)\]\n]*`)

// An example is no use pasted as it is, and is right once its TODOs are filled in.
func TestExamplesPassOnlyWhenFilledIn(t *testing.T) {
	const url = origin + "/openapi.json"
	for name, c := range map[string]struct{ path, values string }{
		"pro-05-no-title":            {"/llms.txt", ""},
		"pro-07-wrong-shape":         {documents["PRO-07"], url},
		"pro-08-broken":              {documents["PRO-08"], "API 1 " + url + " /parts list"},
		"pro-09-stale":               {documents["PRO-09"], url},
		"pro-10-broken":              {documents["PRO-10"], "example.site/shop 1.0.0 Parts sse " + url},
		"pro-11-broken":              {documents["PRO-11"], "Alder Repairs 1 " + url + " JSONRPC text/plain"},
		"pro-12-redirect":            {documents["PRO-12"], "rest " + url},
		"pro-13-broken":              {documents["PRO-13"], url + " rest checkout"},
		"pro-14-url-and-data":        {documents["PRO-14"], "urn:air:site.example:shop Shop text/plain " + url},
		"pro-16-broken-form":         {"/", "/search search"},
		"pro-19-no-pkce":             {documents["PRO-19"], ""},
		"pro-20-public-clients-only": {documents["PRO-19"], ""},
	} {
		id := strings.ToUpper(name[:6])
		example := run(t, open(t, cases+name+".txtar"), protocol.Checks()).results[id].Example
		pasted := func(text string) check.Result {
			site := files{"/openapi.json": "{}"}
			site[c.path] = text
			return run(t, site, protocol.Checks()).results[id]
		}
		if r := pasted(example); r.Status == check.Pass {
			t.Errorf("%s passes unchanged:\n%s", name, example)
		}
		values := strings.Fields(c.values)
		filled := todo.ReplaceAllStringFunc(example, func(hint string) string {
			if len(values) == 0 {
				return suggested(hint)
			}
			value := values[0]
			values = values[min(1, len(values)-1):] // the last serves for the rest
			return value
		})
		if r := pasted(filled); r.Status != check.Pass {
			t.Errorf("%s: %s\n%s", name, r.Message, filled)
		}
	}
}

// suggested returns the value that a hint names, or else an address.
func suggested(hint string) string {
	for _, value := range []string{"client_credentials", "client_secret_basic", "S256", "code"} {
		if strings.Contains(hint, value) {
			return value
		}
	}
	return origin + "/a"
}

func TestExamplesOfLinesAndHeadersEarnNothingUnchanged(t *testing.T) {
	for id, line := range map[string]string{"PRO-02": "Content-Signal: maybe", "PRO-03": "License: none"} {
		example := run(t, files{"/robots.txt": "User-agent: *\n" + line}, protocol.Checks()).results[id].Example
		if r := run(t, files{"/robots.txt": example}, protocol.Checks()).results[id]; r.Status != check.Fail {
			t.Errorf("%s: %s\n%s", id, r.Message, example)
		}
	}
	for _, id := range []string{"PRO-15", "PRO-18"} {
		example := run(t, files{documents[id]: `{"skills": 1, "keys": 1}`}, protocol.Checks()).results[id].Example
		if r := run(t, files{documents[id]: example}, protocol.Checks()).results[id]; !strings.Contains(r.Message, "still a TODO") {
			t.Errorf("%s: %s\n%s", id, r.Message, example)
		}
	}
}

func TestPolicyExamplePasses(t *testing.T) {
	example := run(t, open(t, cases+"pro-01-user-agent-on-blocklist.txtar"), protocol.Checks()).results["PRO-01"].Example
	if r := run(t, files{"/robots.txt": "User-agent: *\nAllow: /\n" + example}, protocol.Checks()).results["PRO-01"]; r.Status != check.Pass {
		t.Errorf("%s\n%s", r.Message, example)
	}
}
