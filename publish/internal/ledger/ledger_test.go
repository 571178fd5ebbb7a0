package ledger

import (
	"testing"
	"time"
)

func TestAFileIsKnownWhateverItsLineEnds(t *testing.T) {
	l := New(time.Time{})
	l.Add("a.md", "# A\n")
	read, err := Parse("\uFEFF" + l.String())
	if err != nil || !read.Holds("a.md", "# A\r\n") || read.Holds("a.md", "# B\n") || read.Holds("b.md", "# A\n") {
		t.Errorf("%+v, %v", read, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"readiness_files":1,"generated":"2026-10-01T00:00:00Z","files":{"a.md":["x"]},"pages":[{"url":"u"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := Parse(text); err == nil {
			if l.Add("a.md", text); !l.Holds("a.md", text) {
				t.Error("a file that was added is not held")
			}
		}
	})
}
