package anthropic

import (
	"encoding/json"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/google/go-cmp/cmp"
)

func TestThinkingGoesBackInPlace(t *testing.T) {
	const content = `[
		{"type":"thinking","thinking":"","signature":"s1"},
		{"type":"redacted_thinking","data":"opaque"},
		{"type":"text","text":"Looking."},
		{"type":"tool_use","id":"a","name":"find","input":{}},
		{"type":"thinking","thinking":"One more.","signature":"s2"},
		{"type":"tool_use","id":"b","name":"find","input":{"q":1}}]`
	var reply sdk.Message
	if err := json.Unmarshal([]byte(`{"content":`+content+`}`), &reply); err != nil {
		t.Fatal(err)
	}
	sent, err := json.Marshal(assistantBlocks(decode(&reply).Message))
	var got, want []map[string]any
	if err != nil || json.Unmarshal(sent, &got) != nil || json.Unmarshal([]byte(content), &want) != nil {
		t.Fatalf("sent %s, %v", sent, err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
