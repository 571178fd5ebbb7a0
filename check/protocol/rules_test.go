package protocol_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/check/protocol"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

func serverCard(version string) string {
	return `{"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json", "name": "example.site/shop", "version": "` +
		version + `", "description": "Parts", "remotes": [{"type": "sse", "url": "https://site.example/sse"}]}`
}

func ucpProfile(version, capabilities, rest string) string {
	return `{"ucp": {"version": "` + version + `", "services": {}, "payment_handlers": {}, "capabilities": ` + capabilities + `}` + rest + `}`
}

func agentCard(version, tags, skill string) string {
	return `{"name": "A", "description": "B", "version": "1", "capabilities": {}, ` + version + `, "defaultInputModes": ["a"], "defaultOutputModes": ` +
		tags + `, "skills": [` + skill + `]}`
}

func catalogOf(entries ...string) string { return `{"entries": [` + strings.Join(entries, ",") + `]}` }

func entry(mediaType, members string) string {
	return `{"identifier": "urn:air:site.example:a", "displayName": "A", "representativeQueries": ["a", "b"], "type": "application/` + mediaType + `+json", ` + members + `}`
}

func TestRulesOfEachVersion(t *testing.T) {
	const (
		bare       = `{"dev.ucp.a": [{"version": "2026-01-23"}]}`
		a2aLatest  = `"supportedInterfaces": [{"url": "https://site.example/a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`
		a2aEarlier = `"url": "https://site.example/a", "protocolVersion": "0.3.0"`
		untagged   = `{"id": "a", "name": "A", "description": "B", "tags": []}`
		api        = `{"openapi": "3.2.0", "info": {"title": "A", "version": "1"}, "paths": {"/a": {"additionalOperations": {"COPY": {"operationId": "a", "summary": "A"%s}}}}}`
	)
	for _, c := range []struct{ id, body, want, says string }{
		{"PRO-08", fmt.Sprintf(api, ""), "pass", "1 operation"},
		{"PRO-08", fmt.Sprintf(api, `, "requestBody": {"content": {"text/csv": {"$ref": "#/components/mediaTypes/Rows"}}}`), "warn", "/components/mediaTypes/Rows is missing"},
		{"PRO-08", "openapi: 3.1.0\ninfo: {title: A, version: one}", "fail", "not valid JSON"},
		{"PRO-11", agentCard(a2aLatest, `["a"]`, untagged), "fail", "/skills/0/tags is empty"},
		{"PRO-11", agentCard(a2aLatest, `["a"]`, ""), "fail", "/skills is empty"},
		{"PRO-11", agentCard(a2aLatest, `[]`, untagged), "fail", "/defaultOutputModes is empty"},
		{"PRO-11", agentCard(a2aEarlier, `[]`, untagged), "pass", "0.3"},
		{"PRO-12", ucpProfile("2026-01-11", `[{"name": "a", "version": "2026-01-11", "spec": "b"}]`, ""), "fail", "/0/schema is missing"},
		{"PRO-12", ucpProfile("2026-01-23", bare, ""), "warn", "2 warnings"},
		{"PRO-12", ucpProfile("2026-04-08", bare, ""), "warn", "/0/spec is missing"},
		{"PRO-12", ucpProfile("2026-01-11", `[]`, `, "signing_keys": [{"qi": "SECRET"}]`), "fail", "/signing_keys/0/qi is a private key"},
		{"PRO-12", ucpProfile("2027-01-01", `{}`, `, "signing_keys": [{"k": "SECRET"}]`), "fail", "/signing_keys/0/k is a private key"},
		{"PRO-12", `{"keys": [{"d": "SECRET",}]}`, "fail", "not valid JSON"},
		{"PRO-14", catalogOf(entry("a", `"url": "/a", "identifier": "urn:air:site.example:a b"`)), "fail", "urn:air"},
		{"PRO-14", catalogOf(entry("a", `"url": "/a", "trustManifest": "did:web:a"`)), "fail", "an object with an identity"},
		{"PRO-14", catalogOf(entry("a", `"url": "/a", "representativeQueries": ["a", 1]`)), "fail", "array of strings"},
		{"PRO-14", catalogOf(entry("a", `"url": "/a", "representativeQueries": ["a"]`)), "warn", "holds 1"},
	} {
		r := run(t, files{documents[c.id]: c.body}, protocol.Checks()).results[c.id]
		if string(r.Status) != c.want || !strings.Contains(r.Message, c.says) || strings.Contains(fmt.Sprint(r), "SECRET") {
			t.Errorf("%s: want %s and %q, got %+v", c.body, c.want, c.says, r)
		}
	}
}

