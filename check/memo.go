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
	future, isNew := claim[T](s.values, key)
	switch {
	case !isNew:
	case s.Inner(): // pages run side by side, and a page's checks one after another
		fulfil(s.inner.ctx, s, future, compute)
	case s.unawaited != nil && ctx.Done() == s.unawaited: // a goroutine costs more than most values
		fulfil(s.session.Context(), s, future, compute)
	default:
		s.session.Go(func() { fulfil(s.session.Context(), s, future, compute) })
	}
	memo, err := future.Wait(ctx)
	s.account.doubt(memo.doubts...)
	return memo.value, err
}

// begin starts the given page's computation under key, unless it has been started.
func begin[T any](s *Site, key memoKey, compute func(context.Context, *Site) (T, error)) *task.Future[memoValue[T]] {
	future, isNew := claim[T](s.values, key)
	if isNew {
		s.session.Go(func() { fulfil(s.session.Context(), s, future, compute) })
	}
	return future
}

// claim returns the value to come under key. If it is new, the caller must fulfil it.
func claim[T any](table *memoTable, key memoKey) (future *task.Future[memoValue[T]], isNew bool) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if future, ok := table.entries[key].(*task.Future[memoValue[T]]); ok {
		return future, false
	}
	if table.entries == nil {
		table.entries = map[memoKey]memoEntry{}
	}
	future = task.NewFuture[memoValue[T]]()
	table.entries[key] = future
	return future, true
}

func fulfil[T any](ctx context.Context, s *Site, future *task.Future[memoValue[T]], compute func(context.Context, *Site) (T, error)) {
	view := s.newView()
	view.survey = nil // a value must not depend on which check asked first
	view.unawaited = ctx.Done()
	task.Protect(func() (T, error) { return compute(ctx, view) }, func(value T, err error) {
		future.Set(memoValue[T]{value, view.account.doubted()}, err)
	})
}
