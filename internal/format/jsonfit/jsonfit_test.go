package jsonfit

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/readiness/readiness/internal/text/safetext"
)

type leaf struct {
	Text   string   `json:"text,omitempty"`
	Notes  []string `json:"notes"`
	Number *int64
	Image  []byte `json:"image"`
}

type tree struct {
	First  *leaf  `json:"first"`
	Leaves []leaf `json:"leaves"`
}

func TestSizeIsNeverBelowWhatIsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := struct {
			Tree tree
			Raw  string
			At   time.Time
		}{rapid.Make[tree]().Draw(t, "tree"), string(rapid.SliceOf(rapid.Byte()).Draw(t, "raw")), time.Unix(1, 0).UTC()}
		data, err := json.MarshalIndent(value, "", "  ")
		if size, written := Size(value, 1<<30), len(safetext.JSON(data)); err != nil || size < written || SurelyFits(value, written-1) {
			t.Fatalf("weighed %d, wrote %d: %v", size, written, err)
		}
	})
}

func TestSizeStopsSoonAfterTheMost(t *testing.T) {
	if size := Size(make([]leaf, 100_000), 1000); size <= 1000 || size > 2000 {
		t.Errorf("got %d", size)
	}
}

func TestCutLeavesTheOriginalAlone(t *testing.T) {
	build := func(text string, notes ...string) *tree {
		one := leaf{Text: text, Notes: notes, Image: []byte("JPEG")}
		return &tree{&one, []leaf{one, one, {Notes: []string{}}}}
	}
	long := strings.Repeat("é", 9)
	original := build(long, long, "b", "c")
	got := Cut(original, Limits{Entries: 2, Characters: 4, Whole: []string{"leaves"}})
	if diff := cmp.Diff(build("éééé…", "éééé…", "b"), got) + cmp.Diff(build(long, long, "b", "c"), original); diff != "" {
		t.Error(diff)
	}
}
