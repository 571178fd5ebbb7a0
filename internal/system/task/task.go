// Package task runs goroutines whose owner must neither leak them nor be held
// up by one that ignores its context.
package task

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"
)

// Grace is how long cancelled work is given to notice before it is abandoned.
const Grace = 40 * time.Millisecond

// A Group counts running goroutines. The zero value is ready to use.
type Group struct {
	mu      sync.Mutex
	running int
	idle    chan struct{} // made by Wait, closed when running falls to zero
}

// Go runs f in a goroutine of the group.
func (g *Group) Go(f func()) {
	g.mu.Lock()
	g.running++
	g.mu.Unlock()
	go func() {
		defer g.leave()
		ReserveStack()
		f()
	}()
}

// ReserveStack grows a new goroutine's stack to what an audit's work needs, while
// there is nothing on it to move. An audit has some 150 short goroutines, and
// growing each in steps, from deep in a call, took a seventh of its time.
func ReserveStack() { reserve(false) }

// reserve has a large frame, which it need not clear.
//
//go:noinline
func reserve(used bool) {
	if used {
		var frame [12 << 10]byte
		runtime.KeepAlive(&frame)
	}
}

func (g *Group) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running--; g.running == 0 && g.idle != nil {
		close(g.idle)
		g.idle = nil
	}
}

// Wait returns when the group is empty, or after Grace.
func (g *Group) Wait() {
	g.mu.Lock()
	if g.running == 0 {
		g.mu.Unlock()
		return
	}
	if g.idle == nil {
		g.idle = make(chan struct{})
	}
	idle := g.idle
	g.mu.Unlock()
	Within(idle, Grace)
}

// Within reports whether done is closed before the time is up.
func Within(done <-chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.C:
		return false
	}
}

// A Future is a value that is set once and awaited by many.
type Future[T any] struct {
	once  sync.Once
	done  chan struct{}
	value T
	err   error
}

// NewFuture returns a Future that is not yet set.
func NewFuture[T any]() *Future[T] {
	return &Future[T]{done: make(chan struct{})}
}

// Protect calls compute and hands its outcome to done. A panic becomes the
// error, and so does ending the goroutine, as testing.T.Fatal does.
func Protect[T any](compute func() (T, error), done func(T, error)) {
	var value T
	var err error = PanicError{"its goroutine exited"}
	defer func() {
		if p := recover(); p != nil {
			err = PanicError{fmt.Sprint(p)}
		}
		done(value, err)
	}()
	value, err = compute()
}

// Set gives the Future its outcome. Calls after the first do nothing.
func (f *Future[T]) Set(value T, err error) {
	f.once.Do(func() {
		f.value, f.err = value, err
		close(f.done)
	})
}

// Done is closed once the Future is set.
func (f *Future[T]) Done() <-chan struct{} { return f.done }

// Ready reports whether the Future is set.
func (f *Future[T]) Ready() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

// Wait returns the outcome, or the context's error if that ends first. An
// outcome that is already there is returned whatever the context says.
func (f *Future[T]) Wait(ctx context.Context) (T, error) {
	if !f.Ready() {
		select {
		case <-f.done:
		case <-ctx.Done():
			var zero T
			return zero, ctx.Err()
		}
	}
	return f.value, f.err
}

// A PanicError stands for a panic that was recovered.
type PanicError struct{ Value string }

func (e PanicError) Error() string { return "panic: " + e.Value }
