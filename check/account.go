package check

import (
	"fmt"
	"slices"
	"sync"

	"github.com/readiness/readiness/fetch"
)

// An account is what one check has used, and what it has read that was not
// whole. A shared reply is charged like any other, so that no verdict depends
// on which check asked first.
type account struct {
	mu       sync.Mutex
	requests int
	bytes    int64
	doubts   []Evidence
}

// doubt makes the check's result inconclusive, for the reasons given.
func (a *account) doubt(reasons ...Evidence) {
	if len(reasons) == 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, reason := range reasons {
		if !slices.Contains(a.doubts, reason) {
			a.doubts = append(a.doubts, reason)
		}
	}
}

func (a *account) doubted() []Evidence {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.doubts)
}

func (s *Site) chargeRequest(url string) error {
	s.account.mu.Lock()
	s.account.requests++
	requests, bytes := s.account.requests, s.account.bytes
	s.account.mu.Unlock()
	if limit := s.Limits().CheckRequests; requests > limit {
		return s.overBudget(url, fmt.Sprintf("%d requests", limit))
	}
	return s.checkBytes(url, bytes)
}

func (s *Site) chargeReply(reply fetch.Reply, err error) (fetch.Reply, error) {
	if err != nil {
		return reply, err
	}
	s.account.mu.Lock()
	s.account.bytes += int64(len(reply.Body))
	bytes := s.account.bytes
	s.account.mu.Unlock()
	if err := s.checkBytes(reply.URL, bytes); err != nil {
		return fetch.Reply{}, err
	}
	return reply, nil
}

func (s *Site) checkBytes(url string, bytes int64) error {
	if limit := s.Limits().CheckBytes; bytes > limit {
		return s.overBudget(url, fmt.Sprintf("%d bytes", limit))
	}
	return nil
}

func (s *Site) overBudget(url, limit string) error {
	detail := "not read: past the limit of " + limit + " for one check"
	s.account.doubt(Evidence{Note: "some URLs were " + detail})
	return &fetch.Error{Failure: fetch.ErrLimit, URL: url, Detail: detail}
}
