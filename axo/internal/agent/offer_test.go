package agent

import (
	"slices"
	"testing"

	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/discover"
)

func TestMCPToolsAreOfferedUnlessNothingSpeaksOfMCP(t *testing.T) {
	only := func(e discover.Entry) discover.Map { return discover.Map{Entries: []discover.Entry{e}} }
	for name, c := range map[string]struct {
		surface discover.Map
		task    string
		want    bool
	}{
		"plain docs": {only(discover.Entry{Text: "GET /orders"}), "List the orders.", false},
		"a server":   {only(discover.Entry{Kind: discover.MCP}), "", true},
		"a mention":  {only(discover.Entry{Text: "We speak the Model Context Protocol."}), "", true},
		"the task":   {discover.Map{}, "Use the MCP server.", true},
		"an outage":  {discover.Map{Partial: true}, "", true},
	} {
		box := toolbox{Env: Env{Surface: &c.surface}}
		if got := slices.ContainsFunc(box.offer(c.task), func(tool llm.Tool) bool { return tool.Name == MCPCall }); got != c.want {
			t.Errorf("%s: offered is %t", name, got)
		}
	}
}
