package fetch

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bound what a site can cost. A zero field takes its default, and none
// may be negative. Sizes count bytes after decompression.
type Limits struct {
	_ [0]func() // not comparable, so that fields of any type can be added

	// Total bounds the whole audit, even if its context has no deadline.
	// Default 60 s.
	Total time.Duration
	// Request bounds one exchange, from the end of queueing to the end of the
	// body. Default 15 s.
	Request time.Duration
	// PerHost bounds the requests in flight to one host. Default 16.
	PerHost int

	// PageBytes bounds an HTML page. Default 15 MiB.
	PageBytes int64
	// RobotsBytes bounds robots.txt. Default 500 KiB.
	RobotsBytes int64
	// SitemapBytes bounds a sitemap, which is streamed. Default 50 MiB.
	SitemapBytes int64
	// FileBytes bounds any other body whose [Query] sets no size. Default 2 MiB.
	FileBytes int64

	// CheckRequests bounds the URLs that one check may ask for. Default 64.
	CheckRequests int
	// CheckBytes bounds the bodies that one check may be given. Default 64 MiB.
	CheckBytes int64
}

const (
	defaultRedirects = 5
	// stubBytes bounds the body of a redirect or a missing page. An audit meets
	// dozens, and sites make them as large as any other page.
	stubBytes       = 16 << 10
	stubHeaderBytes = 8 << 10
	fileHeaderBytes = 64 << 10
)

func (l Limits) withDefaults() (Limits, error) {
	names := [...]string{"Total", "Request", "PerHost", "PageBytes", "RobotsBytes", "SitemapBytes", "FileBytes", "CheckRequests", "CheckBytes"}
	for i, value := range [...]int64{int64(l.Total), int64(l.Request), int64(l.PerHost), l.PageBytes, l.RobotsBytes, l.SitemapBytes,
		l.FileBytes, int64(l.CheckRequests), l.CheckBytes} {
		if value < 0 {
			return l, fmt.Errorf("%w: the limit %s is negative; zero takes the default", ErrOptions, names[i])
		}
	}
	return Limits{
		Total:         cmp.Or(l.Total, time.Minute),
		Request:       cmp.Or(l.Request, 15*time.Second),
		PerHost:       cmp.Or(l.PerHost, 16),
		PageBytes:     cmp.Or(l.PageBytes, 15<<20),
		RobotsBytes:   cmp.Or(l.RobotsBytes, 500<<10),
		SitemapBytes:  cmp.Or(l.SitemapBytes, 50<<20),
		FileBytes:     cmp.Or(l.FileBytes, 2<<20),
		CheckRequests: cmp.Or(l.CheckRequests, 64),
		CheckBytes:    cmp.Or(l.CheckBytes, 64<<20),
	}, nil
}

// networkTime is the part of Total in which requests may run. The rest is kept
// for judging what has arrived.
func (l Limits) networkTime() time.Duration {
	return l.Total - min(l.Total/5, time.Second)
}

func sizeLimit(url string, limit int64) *Error {
	size := fmt.Sprintf("%d bytes", limit)
	switch {
	case limit%(1<<20) == 0:
		size = fmt.Sprintf("%d MiB", limit>>20)
	case limit%(1<<10) == 0:
		size = fmt.Sprintf("%d KiB", limit>>10)
	}
	return &Error{Failure: ErrLimit, URL: url, Detail: "the body is larger than the limit of " + size}
}
