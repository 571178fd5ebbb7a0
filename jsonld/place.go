package jsonld

import (
	"strconv"

	"github.com/readiness/readiness/internal/format/jsonview"
)

// Place is where something is written.
type Place struct {
	Block int // index of the block, from 0
	Line  int // line of the page, from 1
	// Pointer is an RFC 6901 JSON pointer into the block, "" being the whole
	// block. Where the path runs past about 1,000 bytes it points to an
	// enclosing value. It holds the site's keys, which are untrusted.
	Pointer string
}

const maxPointer = 1000

func (g *Graph) place(at int32) Place {
	t := &g.tokens[at]
	return Place{Block: int(t.block), Line: g.sources[t.block].line + int(t.line), Pointer: g.pointer(at)}
}

func (g *Graph) pointer(at int32) string {
	path := make([]*token, 0, maxDepth)
	for t := &g.tokens[at]; t.parent != none; t = &g.tokens[t.parent] {
		path = append(path, t)
	}
	pointer := make([]byte, 0, 128)
	for i := len(path) - 1; i >= 0 && len(pointer)+len(path[i].key) < maxPointer; i-- {
		if t := path[i]; g.tokens[t.parent].kind == jsonview.Array {
			pointer = strconv.AppendInt(append(pointer, '/'), int64(t.position), 10)
		} else {
			pointer = append(pointer, jsonview.PointerStep(t.key)...)
		}
	}
	return string(pointer)
}
