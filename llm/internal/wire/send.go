package wire

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"syscall"
	"time"
)

const (
	maxReply   = 16 << 20
	firstDelay = 500 * time.Millisecond
	maxBackoff = 8 * time.Second
	// maxWait is the longest Retry-After that is sat out. Rate limits refill
	// within a minute, so a longer one is a quota, which the caller should hear of.
	maxWait = 2 * time.Minute
)

var errTooLarge = fmt.Errorf("the reply is larger than %d MiB", maxReply>>20)

// Do sends req for an SDK, with retries. The response is a success that holds
// valid JSON, already read; anything else is an error.
func (e *Endpoint) Do(req *http.Request) (*http.Response, error) {
	resp, body, err := e.send(req)
	if err != nil {
		return nil, err
	}
	resp.Header.Set("Content-Type", "application/json")
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

func (e *Endpoint) send(req *http.Request) (*http.Response, []byte, error) {
	for attempt := 0; ; attempt++ {
		resp, body, err := e.once(req)
		wait, again := backoff(attempt), false
		switch {
		case err != nil:
			again = transient(err)
		case resp.StatusCode/100 != 2:
			err, again = e.refusal(resp.StatusCode, body), retryable(resp, body)
			if asked, ok := retryAfter(resp.Header, time.Now()); ok && again {
				wait = asked
			}
		case !json.Valid(body):
			err = fmt.Errorf("the reply is not JSON (is the base URL that of the API?): %q", e.excerpt(string(body)))
		default:
			return resp, body, nil
		}
		if !again || attempt == e.retries || req.Context().Err() != nil {
			return nil, nil, err
		}
		if wait > maxWait {
			return nil, nil, fmt.Errorf("%w (asked to wait %s)", err, wait.Round(time.Second))
		}
		select {
		case <-time.After(wait):
		case <-req.Context().Done():
			return nil, nil, fmt.Errorf("%w while waiting to retry after %w", req.Context().Err(), err)
		}
	}
}

func (e *Endpoint) once(req *http.Request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(req.Context(), e.timeout)
	defer cancel()
	try := req.Clone(ctx)
	if req.GetBody != nil {
		var err error
		if try.Body, err = req.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	resp, err := e.client.Do(try)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if len(body) > maxReply {
		err = errTooLarge
	}
	return resp, body, err
}

// transient reports whether a failed exchange is worth another try. A closed
// port is nearly always a local server that was not started.
func transient(err error) bool {
	var certificate *tls.CertificateVerificationError
	return !errors.Is(err, errTooLarge) && !errors.Is(err, context.DeadlineExceeded) &&
		!errors.Is(err, syscall.ECONNREFUSED) && !errors.As(err, &certificate)
}

func retryable(resp *http.Response, body []byte) bool {
	if should, err := strconv.ParseBool(resp.Header.Get("X-Should-Retry")); err == nil {
		return should
	}
	switch resp.StatusCode {
	case http.StatusTooManyRequests:
		return !bytes.Contains(body, []byte(`"insufficient_quota"`)) // no credit: waiting does not help
	case http.StatusRequestTimeout, http.StatusConflict:
		return true
	}
	return resp.StatusCode >= 500
}

// backoff doubles, less up to a quarter so that parallel callers drift apart.
func backoff(attempt int) time.Duration {
	d := min(firstDelay<<min(attempt, 8), maxBackoff)
	return d - rand.N(d/4)
}

func retryAfter(h http.Header, now time.Time) (time.Duration, bool) {
	const year = float64(365 * 24 * time.Hour) // keeps the product from overflowing
	if n, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && n >= 0 {
		return time.Duration(min(n*float64(time.Millisecond), year)), true
	}
	if n, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && n >= 0 {
		return time.Duration(min(n*float64(time.Second), year)), true
	}
	if t, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, t.Sub(now)), true
	}
	return 0, false
}
