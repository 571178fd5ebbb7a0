package axo

import (
	"strings"
	"testing"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/openapi"
)

func TestTheJudgeSeesAllOfAStepOnce(t *testing.T) {
	for want, step := range map[string]Step{
		`{"tool":"http_request","input":{"method":"PUT","url":"/a"},"outcome":"rejected","output":"HTTP 409\n","bytes":2,"call":true}`: {
			Tool: "http_request", Action: "PUT", Target: "https://a.example/a", Input: `{"method": "PUT", "url": "/a"}`,
			Outcome: OutcomeRejected, Status: 409, Output: "HTTP 409\n", Bytes: 2, Call: true,
		},
		`{"said":"Now.","tool":"mcp_call","action":"add","target":"https://a.example/mcp","input":"{\"cut…","outcome":"rejected","status":401,"output":"No.","own_credential":true}`: {
			Said: "Now.", Tool: "mcp_call", Action: "add", Target: "https://a.example/mcp", Input: `{"cut…`,
			Outcome: OutcomeRejected, Status: 401, Output: "No.", OwnCredential: true,
		},
	} {
		if got := ask.JSON(newExhibit(step)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAnInputIsDescribedAgainOnlyIfItDiffers(t *testing.T) {
	spec := new(openapi.Spec)
	for _, description := range []string{"an order", "an order", "a user", "an order"} {
		spec.Operations = append(spec.Operations, openapi.Operation{Method: "GET", Path: "/a", Inputs: []openapi.Field{{Name: "id", Type: "string", Description: description}}})
	}
	part := describeSurface(&discover.Map{Entries: []discover.Entry{{Spec: spec}}}, nil, surfaceBytes)[0]
	for i, want := range []string{"id string (an order)", "id", "id string (a user)", "id string (an order)"} {
		if !strings.Contains(part.Calls[i], "in: "+want+" |") || part.Legend == "" {
			t.Errorf("no %q in %q, or no legend", want, part.Calls[i])
		}
	}
}
