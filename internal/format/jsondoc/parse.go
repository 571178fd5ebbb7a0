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

// Parse checks body, found at url, and returns its root. The body must be UTF-8, as
// RFC 8259 demands, and may start with a byte-order mark. The error is [ErrDepth] or a
// [*SyntaxError].
func Parse(url, body string) (Value, error) {
	if textfile.IsUTF16(body) {
		return Value{}, &SyntaxError{Line: 1, Reason: "it is UTF-16, and JSON must be UTF-8"}
	}
	text := strings.TrimPrefix(body, "\uFEFF")
	root, err := jsonview.Parse(context.Background(), body)
	fault, failed := errors.AsType[*jsonview.SyntaxError](err)
	switch {
	case !failed:
		return Value{doc: &document{url, text}, at: root}, nil
	case fault.Limit:
		return Value{}, ErrDepth
	}
	return Value{}, syntaxError(text, fault)
}

// syntaxError words the fault in text as a Go client would meet it.
func syntaxError(text string, fault *jsonview.SyntaxError) *SyntaxError {
	at, reason := fault.Offset, "it has a byte that is not UTF-8, as JSON must be" // the one fault that encoding/json lets by
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		at, reason = min(max(0, int(syntax.Offset)-1), len(text)), syntax.Error()
	}
	from := max(strings.LastIndexAny(text[:at], "\r\n")+1, at-40)
	excerpt, _, _ := strings.Cut(text[from:min(len(text), at+40)], "\n")
	return &SyntaxError{Line: 1 + textfile.LineBreaks(text[:at]), Reason: reason, Excerpt: excerpt}
}
