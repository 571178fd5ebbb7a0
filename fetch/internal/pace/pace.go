// Package pace spaces the requests to one host, and decides whether one that the
// host refused as too many is worth making again.
//
// A refusal holds back the whole host, for twice as long each time, until a request
// gets through. Only a refused request that is later served shows that speed was
// the cause, so only that widens the lasting gap between requests; every other
// served request narrows it, the more the longer none was refused. A page that is always refused thus slows nothing for long.
package pace

import (
	"context"
	"sync"
	"time"
)

const (
	firstPause = 50 * time.Millisecond
	maxPause   = 4 * time.Second
	maxGap     = time.Second
	// shortPatience outlasts a rate limiter, and longPatience a ban.
	shortPatience = 2 * time.Second
	longPatience  = 2 * time.Minute
	// maxRefusals ends a request that is refused while others are served. It is
	// doubled while the host is seen to limit speed.
	maxRefusals = 8
	// manyRequests is more than an audit makes under the names of bots, which a site
	// may refuse by name.
	manyRequests = 4
	// servedToForget requests in a row make a host's refusals worth waiting out again.
	servedToForget = 100
)

// A Host holds the pace of one host. It is safe for concurrent use.
type Host struct {
	minGap      time.Duration
	maxPatience time.Duration
	// A request waits in line and then for the turn. Every other repeat skips the line:
	// it is soon known whether waiting helped, and whether other requests fare better.
	line, turn chan struct{}
	changed    chan struct{} // wakes the holder of the turn

	mu        sync.Mutex
	unpaced   bool
	gap       time.Duration
	widenedAt time.Time
	lastStart time.Time
	spell     spell
	gaveUpAt  time.Time // on the last spell that outlasted our patience
	answered  bool      // a request has been served
	streak    int       // requests served since the last refusal
	futile    [2]int    // requests given up since one was rescued, by kind of refusal
}

// A spell is a time in which every request is refused. Zero is none.
type spell struct {
	began, paused, until time.Time
	pause                time.Duration
	requests             int
}

// NewHost returns a Host that starts at most rate requests a second, or any number
// if rate is zero, and waits out a refusal for at most maxPatience.
func NewHost(rate float64, maxPatience time.Duration) *Host {
	h := &Host{
		maxPatience: min(maxPatience, longPatience),
		line:        make(chan struct{}, 1), turn: make(chan struct{}, 1), changed: make(chan struct{}, 1),
	}
	if rate > 0 {
		h.minGap = time.Duration(min(float64(time.Second)/rate, float64(24*time.Hour)))
	}
	return h
}

// Unpace ends all waiting, for a host whose replies come from a file.
func (h *Host) Unpace() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.unpaced = true
	h.wake()
}

func (h *Host) wake() {
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

// claim takes the next start if it is due, or else says how long it is until then.
func (h *Host) claim(r *Request) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if !h.unpaced {
		spaced := h.lastStart.Add(max(h.minGap, h.gap, h.spell.pause))
		if wait := max(spaced.Sub(now), h.spell.until.Sub(now)); wait > 0 {
			return wait
		}
	}
	h.lastStart, r.started = now, now
	return 0
}

// A Request is one request with its repeats. It is for one goroutine.
type Request struct {
	Host *Host

	refusals                  int
	started                   time.Time
	firstRefusal, lastRefusal time.Time
	kind                      int
	rest                      time.Duration // before the next repeat
}

// Wait returns when the request may be sent, or when ctx ends.
func (r *Request) Wait(ctx context.Context) {
	h := r.Host
	if r.rest > 0 && !sleep(ctx, r.rest, nil) {
		return
	}
	if r.refusals%2 == 0 {
		if !enter(ctx, h.line) {
			return
		}
		defer func() { <-h.line }()
	}
	if !enter(ctx, h.turn) {
		return
	}
	defer func() { <-h.turn }()
	for wait := h.claim(r); wait > 0 && sleep(ctx, wait, h.changed); {
		wait = h.claim(r)
	}
}

