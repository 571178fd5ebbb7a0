// Package jsondoc reads a site's JSON documents in place, and reports what is
// wrong with them by JSON pointer and line.
//
// Nothing is built: a [Value] is a span of the text, and its pointer and line
// are worked out only for the few values that are reported.
package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/readiness/readiness/internal/textfile"
)

const maxDepth = 100

// ErrDepth is the error for a document that is too deep to be judged.
var ErrDepth = fmt.Errorf("nested more than %d levels deep", maxDepth)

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
	start := skipSpace(text, 0)
	end, depth := skipValue(text, start)
	if depth > maxDepth {
		return Value{}, ErrDepth
	}
	if data := []byte(text); !json.Valid(data) {
		return Value{}, syntaxError(text, json.Unmarshal(data, new(json.RawMessage)))
	}
	return Value{doc: &document{url, text}, start: start, end: end}, nil
}

func syntaxError(text string, err error) *SyntaxError {
	at := len(text)
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		at = min(max(0, int(syntax.Offset)-1), at)
	}
	from := max(strings.LastIndexAny(text[:at], "\r\n")+1, at-40)
	excerpt, _, _ := strings.Cut(text[from:min(len(text), at+40)], "\n")
	return &SyntaxError{Line: lineAt(text, at), Reason: err.Error(), Excerpt: excerpt}
}

func lineAt(text string, offset int) int {
	before := text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

// skipSpace also skips the commas and colons between values.
func skipSpace(text string, i int) int {
	for ; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n', ',', ':':
		default:
			return i
		}
	}
	return i
}

// skipValue returns the end of the value at i, and how deep it goes.
func skipValue(text string, i int) (end, deepest int) {
	for depth := 0; i < len(text); {
		c := text[i]
		i++
		switch c {
		case '"':
			i = skipString(text, i)
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		default:
			for depth == 0 && i < len(text) && text[i] > ' ' && text[i] != ',' && text[i] != '}' && text[i] != ']' {
				i++
			}
		}
		if depth <= 0 {
			break
		}
	}
	return i, deepest
}

// skipString returns the end of the string whose content starts at i.
func skipString(text string, i int) int {
	for ; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(text)
}
