package task

import (
	"errors"
	"sync"
	"sync/atomic"
)

// A Team is a sync.WaitGroup whose goroutines cannot end the program: the first
// panic among them happens again in Wait, where it can be recovered.
type Team struct {
	running sync.WaitGroup
	crash   atomic.Pointer[PanicError]
}

// Go runs f in a goroutine of the team.
func (t *Team) Go(f func()) {
	t.running.Go(func() {
		Protect(func() (struct{}, error) { f(); return struct{}{}, nil }, func(_ struct{}, err error) {
			if crash := (PanicError{}); errors.As(err, &crash) {
				t.crash.CompareAndSwap(nil, &crash)
			}
		})
	})
}

// Wait returns when all have ended.
func (t *Team) Wait() {
	t.running.Wait()
	if crash := t.crash.Load(); crash != nil {
		panic(crash.Value)
	}
}
