package readiness_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/readinesstest"
)

func TestSnapshotFindsMentions(t *testing.T) {
	for answer, want := range map[string][2]bool{
		"ROPEWALK Cycle Works repairs bikes: https://www.ropewalk.example/book.": {true, true},
		"Try [the shop](https://shop.ropewalk.example)":                          {false, true},
		"公式サイトはropewalk.exampleです":                                               {false, true},
		"Ropewalk Cycle Works is at myropewalk.example or ropewalk.example.org.": {true, false},
		"I do not know.": {false, false},
	} {
		asked := 0
		s := auditDemo(t, readiness.Options{SnapshotModel: llm.Func(func(_ context.Context, req *llm.Request) (*llm.Response, error) {
			asked += len(req.Messages)
			return &llm.Response{Model: "m-1", Message: llm.Message{Text: answer}}, nil
		})}).Snapshot
		if got := [2]bool{s.NameMentioned, s.DomainMentioned}; got != want || asked != 1 {
			t.Errorf("%q: mentions %v, want %v, after %d questions", answer, got, want, asked)
		}
		if s.Engine != "m-1" || s.Answer != answer || !s.AskedAt.Equal(readinesstest.Now()) || !strings.Contains(s.Question, "Ropewalk Cycle Works") {
			t.Errorf("got %+v", s)
		}
	}
}

func TestSnapshotFailureChangesNothingElse(t *testing.T) {
	want := auditDemo(t, readiness.Options{})
	for cause, generate := range map[string]func(stuck <-chan struct{}) (*llm.Response, error){
		"no credit":   func(<-chan struct{}) (*llm.Response, error) { return nil, errors.New("no credit") },
		"oops":        func(<-chan struct{}) (*llm.Response, error) { panic("oops") },
		"token limit": func(<-chan struct{}) (*llm.Response, error) { return &llm.Response{Stop: llm.StopLength}, nil },
		"no answer":   func(<-chan struct{}) (*llm.Response, error) { return nil, nil },
		"in time":     func(stuck <-chan struct{}) (*llm.Response, error) { <-stuck; return nil, nil },
	} {
		synctest.Test(t, func(t *testing.T) {
			stuck := make(chan struct{})
			defer close(stuck)
			got := auditDemo(t, readiness.Options{SnapshotModel: llm.Func(func(context.Context, *llm.Request) (*llm.Response, error) { return generate(stuck) })})
			if !strings.Contains(got.Snapshot.Error, cause) {
				t.Errorf("got %+v, want an error with %q", got.Snapshot, cause)
			}
			got.Snapshot = nil
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSnapshotAsksAgainWhenReasoningTookTheWholeLimit(t *testing.T) {
	var limits []int
	s := auditDemo(t, readiness.Options{SnapshotModel: llm.Func(func(_ context.Context, req *llm.Request) (*llm.Response, error) {
		if limits = append(limits, req.MaxTokens); len(limits) == 1 {
			return &llm.Response{Stop: llm.StopLength}, nil
		}
		return &llm.Response{Message: llm.Message{Text: "A bike shop."}}, nil
	})}).Snapshot
	if s.Answer != "A bike shop." || len(limits) != 2 || limits[1] <= limits[0] {
		t.Errorf("got %+v, with the limits %v", s, limits)
	}
}
