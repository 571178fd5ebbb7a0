package cli

import (
	"fmt"
	"time"

	"github.com/readiness/readiness/internal/text/prose"
)

// Pages returns a function that shows how far the reading of up to limit pages has come.
// label comes last, since a narrow terminal cuts the line.
func (p *Progress) Pages(label string, limit int) func(done, found int) {
	began := time.Now()
	return func(done, found int) { p.Update(pagesLine(done, found, limit, time.Since(began)) + " · " + label) }
}

func pagesLine(done, found, limit int, taken time.Duration) string {
	line := prose.Thousands(done) + " of " + prose.Thousands(found) + " pages"
	if taken < 200*time.Millisecond {
		return line
	}
	rate := float64(done) / taken.Seconds()
	left := time.Duration(float64(max(min(found, limit)-done, 0)) / rate * float64(time.Second))
	digits := 0
	if rate < 10 {
		digits = 1
	}
	return fmt.Sprintf("%s, %.*f a second, %s left", line, digits, rate, left.Round(time.Second))
}