func enter(ctx context.Context, place chan<- struct{}) bool {
	select {
	case place <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// Served notes that the host answered the request with anything but a refusal.
func (r *Request) Served() {
	h := r.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answered = true
	if h.streak++; h.streak == servedToForget {
		clear(h.futile[:])
	}
	if r.refusals > 0 {
		h.futile[r.kind] = 0
	}
	if r.lastRefusal.After(h.widenedAt) {
		h.widenedAt = time.Now()
		h.gap = min(max(h.gap*3/2, min(h.spell.pause, maxGap/2), firstPause/2), maxGap)
	} else if h.gap -= h.gap * time.Duration(min(h.streak, 64)) / 256; h.gap < time.Millisecond {
		h.gap = 0
	}
	// A request that was under way before the spell says nothing of its end.
	if !h.spell.began.IsZero() && r.started.After(h.spell.began) {
		h.spell = spell{}
		h.wake()
	}
}

// A Refusal is a reply that says to come back later.
type Refusal struct {
	// Overloaded is a 503, which is as often an outage as a limit.
	Overloaded bool
	// RetryAfter is the wait that the host asked for, or zero.
	RetryAfter time.Duration
}

// Refused notes a refusal, and reports whether to Wait and ask again.
func (r *Request) Refused(refusal Refusal) (again bool) {
	h := r.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	newToSpell := h.spell.began.IsZero() || r.lastRefusal.Before(h.spell.began)
	if r.refusals++; r.refusals == 1 {
		r.firstRefusal = now
	}
	r.lastRefusal, r.kind, h.streak = now, 0, 0
	if refusal.Overloaded {
		r.kind = 1
	}
	if r.hopeless(refusal, now) {
		h.futile[r.kind]++
		return false
	}
	r.rest = max(min(firstPause<<min(r.refusals-1, 8), maxGap), refusal.RetryAfter)
	if h.futile[r.kind] >= manyRequests {
		r.rest = max(r.rest, 4*firstPause) // its one repeat, which holds nobody else back
		return true
	}
	if newToSpell {
		h.spell.requests++
	}
	h.holdBack(r.started, refusal, now)
	return true
}

// hopeless reports whether the request has waited as long as is worth it.
func (r *Request) hopeless(refusal Refusal, now time.Time) bool {
	h := r.Host
	switch {
	case refusal.RetryAfter > 0 && now.Sub(r.firstRefusal)+refusal.RetryAfter > h.maxPatience:
		return true
	case r.refusals == 1:
		return false
	case h.futile[r.kind] >= manyRequests, !r.firstRefusal.After(h.gaveUpAt):
		return true
	}
	limit := maxRefusals
	if h.widenedAt.After(r.firstRefusal) {
		limit *= 2
	}
	if h.spell.began.IsZero() || r.started.Sub(h.spell.began) < h.patience(refusal) {
		return r.refusals >= limit && !h.seemsBanned(refusal)
	}
	h.spell, h.gaveUpAt = spell{}, now
	h.wake()
	return true
}

// seemsBanned reports whether a host that used to answer now refuses everything.
func (h *Host) seemsBanned(refusal Refusal) bool {
	return h.answered && h.spell.requests >= manyRequests && (!refusal.Overloaded || refusal.RetryAfter > 0)
}

func (h *Host) patience(refusal Refusal) time.Duration {
	if h.seemsBanned(refusal) {
		return h.maxPatience
	}
	return min(shortPatience+2*h.gap, h.maxPatience)
}

// holdBack begins or lengthens the spell. Requests that were sent together count
// as one refusal.
func (h *Host) holdBack(started time.Time, refusal Refusal, now time.Time) {
	s := &h.spell
	if s.began.IsZero() {
		s.began = now
	}
	if s.pause == 0 || started.After(s.paused) {
		left := h.patience(refusal) - now.Sub(s.began)
		s.paused, s.pause = now, max(min(2*s.pause, maxPause, left), firstPause)
	}
	if until := now.Add(max(s.pause, refusal.RetryAfter)); until.After(s.until) {
		s.until = until
	}
}
