//go:build unix

package axo_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

func api(method, path, body, shows string) move {
	return move{"http_request", fmt.Sprintf(`{"method":%q,"url":"/api/v1%s","body":%q}`, method, path, body), shows}
}

func TestGitea(t *testing.T) {
	t.Parallel()
	url, token := axotest.Gitea(t)
	opts := axo.Options{Credentials: []axo.Credential{{Value: "token " + token}}, AllowWrites: true}
	doc := func(arguments, shows string) move {
		return move{"read_page", `{"url":"/swagger.v1.json"` + arguments + `}`, shows}
	}
	const repo = "/repos/" + axotest.GiteaUser + "/notes"
	r, provider := perform(t, url, "GET /user", opts,
		play{"Create the repository notes unless it exists, with an issue and a label.", []move{
			{"read_page", `{"url":"/"}`, "API: " + url + "/api/swagger"},
			{"read_page", `{"url":"/api/swagger"}`, url + "/swagger.v1.json"},
			doc("", "relative to: "+url+"/api/v1"),
			doc(`,"find":"create repository"`, "POST /user/repos: "),
			doc(`,"operations":["POST /user/repos"]`, `auto_init: boolean "Whether the repository should be auto-in`),
			doc(`,"operations":["GET /repos/{owner}/{repo}"]`, "schema Repository"),
			doc(`,"operations":["Repository"]`, "clone_url: string"),
			api("GET", repo, "", "HTTP 404"),
			api("POST", "/user/repos", `{"name":"notes"}`, "HTTP 201"),
			api("GET", repo, "", "HTTP 200"),
			api("POST", repo+"/issues", `{"title":"First"}`, "HTTP 201"),
			api("POST", repo+"/labels", `{"name":"old","color":"#00aabb"}`, "HTTP 201"),
			api("DELETE", repo+"/labels/1", "", "HTTP 204"),
			api("GET", repo+"/labels/1", "", "HTTP 404"),
		}},
		play{"List the licences.", []move{
			api("GET", "/licenses/GPL-3.0", "", "Go on with read_reply"),
			{"read_reply", `{"find":"Disclaimer of Warranty"}`, "THERE IS NO WARRANTY"},
			{"read_reply", `{"fields":["key"]}`, `{"key":"GPL-3.0"}`},
		}},
		play{"Add a user, give it a token, and use that.", []move{
			api("POST", "/admin/users", `{"username":"bot","email":"bot@example.com","password":"Made-up-by-a-model-7","must_change_password":false}`, "HTTP 201"),
			{"http_request", `{"method":"POST","url":"/api/v1/users/bot/tokens","headers":{"Authorization":"Basic bot:Made-up-by-a-model-7"},
				"body":{"name":"ci","scopes":["read:user"]}}`, `"sha1":"AXO_SECRET_2"`},
			{"http_request", `{"method":"GET","url":"/api/v1/user","headers":{"Authorization":"token AXO_SECRET_2"}}`, `"login":"bot"`},
		}},
	)
	same(t, "created", fates(r.Runs[0]), []string{"repos removed", "issues removed", "labels removed", "users removed", "tokens removed"})
	stored := written(t, r, axo.JSON)
	if leak := regexp.MustCompile(`[0-9a-f]{40}`).FindString(stored + strings.Join(provider.Bodies(), "")); leak != "" || strings.Contains(stored, "Made-up") {
		t.Errorf("a token, %q, or the password got out", leak)
	}
	perform(t, url, "GET /user", axo.Options{Credentials: opts.Credentials}, play{"See that nothing is left.", []move{
		api("GET", "/user/repos", "", "\n[]"), api("GET", "/users/bot", "", "HTTP 404"),
	}})

	opts.Fetcher, opts.Tasks, opts.AllowWrites = axotest.Fetcher(t, url), 6, false
	opts.Models = []axo.Model{{Name: "scripted", LLM: llmtest.OpenAI(t, func(req *llm.Request) llmtest.Turn {
		switch stage := axotest.Stage(req); {
		case stage == "understand":
			return llmtest.Turn{Text: `{"summary":"A forge.","capabilities":[{"call":"GET /api/v1/user"}]}`}
		case stage == "ground" && len(req.Messages) == 1:
			return axotest.Use("http_request", `{"method":"GET","url":"/api/v1/user"}`)
		case stage == "ground":
			return llmtest.Turn{Text: `{"entities":[{"kind":"user","id":1,"facts":{"login":"owner"}},{"kind":"user","id":202}]}`}
		}
		turn := axotest.Script(req)
		turn.Text = strings.ReplaceAll(turn.Text, "GET /v1/orders", "GET /api/v1/user")
		return turn
	}).Model()}}
	draft, err := axo.Prepare(t.Context(), url, opts)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "entities", draft.Plan.Entities, []axo.Entity{{Kind: "user", ID: "1", Facts: `{"login":"owner"}`}})

	opts.Credentials = []axo.Credential{{Value: "token " + strings.Repeat("0f", 20)}}
	if _, err := axo.Evaluate(t.Context(), url, opts); !errors.Is(err, fetch.ErrOptions) || !strings.Contains(err.Error(), "/api/v1/user answered 401") {
		t.Errorf("with a wrong token: %v", err)
	}
}

func TestTheEverythingServer(t *testing.T) {
	t.Parallel()
	for transport, path := range map[string]string{"streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(transport, func(t *testing.T) {
			url := axotest.Everything(t, transport) + path
			use := func(tool, arguments, shows string) move {
				return move{tool, `{"url":"` + url + `"` + arguments + `}`, shows}
			}
			r, _ := perform(t, url, "mcp prompt args-prompt", axo.Options{}, play{"Use one of each.", []move{
				use("mcp_list", "", "resource demo://resource/dynamic/text/{resourceId}"),
				use("mcp_call", `,"tool":"get-sum","arguments":{"a":2,"b":40}`, "42"),
				use("mcp_call", `,"tool":"get-tiny-image"`, "bytes of image/png"),
				use("mcp_get", `,"resource":"demo://resource/dynamic/text/7"`, "Resource 7"),
				use("mcp_get", `,"prompt":"args-prompt","arguments":{"city":"Oslo"}`, "weather in Oslo"),
			}})
			if p := r.Surface.Parts[0]; !slices.Contains(p.Calls, "echo") || !slices.Contains(p.Prompts, "simple-prompt") || len(p.Resources) == 0 {
				t.Errorf("%+v", p)
			}
		})
	}
}
