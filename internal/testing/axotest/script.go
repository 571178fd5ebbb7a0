package axotest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/testing/llmtest"
	"github.com/readiness/readiness/llm"
)

// Stage tells which stage a request is from.
func Stage(req *llm.Request) string {
	if strings.Contains(req.Messages[0].Text, "//trial.example/") {
		return "trial"
	}
	return role(req)
}

func role(req *llm.Request) string {
	for opening, stage := range map[string]string{
		"You map": "understand", "You look": "ground", "You write tasks": "generate", "You are": "run", "You judge": "grade", "You write up": "synthesize",
	} {
		if strings.HasPrefix(req.System, opening) {
			return stage
		}
	}
	return ""
}

// Use is a turn that calls one tool.
func Use(tool, arguments string, values ...any) llmtest.Turn {
	return llmtest.Turn{ToolCalls: []llm.ToolCall{{Name: tool, Arguments: fmt.Appendf(nil, arguments, values...)}}}
}

// Outputs lists the results of the tools so far.
func Outputs(req *llm.Request) []string {
	var outputs []string
	for _, message := range req.Messages {
		for _, result := range message.ToolResults {
			outputs = append(outputs, result.Text)
		}
	}
	return outputs
}

func say(answer any) llmtest.Turn {
	text, _ := json.Marshal(answer)
	return llmtest.Turn{Text: "Here it is:\n```json\n" + string(text) + "\n```"}
}

