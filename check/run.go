package check

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// What a result may bring into a report, in entries and characters.
const (
	maxEvidence = 20
	maxExcerpt  = 200
	maxPlace    = 500
	maxProse    = 1000
	maxExample  = 4000
)

// Run runs one check as an audit would. See [Site.RunAll].
func (s *Site) Run(ctx context.Context, c Check) (result Result) {
	for _, r := range s.RunAll(ctx, []Check{c}) {
		result = r
	}
	return result
}

// RunAll runs checks concurrently, each with a budget of its own, and yields
// each one's index and result as it finishes. A check that breaks gives an
// [Error] result. One still running when ctx or the session ends is not waited
// for, and gives an inconclusive [NA].
func (s *Site) RunAll(ctx context.Context, checks []Check) iter.Seq2[int, Result] {
	return func(yield func(int, Result) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.session.Context(), cancel)()
		s.runAll(ctx, s.session.Context(), checks)(yield)
	}
}

// runAll takes no verdict that is reached after ctx or lifetime has ended.
func (s *Site) runAll(ctx, lifetime context.Context, checks []Check) iter.Seq2[int, Result] {
	return func(yield func(int, Result) bool) {
		results := make([]Result, len(checks))
		finished := make(chan int, len(checks))
		for i, c := range checks {
			s.session.Go(func() {
				view := s.newView()
				view.unawaited = ctx.Done()
				task.Protect(func() (Result, error) { return view.judge(ctx, c) }, func(result Result, err error) {
					// A verdict reached after the end may rest on empty answers.
					if ctx.Err() == nil && lifetime.Err() == nil {
						results[i] = view.finish(result, err)
						finished <- i
					}
				})
			})
		}
		yielded := make([]bool, len(checks))
		for range checks {
			i, ok := receive(ctx, finished)
			if !ok {
				break
			}
			if yielded[i] = true; !yield(i, results[i]) {
				return
			}
		}
		for i := range checks {
			if !yielded[i] && !yield(i, s.unfinished()) {
				return
			}
		}
	}
}

// receive prefers a value that is already there to the end of ctx.
func receive(ctx context.Context, ch <-chan int) (int, bool) {
	if len(ch) == 0 {
		select {
		case i := <-ch:
			return i, true
		case <-ctx.Done():
			if len(ch) == 0 {
				return 0, false
			}
		}
	}
	return <-ch, true
}

func (s *Site) unfinished() Result {
	message := "The check did not finish within the limit of " + s.Limits().Total.String() + " for the whole audit."
	return Result{Status: NA, Inconclusive: true, Message: message, Evidence: []Evidence{}}
}

func (s *Site) judge(ctx context.Context, c Check) (Result, error) {
	result, err := c.Run(ctx, s)
	if err != nil {
		return result, fmt.Errorf("%w", err) // words it now, where a panic is still caught
	}
	switch result.Status {
	case Warn, Fail:
		if result.Fix == "" {
			result.Fix = c.Info().Fix
		}
	case Pass, NA, Error:
	default:
		return result, fmt.Errorf("its result has the status %q, not pass, warn, fail or na", result.Status)
	}
	return result, nil
}

// finish makes a check's return values fit for a report: bounded, valid UTF-8,
// and sharing no memory with the check or with a body.
func (s *Site) finish(r Result, err error) Result {
	if err != nil {
		r = Result{Status: Error, Message: "The check broke: " + err.Error()}
	}
	if doubts := s.account.doubted(); len(doubts) > 0 {
		r.Inconclusive = true
		r.Evidence = append(doubts, r.Evidence...)
	}
	r.Severe = r.Severe && r.Status == Fail
	r.Message, r.Fix, r.Example = own(r.Message, maxProse), safetext.Clip(r.Fix, maxProse), safetext.Clip(r.Example, maxExample)
	r.Evidence = ownEvidence(r.Evidence, maxEvidence)
	faults := r.Faults
	if r.Faults = nil; s.survey == nil {
		return r
	}
	r.Faults = make([]Fault, len(faults))
	for i, f := range faults {
		if f.Status != Warn && f.Status != Fail {
			return s.finish(Result{}, fmt.Errorf("one of its faults has the status %q, not warn or fail", f.Status))
		}
		f.URL, f.Message, f.Fix = safetext.Clip(f.URL, weburl.MaxWritten), safetext.Clip(f.Message, maxProse), safetext.Clip(f.Fix, maxProse)
		f.Evidence = ownEvidence(f.Evidence, maxFaultEvidence)
		r.Faults[i] = f
	}
	return r
}

func ownEvidence(all []Evidence, most int) []Evidence {
	evidence := make([]Evidence, 0, min(len(all), most+1))
	for i, e := range all {
		if len(evidence) == most {
			return append(evidence, Evidence{Note: fmt.Sprintf("and %d more", len(all)-i)})
		}
		e = Evidence{
			URL: own(e.URL, maxPlace), Line: max(e.Line, 0), Pointer: own(e.Pointer, maxPlace), Header: own(e.Header, maxPlace),
			Excerpt: safetext.Excerpt(e.Excerpt, maxExcerpt), Note: own(e.Note, maxProse),
		}
		if !slices.Contains(evidence, e) {
			evidence = append(evidence, e)
		}
	}
	return evidence
}

func own(text string, limit int) string {
	return strings.Clone(safetext.Clip(text, limit))
}
