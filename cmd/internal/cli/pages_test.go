package cli

import (
	"testing"
	"time"
)

func TestPagesLine(t *testing.T) {
	for want, got := range map[string]string{
		"3 of 1,200 pages":                           pagesLine(3, 1200, 5000, time.Millisecond),
		"200 of 1,200 pages, 100 a second, 10s left": pagesLine(200, 1200, 5000, 2*time.Second),
		"5 of 1,200 pages, 2.5 a second, 38s left":   pagesLine(5, 1200, 100, 2*time.Second),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
