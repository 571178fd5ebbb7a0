package fetch

import (
	"context"
	"math"
	"sync"

	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/weburl"
)

// Limit returns a Fetcher that keeps at most total exchanges of next in flight,
// and at most perHost to one host. Zero means no limit. Share it between audits
// to bound them together. Time spent waiting here does not count against
// [Limits.Request]. next must not be nil, and is still yours to close.
func Limit(next Fetcher, total, perHost int) Fetcher {
	gate := func(width int) *task.Gate {
		if width <= 0 {
			width = math.MaxInt32
		}
		return task.NewGate(width)
	}
	all, hosts := gate(total), gate(perHost)
	// The host's place comes first, so that one slow host cannot fill the total
	// with requests that are only waiting.
	enter := func(ctx context.Context, host string) error {
		defer pauseTimeout(ctx)()
		if err := hosts.Enter(ctx, host); err != nil {
			return err
		}
		if err := all.Enter(ctx, ""); err != nil {
			hosts.Leave(host)
			return err
		}
		return nil
	}
	return Func(func(ctx context.Context, req *Request) (*Response, error) {
		host := weburl.Key(req.URL.Hostname())
		if err := enter(ctx, host); err != nil {
			return nil, err
		}
		leave := sync.OnceFunc(func() {
			all.Leave("")
			hosts.Leave(host)
		})
		// An exchange that outstays its context must not starve later audits.
		stop := context.AfterFunc(ctx, leave)
		return untilClosed(func() { stop(); leave() }, func() (*Response, error) { return next.Fetch(ctx, req) })
	})
}
