package task_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/internal/system/task"
)

func TestGroupWaitsOnlyForAGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group task.Group
		for _, work := range []time.Duration{0, time.Millisecond, time.Hour, time.Millisecond} {
			began := time.Now()
			group.Go(func() { time.Sleep(work) })
			if group.Wait(); time.Since(began) != min(work, task.Grace) {
				t.Errorf("waited %v for work of %v", time.Since(began), work)
			}
			time.Sleep(2 * work)
		}
	})
}

func TestFutureSurvivesItsComputation(t *testing.T) {
	var group task.Group
	for want, compute := range map[error]func() (int, error){
		nil:                            func() (int, error) { return 7, nil },
		errors.ErrUnsupported:          func() (int, error) { return 0, errors.ErrUnsupported },
		task.PanicError{Value: "boom"}: func() (int, error) { panic("boom") },
		task.PanicError{Value: "its goroutine exited"}: func() (int, error) { runtime.Goexit(); return 0, nil },
	} {
		future := task.NewFuture[int]()
		group.Go(func() { task.Protect(compute, future.Set) })
		if got, err := future.Wait(t.Context()); !errors.Is(err, want) || (got == 7) != (want == nil) {
			t.Errorf("got %d, %v; want %v", got, err, want)
		}
	}
}

func TestFutureKeepsItsFirstOutcome(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	future := task.NewFuture[int]()
	if _, err := future.Wait(ctx); !errors.Is(err, context.Canceled) || future.Ready() {
		t.Errorf("before Set: %v", err)
	}
	future.Set(1, nil)
	future.Set(2, errors.ErrUnsupported)
	<-future.Done()
	for range 50 {
		if got, err := future.Wait(ctx); got != 1 || err != nil {
			t.Fatalf("after Set: %d, %v", got, err)
		}
	}
}

func TestGateAdmitsInOrderAndForgetsWhoLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := task.NewGate(2)
		if err := errors.Join(gate.Enter(t.Context(), "a"), gate.Enter(t.Context(), "a"), gate.Enter(t.Context(), "b")); err != nil {
			t.Fatal(err)
		}
		impatient, cancel := context.WithCancel(t.Context())
		admitted := make(chan int, 4)
		for i, ctx := range []context.Context{t.Context(), impatient, t.Context(), t.Context()} {
			go func() {
				if gate.Enter(ctx, "a") == nil {
					admitted <- i
				}
			}()
			synctest.Wait()
		}
		cancel()
		var order []int
		for range 3 {
			if synctest.Wait(); len(admitted) > 0 {
				t.Fatal("more than two were let in")
			}
			gate.Leave("a")
			order = append(order, <-admitted)
		}
		if !slices.Equal(order, []int{0, 2, 3}) || gate.Enter(impatient, "c") == nil {
			t.Errorf("order %v, or an ended context got in", order)
		}
	})
}
