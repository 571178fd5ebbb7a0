package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/readiness/readiness/score"
)

// noFigure stands for a score that is null.
const noFigure = "n/a"

func figure(n *int) string {
	if n == nil {
		return noFigure
	}
	return strconv.Itoa(*n)
}

func tenths(n *int) string {
	if n == nil {
		return noFigure
	}
	return strconv.FormatFloat(float64(*n)/10, 'f', 1, 64)
}

// percent is the length of a score's bar. A stored score may be out of range.
func percent(n *int) int {
	if n == nil {
		return 0
	}
	return min(max(*n, 0), 100)
}

// tenthsAsPercent turns a legibility score in tenths into a percentage.
func tenthsAsPercent(n *int) *int {
	if n == nil {
		return nil
	}
	return new(percent(n) * 2)
}

func percentTone(n *int) tone {
	switch {
	case n == nil:
		return neutral
	case *n >= 75:
		return good
	case *n >= 50:
		return fair
	}
	return poor
}

// bar draws a score in so many cells, which are all full only at 100 and all empty
// only at 0.
func bar(n *int, cells int) (full, empty string) {
	share := percent(n)
	filled := share * cells / 100
	if share > 0 {
		filled = max(filled, 1)
	}
	return strings.Repeat("█", filled), strings.Repeat("░", cells-filled)
}

func layerName(layer score.LayerScore) string { return cmp.Or(layer.Name, layer.ID) }

func overall(s score.Score) string {
	if s.Overall == nil {
		return "No score"
	}
	return figure(s.Overall) + "/100"
}

func levelName(s score.Score) string {
	switch {
	case s.Level == nil:
		return "no level"
	case s.LevelName == "":
		return fmt.Sprintf("Level %d", *s.Level)
	}
	return fmt.Sprintf("Level %d: %s", *s.Level, s.LevelName)
}

// scoreAndLevel words a score whole, as in "78/100, Level 2: Understandable".
func scoreAndLevel(s score.Score) string {
	return overall(s) + ", " + levelName(s) + doubtSuffix(s.Partial, s.Inconclusive)
}

// doubtSuffix returns the words that follow a partial or inconclusive figure.
func doubtSuffix(partial, inconclusive bool) string {
	switch {
	case partial && inconclusive:
		return " (partial, inconclusive)"
	case partial:
		return " (partial)"
	case inconclusive:
		return " (inconclusive)"
	}
	return ""
}
