package fetch

import (
	"context"
	"sync"

	"github.com/readiness/readiness/fetch/internal/fairshare"
	"github.com/readiness/readiness/internal/weburl"
)

// Limit returns a Fetcher that keeps at most total exchanges of next in flight,
// and at most perHost to one host. Zero means no limit. Share it between audits
// to bound them together. The more places a host holds, the more it must leave
// free, up to half of total, so that slow hosts do not starve the others. Time spent
// waiting here does not count against [Limits.Request]. next must not be nil, and
// is still yours to close.
func Limit(next Fetcher, total, perHost int) Fetcher {
	places := fairshare.New(total, perHost)
	return Func(func(ctx context.Context, req *Request) (*Response, error) {
		host := weburl.Key(req.URL.Hostname())
		restart := pauseTimeout(ctx)
		err := places.Enter(ctx, host)
		if restart(); err != nil {
			return nil, err
		}
		leave := sync.OnceFunc(func() { places.Leave(host) })
		// An exchange that outstays its context must not starve later audits.
		stop := context.AfterFunc(ctx, leave)
		return untilClosed(func() { stop(); leave() }, func() (*Response, error) { return next.Fetch(ctx, req) })
	})
}
