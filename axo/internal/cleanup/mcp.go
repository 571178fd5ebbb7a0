package cleanup

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
)

var creatingTool = regexp.MustCompile(`(?i)(?:^|[_.-])(create|add|new|insert|upload|post|register)`)

// NoteTool takes in the call of an MCP tool that may write, and its reply. What
// create_note made is removed by a delete_note that takes just its id.
func (l *List) NoteTool(client *mcpclient.Client, name, input, reply string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deleted = append(l.deleted, toolCall(name, []byte(input)))
	verb, made := creatingTool.FindStringSubmatch(name), readRecord(reply)
	if verb == nil {
		return
	}
	remove := func(ctx context.Context) string {
		tool, arguments := undoing(ctx, client, name, made)
		if tool == "" {
			return noWay
		} else if slices.Contains(l.deleted, toolCall(tool, arguments)) {
			return ""
		}
		_, failed, err := client.Call(ctx, tool, arguments)
		switch {
		case err != nil:
			return gateway.Cause(err)
		case failed:
			return tool + " failed"
		}
		return ""
	}
	l.entries = append(l.entries, entry{Object: Object{Call: "mcp " + name, Name: made.label()}, remove: remove})
}

func toolCall(name string, arguments json.RawMessage) string {
	compact, _ := json.Marshal(arguments) // they were checked before the call
	return "mcp " + name + " " + string(compact)
}

// undoing returns the call that deletes what a tool made, or "".
func undoing(ctx context.Context, client *mcpclient.Client, creator string, made record) (tool string, arguments json.RawMessage) {
	tools, _ := client.Tools(ctx) // they were listed before the call
	wanted := strings.Replace(strings.ToLower(creator), "create", "delete", 1)
	i := slices.IndexFunc(tools, func(t mcpclient.Tool) bool { return t.Name != creator && strings.ToLower(t.Name) == wanted })
	if i < 0 || made.text("id") == "" {
		return "", nil
	}
	inputs, _ := openapi.Fields(tools[i].Schema)
	if len(inputs) > 1 {
		inputs = slices.DeleteFunc(inputs, func(f openapi.Field) bool { return !f.Required })
	}
	if len(inputs) != 1 {
		return "", nil
	}
	kind, isID := strings.CutSuffix(strings.ToLower(inputs[0].Name), "id")
	if !isID || !strings.HasSuffix(wanted, strings.TrimRight(kind, "_-")) {
		return "", nil
	}
	arguments, _ = json.Marshal(record{inputs[0].Name: made["id"]}) // the id was decoded from JSON
	return tools[i].Name, arguments
}
