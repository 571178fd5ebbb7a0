// Package fairshare shares a number of places among hosts, so that those that keep
// theirs for long cannot take them all.
package fairshare

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
)

// Places are safe for concurrent use, and keep nothing for a host that is not in use.
type Places struct {
	total, perHost int

	mu       sync.Mutex
	taken    int
	held     map[string]int
	waiting  map[string][]*waiter
	arrivals uint64
}

type waiter struct {
	arrival  uint64
	admitted chan struct{}
}

// New returns total places, of which a host may hold perHost. Zero means no limit.
func New(total, perHost int) *Places {
	return &Places{
		total: cmp.Or(max(total, 0), math.MaxInt32), perHost: cmp.Or(max(perHost, 0), math.MaxInt32),
		held: map[string]int{}, waiting: map[string][]*waiter{},
	}
}

// hasRoom reports whether a host that holds so many places may have another. For
// each that it holds it leaves an eighth of all places free, up to half of them.
func (p *Places) hasRoom(held int) bool {
	spared := int64(min(held, 4)) * int64(p.total) / 8
	return held < p.perHost && int64(p.total-p.taken) > spared
}

// Enter waits for a place. Unless it fails, Leave must follow, once.
func (p *Places) Enter(ctx context.Context, host string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p.mu.Lock()
	if p.hasRoom(p.held[host]) {
		p.taken, p.held[host] = p.taken+1, p.held[host]+1
		p.mu.Unlock()
		return nil
	}
	p.arrivals++
	w := &waiter{p.arrivals, make(chan struct{})}
	p.waiting[host] = append(p.waiting[host], w)
	p.mu.Unlock()
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	p.mu.Lock()
	wasWaiting := p.dequeue(host, w)
	p.mu.Unlock()
	if !wasWaiting {
		p.Leave(host)
	}
	return ctx.Err()
}

func (p *Places) dequeue(host string, w *waiter) bool {
	i := slices.Index(p.waiting[host], w)
	if i < 0 {
		return false
	}
	if p.waiting[host] = slices.Delete(p.waiting[host], i, i+1); len(p.waiting[host]) == 0 {
		delete(p.waiting, host)
	}
	return true
}

// Leave gives a place back, to the waiting host that holds fewest.
func (p *Places) Leave(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.taken, p.held[host] = p.taken-1, p.held[host]-1; p.held[host] == 0 {
		delete(p.held, host)
	}
	for {
		var first *waiter
		for other, queue := range p.waiting {
			if first == nil || cmp.Or(cmp.Compare(p.held[other], p.held[host]), cmp.Compare(queue[0].arrival, first.arrival)) < 0 {
				host, first = other, queue[0]
			}
		}
		if first == nil || !p.hasRoom(p.held[host]) {
			return
		}
		p.dequeue(host, first)
		p.taken, p.held[host] = p.taken+1, p.held[host]+1
		close(first.admitted)
	}
}
