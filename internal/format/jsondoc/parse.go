// Package jsondoc judges a site's JSON documents as their clients read them, and
// reports what is wrong by JSON pointer and line. The reading is [jsonview]'s.
package jsondoc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/textfile"
)

// ErrDepth is the error for a document that is too deep to be judged.
var ErrDepth = fmt.Errorf("nested more than %d levels deep", jsonview.MaxDepth)

// A SyntaxError says where a body stops being JSON.
type SyntaxError struct {
	Line    int
	Reason  string
	Excerpt string // the text around the fault, not copied
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

type document struct{ url, text string }

// Parse checks body, found at url, and returns its root. A byte-order mark and
// UTF-16 are read through. The error is [ErrDepth] or a [*SyntaxError].
func Parse(url, body string) (Value, error) {
	text, _ := textfile.Decode(body)
	root, err := jsonview.Parse(context.Background(), text)
	if syntax, ok := errors.AsType[*jsonview.SyntaxError](err); ok && syntax.Limit {
		return Value{}, ErrDepth
	}
	if err != nil || strings.HasPrefix(text, "\uFEFF") { // no client skips a second mark
		return Value{}, syntaxError(text)
	}
	return Value{doc: &document{url, text}, at: root}, nil
}

// syntaxError words the fault in text as a Go client would meet it.
func syntaxError(text string) *SyntaxError {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	at := len(text)
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		at = min(max(0, int(syntax.Offset)-1), at)
	}
	from := max(strings.LastIndexAny(text[:at], "\r\n")+1, at-40)
	excerpt, _, _ := strings.Cut(text[from:min(len(text), at+40)], "\n")
	return &SyntaxError{Line: lineAt(text, at), Reason: fmt.Sprint(err), Excerpt: excerpt}
}

func lineAt(text string, offset int) int {
	before := text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}
