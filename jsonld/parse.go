package jsonld

import (
	"context"
	"math"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/weburl"
)

// The limits, each with the phrase that names it.
const (
	maxDepth   = jsonview.MaxDepth
	maxBlocks  = 10_000
	maxValues  = 150_000
	maxNodes   = 50_000
	maxTypes   = 64
	maxIDBytes = 8 << 20
	maxText    = math.MaxInt32

	depthLimit = "JSON-LD nested more than 100 deep"
	blockLimit = "more than 10,000 JSON-LD blocks"
	valueLimit = "more than 150,000 JSON-LD values"
	baseLimit  = "too many JSON-LD values for so long a base URL"
	nodeLimit  = "more than 50,000 JSON-LD nodes"
	typeLimit  = "more than 64 types on one JSON-LD node"
	idLimit    = "more than 8 MiB of relative JSON-LD ids"
	textLimit  = "a JSON-LD block of 2 GiB or more"
)

// Block is the content of one <script type="application/ld+json"> element.
type Block struct {
	// Text is the element's text, as UTF-8. One HTML comment or CDATA section
	// may wrap the JSON, with its markers behind // or inside /* */.
	Text string
	// Line is the line of the page on which Text starts. Zero counts as 1.
	Line int
}

// BlockError says why a block does not parse.
type BlockError struct {
	Block   int    // index of the block, from 0
	Line    int    // line of the page on which the fault is
	Reason  string // a phrase such as `a trailing comma before "}"`
	Excerpt string // the text around the fault, on one line; untrusted
	Limit   bool   // the block may be sound, but is past a limit
}

// Parse reads the blocks of one page into a graph. Relative @ids resolve
// against base, the page's URL, which may be empty.
//
// The only error is ctx's, which is noticed in mid-block too. Blocks that do
// not parse are left out of the graph and listed by [Graph.Errors].
func Parse(ctx context.Context, base string, blocks []Block) (*Graph, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	g := &Graph{blocks: len(blocks)}
	if len(blocks) == 0 {
		return g, nil
	}
	if len(blocks) > maxBlocks {
		g.hit(blockLimit)
		blocks = blocks[:maxBlocks]
	}
	work := &meter{ctx: ctx}
	g.scan(work, blocks, min(maxValues, weburl.MostRefs(len(base)))) // a reader may resolve any value
	g.index = newIndex(len(g.tokens))
	g.dropRepeatedKeys(work)
	g.build(work, base)
	g.setAbsentAside(work)
	g.link(work)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return g, nil
}

// scan turns the blocks into tokens, and errors.
func (g *Graph) scan(work *meter, blocks []Block, most int) {
	s := recorder{ctx: work.ctx, most: most, tokens: make([]token, 0, min(countValues(blocks), most))}
	g.sources = make([]source, len(blocks))
	for i, block := range blocks {
		text, skipped := unwrap(block.Text)
		g.sources[i] = source{text, max(block.Line, 1) + skipped}
		fault := s.block(i, text)
		switch {
		case !work.spend(stepCost):
			return
		case fault != nil:
			g.errors = append(g.errors, fault.describe(i, g.sources[i]))
			if fault.limit {
				g.hit(fault.reason)
			}
		case s.overflowed && most < maxValues:
			g.hit(baseLimit)
		case s.overflowed:
			g.hit(valueLimit)
		}
	}
	g.tokens = s.tokens
}

// countValues returns an upper bound, so that the tokens are allocated once.
func countValues(blocks []Block) int {
	n := 0
	for _, block := range blocks {
		n += 1 + strings.Count(block.Text, ",") + strings.Count(block.Text, "{") + strings.Count(block.Text, "[")
		if n >= maxValues {
			return maxValues
		}
	}
	return n
}

func (g *Graph) hit(limit string) {
	if g.limit == "" {
		g.limit = limit
	}
}

// A meter consults the context once for every stretch of work, counted in bytes.
type meter struct {
	ctx   context.Context
	spent int
	err   error
}

const (
	stretch  = 32 << 10
	stepCost = 64 // what handling one value costs
)

// spend reports whether work may go on.
func (m *meter) spend(cost int) bool {
	if m.spent += cost; m.spent >= stretch && m.err == nil {
		m.spent, m.err = 0, m.ctx.Err()
	}
	return m.err == nil
}
