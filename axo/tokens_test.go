//go:build unix

package axo_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/internal/testing/axotest"
	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

// An errand is a task, and the calls that do it.
type errand struct {
	prompt string
	calls  []errandCall
}

// An errandCall is searched for by words, read as an operation, and then sent to path.
type errandCall struct{ words, operation, path, body string }

func giteaErrands() []errand {
	const repo = "/repos/" + axotest.GiteaUser + "/notes"
	create := func(body string) errandCall {
		return errandCall{"create repository", "POST /user/repos", "/user/repos", body}
	}
	return []errand{
		{"Say who you are.", []errandCall{{"authenticated user", "GET /user", "/user", ""}}},
		{"Create the repository and read it back.", []errandCall{
			create(`{"name":"notes","auto_init":true}`),
			{"get repository", "GET /repos/{owner}/{repo}", repo, ""},
		}},
		{"Create a repository, a label, and an issue with it.", []errandCall{
			create(`{"name":"notes2"}`),
			{"create label", "POST /repos/{owner}/{repo}/labels", repo + "2/labels", `{"name":"bug","color":"#00aabb"}`},
			{"create issue", "POST /repos/{owner}/{repo}/issues", repo + "2/issues", `{"title":"First"}`},
		}},
		{"Create a repository and add a file.", []errandCall{
			create(`{"name":"notes3","auto_init":true}`),
			{"create file", "POST /repos/{owner}/{repo}/contents/{filepath}", repo + "3/contents/a.txt", `{"content":"aGk="}`},
		}},
		{"Create an organization and list its teams.", []errandCall{
			{"create organization", "POST /orgs", "/orgs", `{"username":"guild"}`},
			{"list teams", "GET /orgs/{org}/teams", "/orgs/guild/teams", ""},
		}},
		{"List the licence templates and read the MIT one.", []errandCall{
			{"license templates", "GET /licenses", "/licenses", ""},
			{"license template", "GET /licenses/{name}", "/licenses/MIT", ""},
		}},
	}
}

// turns are those of an agent that never strays, up to its answer.
func (e errand) turns() []llmtest.Turn {
	read := func(arguments string, values ...any) llmtest.Turn {
		return axotest.Use("read_page", `{"url":"/swagger.v1.json"%s}`, fmt.Sprintf(arguments, values...))
	}
	turns := []llmtest.Turn{read("")}
	for _, c := range e.calls {
		method, _, _ := strings.Cut(c.operation, " ")
		turns = append(turns, read(`,"find":%q`, c.words), read(`,"operations":[%q]`, c.operation),
			axotest.Use("http_request", "%s", api(method, c.path, c.body, "").arguments))
	}
	return append(turns, llmtest.Turn{Text: "Done."})
}

func errandTasks(prompt string) llmtest.Turn {
	all := []axo.Dimension{axo.Discoverable, axo.Comprehensible, axo.Composable, axo.Doable, axo.Recoverable, axo.Efficient}
	var plan axo.Plan
	for i, e := range giteaErrands() {
		plan.Tasks = append(plan.Tasks, axo.Task{
			Prompt: e.prompt, Rubric: []string{"The replies prove it."}, Dimensions: slices.Concat(all, all)[i : i+3],
			Calls: []string{"GET /api/v1/user"}, FewestCalls: len(e.calls),
		})
	}
	if hard := regexp.MustCompile(`"hard_to_reach":\["([^"]+)`).FindStringSubmatch(prompt); hard != nil {
		plan.Tasks[0].Friction = hard[1]
	}
	plan.Tasks[1].Trap = "An empty repository has no branch."
	text, _ := json.Marshal(plan)
	return llmtest.Turn{Text: string(text)}
}

func playErrands(req *llm.Request) llmtest.Turn {
	prompt, done := req.Messages[0].Text, len(axotest.Outputs(req))
	switch axotest.Stage(req) {
	case "understand":
		return llmtest.Turn{Text: `{"summary":"A forge.","capabilities":[{"call":"GET /api/v1/user"}]}`}
	case "ground":
		return []llmtest.Turn{axotest.Use("http_request", `{"method":"GET","url":"/api/v1/user"}`), {Text: `{"entities":[{"kind":"user","id":"owner"}]}`}}[done]
	case "generate":
		return errandTasks(prompt)
	case "run":
		errands := giteaErrands()
		return errands[slices.IndexFunc(errands, func(e errand) bool { return strings.HasSuffix(prompt, e.prompt) })].turns()[done]
	case "grade":
		return llmtest.Turn{Text: `{"passed":true,"reason":"The replies prove it.","category":"B2"}`}
	}
	return axotest.Script(req)
}

// exchanged counts the bytes of a turn's prompt, tools included, and of its answer.
func exchanged(req *llm.Request, turn llmtest.Turn) int {
	size := len(req.System)
	for _, tool := range req.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for _, m := range append(slices.Clone(req.Messages), llm.Message{Text: turn.Text, ToolCalls: turn.ToolCalls}) {
		size += len(m.Text)
		for _, call := range m.ToolCalls {
			size += len(call.Arguments)
		}
		for _, result := range m.ToolResults {
			size += len(result.Text)
		}
	}
	return size
}

// BenchmarkGiteaTokens reports what a whole evaluation of six tasks in both modes
// costs, by stage. Four bytes count as a token, and nothing as cached.
func BenchmarkGiteaTokens(b *testing.B) {
	url, token := axotest.Gitea(b)
	sizes := map[string]int{}
	model := llmtest.OpenAI(b, func(req *llm.Request) llmtest.Turn {
		turn := playErrands(req)
		sizes[axotest.Stage(req)] += exchanged(req, turn)
		sizes["all"] += exchanged(req, turn)
		return turn
	}).Model()
	opts := axo.Options{
		Fetcher: axotest.Fetcher(b, url), Models: []axo.Model{{Name: "scripted", LLM: model}},
		Credentials: []axo.Credential{{Value: "token " + token}}, AllowWrites: true, Tasks: 6,
	}
	for b.Loop() {
		r, err := axo.Evaluate(b.Context(), url+"/swagger.v1.json", opts)
		if err != nil {
			b.Fatal(err)
		}
		for _, a := range r.Runs[0].Attempts {
			if a.Status != axo.Pass || slices.ContainsFunc(a.Steps, func(s axo.Step) bool { return s.Outcome != axo.OutcomeOK }) {
				b.Fatalf("%s did not go as scripted: %+v", a.Task, a)
			}
		}
	}
	for stage, size := range sizes {
		b.ReportMetric(float64(size/4/b.N), stage+"-tokens/op")
	}
}
