package anthropic

import (
	"encoding/json"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/llm"
)

func TestATurnGoesBackAsItCame(t *testing.T) {
	const (
		think1 = `{"type":"thinking","thinking":"","signature":"s1"},{"type":"redacted_thinking","data":"opaque"},`
		think2 = `{"type":"thinking","thinking":"One more.","signature":"s2"},`
		callA  = `{"type":"tool_use","id":"a","name":"find","input":{"q": "<b>"},"caller":{"type":"direct"}},`
		plainA = `{"type":"tool_use","id":"a","name":"find","input":{"q": "<b>"}},`
		callB  = `{"type":"tool_use","id":"b","name":"find","input":{"q":1}}`
		whole  = think1 + `{"type":"text","text":"A"},` + callA + think2 + `{"type":"text","text":"B"},{"type":"later","text":7},` + callB
	)
	for name, c := range map[string]struct {
		content, want string
		change        func(*llm.Message)
	}{
		"untouched":    {content: whole, want: whole},
		"a blank text": {content: think2 + `{"type":"text","text":"\n"},` + callB, want: think2 + callB},
		"changed by the caller": {
			content: whole, change: func(m *llm.Message) { m.Text = "C" },
			want: think1 + `{"type":"text","text":"C"},` + plainA + think2 + callB,
		},
		"stored by the first release": {
			content: callB, want: think2 + callB,
			change: func(m *llm.Message) {
				m.State = []byte(`{"anthropic_thinking":[{"block":` + think2[:len(think2)-1] + `}]}`)
			},
		},
	} {
		var reply sdk.Message
		if err := json.Unmarshal([]byte(`{"content":[`+c.content+`]}`), &reply); err != nil {
			t.Fatal(err)
		}
		var turn llm.Message
		if stored, err := json.MarshalIndent(decode(&reply).Message, "", " "); err != nil || json.Unmarshal(stored, &turn) != nil {
			t.Fatalf("%s: the turn cannot be stored: %v", name, err)
		}
		if c.change != nil {
			c.change(&turn)
		}
		sent, err := json.Marshal(assistantBlocks(turn))
		var got, want []map[string]any
		if err != nil || json.Unmarshal(sent, &got) != nil || json.Unmarshal([]byte("["+c.want+"]"), &want) != nil {
			t.Fatalf("%s: sent %s, %v", name, sent, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
