package axo

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

// Regrade judges the traces of a result again, with [Options.Judge] or else the
// first of [Options.Models], and returns a new Result. It makes no request to the
// service, stores nothing, and leaves r as it is.
//
// An attempt that the judge fails on is [NotRun]. The error is a [fetch.ErrOptions],
// as for a judge that fails a faultless sample attempt, or that of ctx.
func Regrade(ctx context.Context, r *Result, opts Options) (*Result, error) {
	opts, err := opts.withModels()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(r)
	var own *Result
	if err == nil {
		own, err = decodeResult(data)
	}
	if err != nil {
		return nil, optionError("the result to regrade %v", err)
	}
	own.Reused, own.Narrative = "", ""
	own.Notes = slices.DeleteFunc(own.Notes, func(note string) bool { return strings.HasPrefix(note, noNarrative) || note == lenient })
	for _, a := range attemptsOf(own.Runs) {
		if a.End != "" {
			*a = Attempt{Task: a.Task, Status: NotRun, Reason: "It was not graded.", Steps: a.Steps, Answer: a.Answer, End: a.End, Usage: a.Usage, Created: a.Created}
		}
	}
	limited, cancel := context.WithTimeout(ctx, opts.Limits.Total)
	defer cancel()
	e := newEvaluation(opts, strings.Clone, own)
	e.paidBefore = own.Usage
	if err := e.tryJudge(limited); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return e.finish(ctx, limited, StageGrade)
}
