package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/text/prose"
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

// counted is a count with its noun, as in "1,200 pages".
func counted(n int, noun string) string {
	return prose.Thousands(n) + " " + noun + prose.Plural(n, "", "s")
}

// scoreTone is neutral for a score that is not to be relied on.
func scoreTone(s score.Score) tone {
	belowFirstLevel := s.Level != nil && *s.Level == 0 && s.Next != nil // Next shows that the model has higher levels
	switch {
	case s.Partial || s.Inconclusive:
		return neutral
	case belowFirstLevel:
		return poor
	}
	return percentTone(s.Overall)
}

// percentUp rounds a share up, so that a bar for one in thousands is still drawn.
func percentUp(part, whole int) int { return (100*part + whole - 1) / max(whole, 1) }

// longDate is empty for the zero time.
func longDate(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2 January 2006")
}

// shortURL drops what most addresses share, as in "shop.example/docs".
func shortURL(address string) string {
	return strings.TrimSuffix(strings.TrimPrefix(address, "https://"), "/")
}
