// Package hostqueue holds jobs until their hosts have room for them.
package hostqueue

import "time"

// A Queue hands out jobs in order, passing over those whose host is full. It
// remembers a host only while that is in use or at rest. It is for one goroutine.
type Queue[T any] struct {
	width int
	delay time.Duration

	hosts   map[string]*host[T]
	ready   []T    // jobs that hold a place on their host
	resting []rest // in order of time, since the delay is the same for all
	length  int
}

type host[T any] struct {
	taken   int // places held by jobs that are ready, running or rested after
	waiting []T
}

type rest struct {
	host  string
	until time.Time
}

// New returns a Queue that gives each host width places, and leaves a place empty
// for delay after each job.
func New[T any](width int, delay time.Duration) *Queue[T] {
	return &Queue[T]{width: width, delay: delay, hosts: map[string]*host[T]{}}
}

// Len returns the number of jobs that were added and not yet handed out.
func (q *Queue[T]) Len() int { return q.length }

// Add queues a job. One whose host is "" never waits.
func (q *Queue[T]) Add(name string, job T) {
	q.length++
	if name != "" {
		h := q.hosts[name]
		if h == nil {
			h = new(host[T])
			q.hosts[name] = h
		}
		if h.taken == q.width {
			h.waiting = append(h.waiting, job)
			return
		}
		h.taken++
	}
	q.ready = append(q.ready, job)
}

// Next hands out a job that may start now, if there is one.
func (q *Queue[T]) Next() (job T, ok bool) {
	for len(q.resting) > 0 && !time.Now().Before(q.resting[0].until) {
		q.release(shift(&q.resting).host)
	}
	if len(q.ready) == 0 {
		return job, false
	}
	q.length--
	return shift(&q.ready), true
}

// Done says that a job on the named host has ended.
func (q *Queue[T]) Done(name string) {
	if name != "" {
		q.resting = append(q.resting, rest{name, time.Now().Add(q.delay)})
	}
}

// Rested returns a channel that is ready when a rest ends, so that Next may have
// more to give. It is nil if there is nothing to wait for.
func (q *Queue[T]) Rested() <-chan time.Time {
	if len(q.resting) == 0 || q.length == 0 {
		return nil
	}
	return time.After(time.Until(q.resting[0].until))
}

func (q *Queue[T]) release(name string) {
	h := q.hosts[name]
	if len(h.waiting) > 0 {
		q.ready = append(q.ready, shift(&h.waiting))
	} else if h.taken--; h.taken == 0 {
		delete(q.hosts, name)
	}
}

func shift[T any](list *[]T) T {
	first := (*list)[0]
	clear((*list)[:1])
	*list = (*list)[1:]
	return first
}
