// Package yamljson rewrites YAML as JSON, so that one reader serves both. It bounds
// what a hostile document can cost: its size, its depth and the growth of its aliases.
package yamljson

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	maxDepth = 100
	// The parser spends a kilobyte on a value, so a document may have only so many for its size limit.
	bytesPerMark = 16
	// A document may grow to eight times its size, and by this much more.
	aliasAllowance = 4 << 20
)

// A LimitError says that a document may be sound, but is too costly to read.
type LimitError string

func (e LimitError) Error() string { return string(e) }

const (
	errDepth LimitError = "it is nested more than 100 levels deep"
	errAlias LimitError = "its YAML aliases expand beyond all proportion"
)

// A SyntaxError says where a text stops being YAML.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Convert returns the first document in text as JSON, with each key and list item on
// the line that it had. It allocates up to about a hundred times maxBytes.
//
// The error is a [LimitError], a [*SyntaxError] or that of ctx.
func Convert(ctx context.Context, text string, maxBytes int) (string, error) {
	if len(text) > maxBytes {
		return "", LimitError(fmt.Sprintf("it is YAML of more than %d KiB", maxBytes>>10))
	}
	if limit := maxBytes / bytesPerMark; countMarks(text) > limit {
		return "", LimitError(fmt.Sprintf("it is YAML with more than %d marks such as colons, commas and dashes", limit))
	}
	var root yaml.Node // decoding into a Node expands no alias
	err := yaml.NewDecoder(cancellable{ctx, strings.NewReader(text)}).Decode(&root)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		return "", &SyntaxError{Line: max(fault.Mark.Line, 1), Reason: fault.Message}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return "", &SyntaxError{Line: 1, Reason: err.Error()}
	}
	if len(root.Content) == 0 {
		return "null", nil
	}
	w := writer{ctx: ctx, line: 1, budget: 8*len(text) + aliasAllowance}
	w.moveTo(root.Content[0])
	if w.value(root.Content[0], 1); w.err != nil {
		return "", w.err
	}
	return w.out.String(), nil
}

// countMarks counts the punctuation that can start a value, also where it is only text.
// A quote, anchor, tag or comment costs the parser less, and counts for less.
func countMarks(text string) int {
	count := func(marks ...string) (n int) {
		for _, mark := range marks {
			n += strings.Count(text, mark)
		}
		return n
	}
	return count(",", ":", "- ", "-\n", "-\r", "-\t", "?", "[", "{") + count(`"`, "'", "&", "*", "!", "#")/4
}

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}

type writer struct {
	ctx    context.Context
	out    strings.Builder
	line   int
	budget int // for the output, and for the nodes visited to write it
	err    error
}

// visit charges for one node, and reports whether the writing may go on.
func (w *writer) visit(depth int) bool {
	switch w.budget -= 8; {
	case w.err != nil:
	case w.out.Len() > w.budget:
		w.err = errAlias
	case depth > maxDepth:
		w.err = errDepth
	default:
		w.err = w.ctx.Err()
	}
	return w.err == nil
}

// moveTo goes down to the line of n. What an alias repeats lies above, and so stays put.
func (w *writer) moveTo(n *yaml.Node) {
	for ; w.line < n.Line; w.line++ {
		w.out.WriteByte('\n')
	}
}

func (w *writer) value(n *yaml.Node, depth int) {
	if !w.visit(depth) {
		return
	}
	switch n.Kind {
	case yaml.AliasNode:
		w.value(n.Alias, depth+1)
	case yaml.MappingNode:
		w.out.WriteByte('{')
		w.members(n, map[string]bool{}, depth)
		w.out.WriteByte('}')
	case yaml.SequenceNode:
		w.out.WriteByte('[')
		for i := 0; i < len(n.Content) && w.err == nil; i++ {
			if i > 0 {
				w.out.WriteByte(',')
			}
			w.moveTo(n.Content[i])
			w.value(n.Content[i], depth+1)
		}
		w.out.WriteByte(']')
	default:
		w.out.WriteString(scalar(n))
	}
}

// members writes the members of n that are not yet written: first its own, then
// those that it inherits through the merge key.
func (w *writer) members(n *yaml.Node, written map[string]bool, depth int) {
	var inherited []*yaml.Node
	switch n.Kind {
	case yaml.AliasNode:
		inherited = []*yaml.Node{n.Alias}
	case yaml.SequenceNode:
		inherited = n.Content
	case yaml.MappingNode:
		inherited = w.ownMembers(n, written, depth)
	}
	for i := 0; i < len(inherited) && w.visit(depth); i++ {
		w.members(inherited[i], written, depth+1)
	}
}

// ownMembers returns the values of the merge keys. Of a repeated key the last counts, as in JSON.
func (w *writer) ownMembers(mapping *yaml.Node, written map[string]bool, depth int) (merged []*yaml.Node) {
	last := map[string]int{}
	for i := 0; i < len(mapping.Content) && w.visit(depth); i += 2 {
		last[mapping.Content[i].Value] = i
		w.budget -= len(mapping.Content[i].Value)
	}
	for i := 0; i+1 < len(mapping.Content) && w.err == nil; i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Value == "<<":
			merged = append(merged, value)
		case last[key.Value] == i && !written[key.Value]:
			if len(written) > 0 {
				w.out.WriteByte(',')
			}
			written[key.Value] = true
			w.moveTo(key)
			w.out.WriteString(quote(key.Value) + ":")
			w.value(value, depth+1)
		}
	}
	return merged
}

func scalar(n *yaml.Node) string {
	switch n.ShortTag() {
	case "!!null":
		return "null"
	case "!!bool":
		return strconv.FormatBool(strings.EqualFold(n.Value, "true"))
	case "!!int", "!!float":
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return strconv.FormatFloat(f, 'g', -1, 64)
		}
	}
	return quote(n.Value)
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always can be
	return string(quoted)
}
