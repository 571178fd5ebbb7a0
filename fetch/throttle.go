package fetch

import (
	"net/http"
	"strconv"
	"time"

	"github.com/readiness/readiness/fetch/internal/pace"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
)

// paceOf returns the pace of a host, which all of the session's requests to it keep.
func (s *Session) paceOf(host string) *pace.Host {
	s.pacing.Lock()
	defer s.pacing.Unlock()
	if s.paces[host] == nil {
		s.paces[host] = pace.NewHost(s.rate, s.limits.Total/4)
	}
	return s.paces[host]
}

// asksAgain tells the host's pace of a response, and reports whether the response
// is a refusal that the request should be repeated for.
func (e *exchange) asksAgain(turn *pace.Request, method string, resp *Response) bool {
	overloaded := resp.Status == http.StatusServiceUnavailable
	refused := overloaded || exchangeinfo.IsThrottled(resp.Status)
	// What was throttled was not carried out. Behind a 503 it may have been.
	repeatable := !overloaded || isSafe(method)
	switch replayed, final := e.feedback.Replay(); {
	case replayed:
		turn.Host.Unpace()
		return refused && repeatable && !final
	case !refused:
		turn.Served()
		return false
	}
	return repeatable && turn.Refused(pace.Refusal{Overloaded: overloaded, RetryAfter: retryAfter(readOnly(resp.Header))})
}

// retryAfter reads the header of that name. A date is taken on the server's clock.
func retryAfter(header Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	at, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(at.Sub(now), 0), 1e6*time.Second)
}
