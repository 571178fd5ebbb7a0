package batchrun

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const barWidth = 20

// progress counts the rows of the list.
type progress struct {
	total        atomic.Int64 // 0 while it is not known
	skipped      atomic.Int64 // done by an earlier run
	made, failed atomic.Int64 // by this one
}

// show keeps the display current until stop is called, also while no audit ends.
func (p *progress) show(display Display) (stop func()) {
	var drawing sync.WaitGroup
	began, stopped := time.Now(), make(chan struct{})
	drawing.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			display.Update(p.line(time.Since(began)))
			select {
			case <-ticks:
			case <-stopped:
				return
			}
		}
	})
	return func() { close(stopped); drawing.Wait() }
}

func (p *progress) line(elapsed time.Duration) string {
	made := p.made.Load()
	done, total := made+p.skipped.Load(), p.total.Load()
	line := fmt.Sprintf("%d done", done)
	if total > 0 {
		total = max(total, done) // a list may grow while it is read
		full := int(barWidth * done / total)
		line = fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", full), strings.Repeat("-", barWidth-full), done, total)
	}
	if made > 0 && elapsed > 0 {
		line += ", " + rate(made, elapsed)
		if total > done {
			left := time.Duration(float64(elapsed) * float64(total-done) / float64(made))
			line += fmt.Sprintf(", %s left", max(left, time.Second).Round(time.Second))
		}
	}
	if failed := p.failed.Load(); failed > 0 {
		line += fmt.Sprintf(", %d not audited", failed)
	}
	return line
}

func rate(n int64, elapsed time.Duration) string {
	perSecond := float64(n) / elapsed.Seconds()
	if perSecond < 0.1 {
		return fmt.Sprintf("%.1f sites/min", 60*perSecond)
	}
	return fmt.Sprintf("%.1f sites/s", perSecond)
}