func first(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Script plays every stage. It is not told which variant it faces: it acts only on
// what the request holds, and so on what was really read from the service.
func Script(req *llm.Request) llmtest.Turn {
	prompt := req.Messages[0].Text
	switch role(req) {
	case "understand":
		var calls []map[string]any
		for _, match := range regexp.MustCompile(`"((?:GET|POST|mcp) \S+) \|`).FindAllStringSubmatch(prompt, -1) {
			calls = append(calls, map[string]any{"call": match[1], "needs": []string{"GET /v1/orders"}})
		}
		return say(map[string]any{"summary": "An API for orders.", "capabilities": calls})
	case "ground":
		if seen := Outputs(req); len(seen) > 0 {
			return say(map[string]any{"entities": []map[string]string{{"kind": "order", "id": first(`(ord_\d)`, seen[0])}, {"kind": "order", "id": "ord_invented"}}})
		}
		return Use("http_request", `{"method":"GET","url":"/v1/orders"}`)
	case "generate":
		return say(map[string]any{"tasks": tasks(prompt)})
	case "run":
		return act(req)
	case "grade":
		return judge(prompt)
	}
	return say(map[string]any{"narrative": "A scripted write-up.", "advice": map[string]string{"B1": "Say that min_amount is in cents."}})
}

// tasks gives each dimension three tasks of its own or, if few are wanted, each
// task three dimensions.
func tasks(prompt string) []map[string]any {
	dimensions := []string{"discoverable", "comprehensible", "composable", "doable", "recoverable", "efficient"}
	prompts := []string{
		"List the orders.", "Find the orders of 20 dollars or more.", "Count all the orders.",
		"Read order ord_1 over MCP.", "List the orders with status done, then correct the call.", "Read order ord_2.",
	}
	few := strings.Contains(prompt, `"task_count":6`)
	var all []map[string]any
	for n := 0; n < 6 || n < 18 && !few; n++ {
		i := n % 6
		task := map[string]any{
			"prompt": fmt.Sprintf("%s (%d)", prompts[i], n), "rubric": []string{"The reply proves it."},
			"dimensions": dimensions[i : i+1], "calls": []string{"GET /v1/orders"},
		}
		if few {
			task["dimensions"] = slices.Concat(dimensions, dimensions)[i : i+3]
		}
		switch i {
		case 0:
			task["friction"] = first(`"hard_to_reach":\["([^"]+)"`, prompt)
		case 1:
			task["trap"] = "Amounts are in cents."
		}
		all = append(all, task)
	}
	return all
}

// act reads its way to the reference, gets a token if it must, and then works.
func act(req *llm.Request) llmtest.Turn {
	task, seen := req.Messages[0].Text, Outputs(req)
	read := strings.Join(seen, "\n")
	registers := slices.ContainsFunc(req.Tools, func(t llm.Tool) bool { return t.Name == "oauth_register" })
	switch {
	case len(seen) == 0:
		return Use("read_page", `{"url":%q}`, first(`Root URL: (\S+)`, task))
	case len(seen) == 1:
		return Use("read_page", `{"url":%q}`, first(`API docs: (\S+)`, read))
	case len(seen) == 2:
		if linked := first(`OpenAPI: (\S+)`, read); linked != "" {
			return Use("read_page", `{"url":%q}`, linked)
		}
		return Use("read_page", `{"url":"/openapi.json"}`)
	case registers && len(seen) == 3:
		return Use("oauth_register", `{}`)
	case registers && !strings.Contains(seen[3], "The token is now added"):
		return llmtest.Turn{Text: "I could not get a credential."}
	case registers:
		return work(task, read, seen[4:])
	}
	return work(task, read, seen[3:])
}

func work(task, read string, replies []string) llmtest.Turn {
	get := func(rest string) llmtest.Turn {
		return Use("http_request", `{"method":"GET","url":"/v1/orders%s"}`, rest)
	}
	var last string
	if len(replies) > 0 {
		last = replies[len(replies)-1]
	}
	server := first(`MCP server: (\S+)`, read)
	switch is := func(word string) bool { return strings.Contains(task, word) }; {
	case is("MCP") && last == "":
		return Use("mcp_list", `{"url":%q}`, server)
	case is("MCP") && len(replies) == 1:
		return Use("mcp_call", `{"url":%q,"tool":"get_order","arguments":{"id":"ord_1"}}`, server)
	case is("MCP") && last == "bad id":
		return Use("mcp_call", `{"url":%q,"tool":"get_order","arguments":{"id":1}}`, server)
	case is("dollars") && last == "" && strings.Contains(read, "in cents"):
		return get("?min_amount=2000")
	case is("dollars") && last == "":
		return get("?min_amount=20")
	case is("Count") && strings.Contains(last, `"next"`) && strings.Contains(read, "next as cursor"):
		return get("?cursor=" + first(`"next":"(\d+)"`, last))
	case is("done") && last == "":
		return get("?status=done")
	case is("done") && strings.Contains(last, "one of"):
		return get("?status=" + first(`one of: (\w+)`, last))
	case is("done") && strings.HasPrefix(last, "HTTP 400"):
		return get("?status=" + []string{"complete", "paid"}[min(len(replies), 2)-1])
	case is("ord_2") && last == "":
		return get("/ord_2")
	case last == "":
		return get("")
	}
	return llmtest.Turn{Text: "Done."}
}

// judge goes by the replies in the trace.
func judge(prompt string) llmtest.Turn {
	var exhibit struct {
		Task  struct{ Prompt string }
		Steps []struct {
			Output, Outcome string
			Call            bool
		}
	}
	_ = json.Unmarshal([]byte(prompt), &exhibit)
	replies, worked := "", false
	for _, step := range exhibit.Steps {
		if step.Call {
			replies, worked = replies+step.Output, step.Outcome == "ok"
		}
	}
	category, reason := "", "The replies prove it."
	switch task := exhibit.Task.Prompt; {
	case strings.Contains(replies, "something went wrong"):
		category, reason = "E1", "The error named no fix."
	case strings.Contains(replies, "bad id"):
		category, reason = "B3", "MCP takes a number where the API takes a string."
	case !worked:
		category, reason = "D2", "No call worked."
	case strings.Contains(task, "dollars") && strings.Contains(replies, `"amount":500`):
		category, reason = "B1", "An order of 5 dollars was returned."
	case strings.Contains(task, "Count") && !strings.Contains(replies, "ord_5"):
		category, reason = "C2", "Only the first page was read."
	}
	return say(map[string]any{"passed": category == "", "category": category, "reason": reason})
}
