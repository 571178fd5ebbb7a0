package check

import (
	"context"
	"errors"
	"iter"

	"github.com/readiness/readiness/internal/visit"
)

// Gather returns a [WholeSite] check that sets pages against each other. read is called
// for every audited page, several at a time. judge then gets what read returned, with
// each page's record, in a fixed order. In a one-page audit the check is [NA].
//
// A value is kept for every page, so it should be small. Use [strings.Clone] on text
// from the page, which would otherwise keep the whole body in memory.
func Gather[T any](
	info Info,
	read func(ctx context.Context, page *Site) (T, error),
	judge func(ctx context.Context, site *Site, pages iter.Seq2[Record, T]) (Result, error),
) Check {
	info.Scope = WholeSite
	c := &gatherCheck{info: info}
	c.read = func(ctx context.Context, page *Site) (any, error) { return read(ctx, page) }
	c.judge = func(ctx context.Context, site *Site, values []gatheredValue) (Result, error) {
		return judge(ctx, site, func(yield func(Record, T) bool) {
			for _, one := range values {
				value, _ := one.value.(T) // a nil interface is no T
				if !yield(newRecord(one.record), value) {
					return
				}
			}
		})
	}
	return c
}

type gatherCheck struct {
	info  Info
	read  func(context.Context, *Site) (any, error)
	judge func(context.Context, *Site, []gatheredValue) (Result, error)
}

// gathered is what one check made of the pages.
type gathered struct {
	values []gatheredValue
	doubts []Evidence
	err    error
}

type gatheredValue struct {
	record *visit.Record
	value  any
}

func (c *gatherCheck) Info() Info { return c.info }

func (c *gatherCheck) Run(ctx context.Context, site *Site) (Result, error) {
	if site.survey == nil {
		return Result{Status: NA, Message: "This needs a whole-site audit."}, nil
	}
	got := site.survey.gathered[c]
	switch {
	case got == nil:
		return Result{}, errors.New("a check made by Gather was wrapped in another, so it was given no pages")
	case got.err != nil:
		return Result{}, got.err
	}
	site.account.doubt(got.doubts...)
	return c.judge(ctx, site, got.values)
}