func TestOnlyARangeOfVersionsFails(t *testing.T) {
	for want, versions := range map[string][]string{
		"fail": {"^1.2.3", "~1.2.3", ">=1.2.3", "< 2", "1.x", "1.*", "1.2.X", "*", "1.0 - 2.0", "1.2 || 1.3"},
		"pass": {"1.2.3", "v2", "2026-01-31", "1.0.0-rc.x", "1.2.3+x", "nightly", "1.0 - beta"},
	} {
		for _, version := range versions {
			if r := run(t, files{documents["PRO-10"]: serverCard(version)}, protocol.Checks()).results["PRO-10"]; string(r.Status) != want {
				t.Errorf("%s: %s", version, r.Message)
			}
		}
	}
}

func TestTheFormerCatalogOnlyWarnsOfARDsRules(t *testing.T) {
	site := files{"/.well-known/ai-catalog.json": catalogOf(`{"identifier": "a", "type": "a", "url": "/a", "trustManifest": 1, "representativeQueries": 1}`)}
	if r := run(t, site, protocol.Checks()).results["PRO-14"]; !strings.Contains(r.Message, "has 5 warnings") {
		t.Error(r.Message)
	}
}

func TestNestedCatalogs(t *testing.T) {
	chain := func(depth int) files {
		site, path := files{"/card": serverCard("1")}, documents["PRO-14"]
		for i := range depth {
			next := fmt.Sprint("/catalog", i)
			site[path], path = catalogOf(entry("ai-catalog", `"url": "`+documents["PRO-14"]+`"`), entry("ai-catalog", `"url": "`+next+`"`)), next
		}
		site[path] = catalogOf(entry("mcp-server-card", `"url": "/card"`))
		return site
	}
	for depth, want := range map[int]string{1: "pass conclusive", 4: "pass conclusive", 5: "na inconclusive"} {
		results := run(t, chain(depth), protocol.Checks()).results
		if verdict(results["PRO-10"]) != want || verdict(results["PRO-14"]) != "pass conclusive" {
			t.Errorf("%d deep: %s %s", depth, results["PRO-10"].Message, results["PRO-14"].Message)
		}
	}
	wide := run(t, files{documents["PRO-14"]: `{"entries": [` + many(100, entry("ai-catalog", `"url": "/catalog#"`), ",") + `]}`}, protocol.Checks())
	if n := strings.Count(strings.Join(wide.requests, "\n"), origin+"/catalog"); n != 6 || !wide.results["PRO-10"].Inconclusive {
		t.Errorf("%d catalogs asked for: %s", n, wide.results["PRO-10"].Message)
	}
}

func TestARecordingWithoutTheReservedPlaceKeepsItsVerdict(t *testing.T) {
	old := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == "/mcp/server-card" {
			return nil, fixture.ErrNotRecorded
		}
		return files{}.Fetch(ctx, req)
	})
	for id, r := range run(t, old, protocol.Checks()).results {
		if r.Inconclusive {
			t.Errorf("%s: %s", id, r.Message)
		}
	}
}

func TestOnlyCloudflaresNetworkMayWithholdTheAmount(t *testing.T) {
	for network, want := range map[string]string{"cloudflare:402": "the amount is withheld", "eip155:8453": "/accepts/0/amount is missing"} {
		terms := `{"x402Version": 2, "resource": {"url": "a"}, "accepts": [{"scheme": "a", "network": "` + network + `", "asset": "USD", "payTo": "b"}]}`
		site, err := fixture.Parse("402", []byte("-- https://site.example/ --\n402\nPayment-Required: "+base64.StdEncoding.EncodeToString([]byte(terms))+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		if r := run(t, site, protocol.Checks()).results["PRO-17"]; !strings.Contains(shown(r), want) {
			t.Errorf("%s:\n%s", network, shown(r))
		}
	}
}

func TestNoPointerToAnActIsFollowed(t *testing.T) {
	out := run(t, open(t, cases+"pointers-that-act.txtar"), protocol.Checks())
	if i := slices.IndexFunc(out.requests, func(r string) bool { return strings.Contains(r, "/cart/") || strings.Contains(r, "/logout") }); i >= 0 {
		t.Errorf("asked for %s", out.requests[i])
	}
}
