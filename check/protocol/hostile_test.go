package protocol_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/protocol"
	"github.com/readiness/readiness/fetch"
)

// files is a site by path, with the headers that the checks ask for.
type files map[string]string

func (f files) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	body, ok := f[req.URL.Path]
	mediaType := "application/linkset+json"
	if req.URL.Path == "/" {
		body, ok, mediaType = "<!doctype html><title>Site</title>"+body, true, "text/html"
	}
	if strings.HasSuffix(req.URL.Path, ".yaml") {
		mediaType = "application/yaml"
	}
	if !ok {
		return &fetch.Response{Status: http.StatusNotFound}, nil
	}
	return reply(mediaType, body), nil
}

func reply(mediaType, body string) *fetch.Response {
	header := http.Header{"Content-Type": {mediaType}, "Cache-Control": {"public, max-age=60"}}
	return &fetch.Response{Status: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

// documents gives the path of each check's JSON document.
var documents = map[string]string{
	"PRO-07": "/.well-known/api-catalog",
	"PRO-08": "/openapi.json",
	"PRO-09": "/.well-known/ai-plugin.json",
	"PRO-10": "/.well-known/mcp.json",
	"PRO-11": "/.well-known/agent-card.json",
	"PRO-12": "/.well-known/ucp",
	"PRO-13": "/.well-known/acp.json",
	"PRO-14": "/.well-known/ard.json",
	"PRO-15": "/.well-known/agent-skills/index.json",
	"PRO-17": "/.well-known/x402",
	"PRO-18": "/.well-known/http-message-signatures-directory",
	"PRO-19": "/.well-known/oauth-authorization-server",
}

// many joins n copies of a format, each with its number for the # in it.
func many(n int, format, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", strconv.Itoa(i))
	}
	return strings.Join(items, separator)
}

func TestLimitsAreInconclusive(t *testing.T) {
	for name, body := range map[string]string{
		"deep": strings.Repeat(`{"a":`, 20_000) + "1" + strings.Repeat("}", 20_000),
		"huge": `{"a":"` + strings.Repeat("x", 2<<20) + `"}`,
	} {
		for id, path := range documents {
			r := run(t, files{path: body}, protocol.Checks()).results[id]
			if verdict(r) != "na inconclusive" || !strings.Contains(r.Message, "100 levels") && !strings.Contains(r.Message, "limit") {
				t.Errorf("%s, %s: %s: %s", name, id, verdict(r), r.Message)
			}
		}
	}
	site := files{"/robots.txt": "License: " + origin + "/l", "/l": strings.Repeat("<rsl>", 100_000), "/llms.txt": "# Site\n" + strings.Repeat("More text.\n", 200_000)}
	results := run(t, site, protocol.Checks()).results
	if licence, guide := verdict(results["PRO-03"]), verdict(results["PRO-05"]); licence != "na inconclusive" || guide != "pass inconclusive" {
		t.Errorf("the licence gave %s, and llms.txt %s", licence, guide)
	}
}

// crowded is a site with n faulty entries or dead pointers in every list.
func crowded(n int) files {
	list := func(format string) string { return "[" + many(n, format, ",") + "]" }
	return files{
		"/": many(n, `<link rel=api-catalog href=/c#><link rel=describedby href=/#/llms.txt><link rel=alternate type=text/markdown href=/#.md>`+
			`<a href=/#/openapi.json></a><form toolname="a #"></form>`, "\n"),
		"/robots.txt":       "User-agent: *\n" + many(n, "License: "+origin+"/l#\nContent-Signal: x#", "\n"),
		documents["PRO-07"]: `{"linkset":[{"service-desc":` + list(`{"href":"/d#"}`) + `}]}`,
		documents["PRO-11"]: `{"skills":` + list(`{}`) + `}`,
		documents["PRO-12"]: `{"ucp":{"services":{` + many(n, `"s#":1`, ",") + `}}}`,
		documents["PRO-14"]: `{"entries":` + list(`{"identifier":"#","type":"application/mcp-server-card+json","url":"/m#"}`) + `}`,
		documents["PRO-15"]: `{"$schema":"https://schemas.agentskills.io/discovery/0.2.0/schema.json","skills":` +
			list(`{"name":"s#","type":"skill-md","description":"d","url":"/s#","digest":"sha256:`+strings.Repeat("0", 64)+`"}`) + `}`,
		documents["PRO-17"]:                     `{"version":1,"resources":` + list(`"/r#"`) + `}`,
		documents["PRO-18"]:                     `{"keys":` + list(`{"d":"private#"}`) + `}`,
		"/.well-known/oauth-protected-resource": `{"resource":"` + origin + `","authorization_servers":` + list(`"`+origin+`/a#"`) + `}`,
	}
}

func TestThousandsOfEntries(t *testing.T) {
	few, out := run(t, crowded(10), protocol.Checks()), run(t, crowded(1500), protocol.Checks())
	if len(out.requests) != len(few.requests) {
		t.Errorf("%d requests for 1,500 entries, and %d for 10", len(out.requests), len(few.requests))
	}
	for id, r := range out.results {
		if text := fmt.Sprint(r); len(r.Evidence) > 20 || len(text) > 8<<10 || strings.Contains(text, "private0") {
			t.Errorf("%s: %d bytes with %d pieces of evidence", id, len(text), len(r.Evidence))
		}
	}
	for _, n := range []int{2, 3, 5, 6, 7, 8, 10, 11, 12, 15, 16, 18, 19} {
		if r := out.results[fmt.Sprintf("PRO-%02d", n)]; verdict(r) != "fail conclusive" {
			t.Errorf("PRO-%02d: %s: %s", n, verdict(r), r.Message)
		}
	}
}

func TestCatchAllThatStampsItsReplies(t *testing.T) {
	for mediaType, format := range map[string]string{
		"application/json":         `{"name":"api","version":"1","request":%d}`,
		"application/problem+json": `{"status":404,"detail":"no route","instance":"%d"}`,
		"application/x-list+json":  `[%d]`,
		"text/plain":               "Request %d: nothing here",
		"text/x-markdown":          "# Not found\n\nRequest %d led nowhere. Try [the homepage](/).",
		"text/yaml":                "request: %d",
	} {
		var stamp atomic.Int32
		site := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
			if req.URL.Path == "/" {
				return files{}.Fetch(ctx, req)
			}
			return reply(mediaType, fmt.Sprintf(format, stamp.Add(1))), nil
		})
		for id, r := range run(t, site, protocol.Checks()).results {
			if verdict(r) != "na conclusive" && id != "PRO-01" && id != "PRO-04" {
				t.Errorf("%s: %s is %s: %s", mediaType, id, verdict(r), r.Message)
			}
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const document = "{\n\"protocol\": {\"name\": \"acp\", \"version\": \"2026-04-17\", \"supported_versions\": [\"2026-04-17\"]},\n" +
		"\"transports\": [\"rest\"], \"capabilities\": {\"services\": [\"checkout\"]},\n\"api_base_url\": 7}\n"
	const yaml = "openapi: 3.0.0\ninfo:\n  {title: API, version: one}\npaths:\n"
	for name, save := range map[string]func(string) string{
		"BOM":  func(s string) string { return "\uFEFF" + s },
		"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":   func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	} {
		results := run(t, files{documents["PRO-13"]: save(document), "/openapi.yaml": save(yaml)}, protocol.Checks()).results
		for _, r := range []check.Result{results["PRO-13"], results["PRO-08"]} {
			if !strings.Contains(r.Message, "has 1 error") || r.Evidence[0].Line != 4 {
				t.Errorf("%s: %s\n%s", name, r.Message, shown(r))
			}
		}
	}
}

func TestJSONMustBeUTF8AndYAMLNeedNot(t *testing.T) {
	wide := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	for body, want := range map[string]string{wide(`{"a": 1}`): "it is UTF-16", "{\"a\": \"caf\xe9\"}": "a byte that is not UTF-8"} {
		results := run(t, files{documents["PRO-13"]: body, "/openapi.yaml": wide("openapi: 3.1.0\ninfo: {title: A, version: one}\nwebhooks: {a: {}}")}, protocol.Checks()).results
		if r := results["PRO-13"]; r.Status != check.Fail || !strings.Contains(r.Message, want) || results["PRO-08"].Status != check.Pass {
			t.Errorf("%q: %s; YAML: %s", body, r.Message, results["PRO-08"].Message)
		}
	}
}

func BenchmarkCrowded(b *testing.B) {
	for _, n := range []int{200, 2000} {
		site := crowded(n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				run(b, site, protocol.Checks())
			}
		})
	}
}

func BenchmarkOpenAPI(b *testing.B) {
	for _, n := range []int{200, 2000} {
		for path, body := range map[string]string{
			"/openapi.yaml": "openapi: 3.1.0\ninfo: {}\npaths:\n" + many(n, "  /p#:\n    get: {operationId: o#}", "\n"),
			"/openapi.json": `{"openapi":"3.1.0","paths":{` + many(n, `"/p#":{"get":{"operationId":"o#","summary":"s"}}`, ",") + `},"components":{"schemas":{` +
				strings.ReplaceAll(many(n, `"s#":{"$ref":"~/components/schemas/s#0"}`, ","), "~", "#") + `}}}`,
		} {
			b.Run(path[1:]+"/"+strconv.Itoa(n), func(b *testing.B) {
				for b.Loop() {
					run(b, files{path: body}, protocol.Checks()[7:8])
				}
			})
		}
	}
}
