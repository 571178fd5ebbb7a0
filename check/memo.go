package check

import (
	"context"
	"sync"

	"github.com/readiness/readiness/internal/system/task"
)

// Memo returns a function that computes a value once for each page, however many
// checks call it. Keep that function in a package-level variable. All callers get
// the same value, so none may change it. For one value in the whole audit, pass it
// [Site.Given].
//
// compute runs on the audit's context with a budget of its own. If what it read
// was not whole, each check that uses the value is inconclusive. The error is
// that of compute, a panic in it, or the end of the caller's context.
func Memo[T any](compute func(ctx context.Context, site *Site) (T, error)) func(context.Context, *Site) (T, error) {
	key := memoKey{owner: &identity{}}
	return func(ctx context.Context, site *Site) (T, error) {
		return remembered(ctx, site, key, compute)
	}
}

// An identity has a size so that each has an address of its own.
type identity struct{ _ byte }

// A memoKey is a Memo's identity, or else the name of one of the Site's own values.
type memoKey struct {
	owner *identity
	name  string
}

// A memoTable holds the values of one page. The zero value is empty.
type memoTable struct {
	mu      sync.Mutex
	entries map[memoKey]memoEntry
}

// A memoEntry is a *task.Future of some memoValue.
type memoEntry interface{ Ready() bool }

type memoValue[T any] struct {
	value  T
	doubts []Evidence
}

func remembered[T any](ctx context.Context, s *Site, key memoKey, compute func(context.Context, *Site) (T, error)) (T, error) {
	memo, err := begin(s, key, compute).Wait(ctx)
	s.account.doubt(memo.doubts...)
	return memo.value, err
}

// begin starts the computation under key, unless it has been started.
func begin[T any](s *Site, key memoKey, compute func(context.Context, *Site) (T, error)) *task.Future[memoValue[T]] {
	table := s.values
	table.mu.Lock()
	if future, ok := table.entries[key].(*task.Future[memoValue[T]]); ok {
		table.mu.Unlock()
		return future
	}
	future := task.NewFuture[memoValue[T]]()
	if table.entries == nil {
		table.entries = map[memoKey]memoEntry{}
	}
	table.entries[key] = future
	table.mu.Unlock()
	work := func(ctx context.Context) {
		view := s.newView()
		view.survey = nil // a value must not depend on which check asked first
		task.Protect(func() (T, error) { return compute(ctx, view) }, func(value T, err error) {
			future.Set(memoValue[T]{value, view.account.doubted()}, err)
		})
	}
	if s.Inner() {
		work(s.inner.ctx) // pages run side by side, and a page's checks one after another
	} else {
		s.session.Go(func() { work(s.session.Context()) })
	}
	return future
}
