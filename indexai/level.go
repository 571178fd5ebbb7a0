package indexai

import (
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
)

// A Level is how much of the standard a site meets.
type Level string

// The levels, from lowest to highest.
const (
	LevelNone Level = "none" // no valid manifest
	Level1    Level = "1"    // a manifest
	Level2a   Level = "2a"   // and an index whose endpoints hold what it declares
	Level2b   Level = "2b"   // and a valid graph over the index
	Level3    Level = "3"    // 2a and an MCP server, with or without a graph
)

var levels = []Level{LevelNone, Level1, Level2a, Level2b, Level3}

// ParseLevel reads a level as a person types it, such as "2b" or "L2B". The
// error is a [fetch.ErrOptions].
func ParseLevel(s string) (Level, error) {
	level := Level(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(s)), "l"))
	if !slices.Contains(levels, level) {
		return "", fmt.Errorf("%w: %q is not an index-ai level; use none, 1, 2a, 2b or 3", fetch.ErrOptions, s)
	}
	return level, nil
}

// AtLeast reports whether l is target or higher, in the order none, 1, 2a, 2b,
// 3. It is false if either is not a known level.
func (l Level) AtLeast(target Level) bool {
	rank := slices.Index(levels, target)
	return rank >= 0 && slices.Index(levels, l) >= rank
}
