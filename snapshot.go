package readiness

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/readiness/readiness/check/profile"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/spelling"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/llm"
)

// A Snapshot is one model's answer to one question about the site. It is a single
// sample, which the next may contradict. It never changes the score, and its
// failure never fails the audit.
type Snapshot struct {
	// Label is a sentence saying so, for whoever shows the answer.
	Label string `json:"label"`
	// Engine is the model that answered, as its provider names it.
	Engine string `json:"engine"`
	// Question gives the site's name and asks for its address, so DomainMentioned
	// says more than NameMentioned does.
	Question string    `json:"question"`
	AskedAt  time.Time `json:"asked_at"`
	// Answer is the model's text, and untrusted.
	Answer          string `json:"answer"`
	NameMentioned   bool   `json:"name_mentioned"`
	DomainMentioned bool   `json:"domain_mentioned"`
	// Error says why there is no answer.
	Error string `json:"error,omitempty"`
}

const (
	snapshotLabel = "A single sample: one answer from one model at one time. It does not affect the score."
	// Hidden reasoning counts against the limit, so it is far above what the answer needs.
	maxSnapshotTokens   = 4000
	retrySnapshotTokens = 16_000
	maxSnapshotAnswer   = 8000
)

type snapshotRun struct {
	at      time.Time
	subject *task.Future[subject]
	answer  *task.Future[*llm.Response]
}

type subject struct{ name, host string }

func (s subject) question() string {
	return "What is " + safetext.Quote(s.name) + ", what does it offer, and what is the address of its official website? If you do not know it, say so."
}

func (a *audit) beginSnapshot(ctx context.Context) *snapshotRun {
	run := &snapshotRun{at: a.site.Now()}
	run.subject = begin(a, func() (subject, error) {
		if err := a.site.Homepage(ctx).Err; noSite(err) {
			return subject{}, err
		}
		origin, err := url.Parse(a.site.Origin(ctx))
		if err != nil {
			return subject{}, err
		}
		return subject{profile.Name(ctx, a.site), weburl.Key(origin.Hostname())}, ctx.Err()
	})
	run.answer = begin(a, func() (*llm.Response, error) {
		about, err := run.subject.Wait(ctx)
		if err != nil {
			return nil, err
		}
		return about.ask(ctx, a.opts.SnapshotModel)
	})
	return run
}

// ask repeats a turn that was cut short, once, with a larger limit.
func (s subject) ask(ctx context.Context, model llm.Model) (*llm.Response, error) {
	messages := []llm.Message{{Role: llm.User, Text: s.question()}}
	resp, err := model.Generate(ctx, &llm.Request{Messages: messages, MaxTokens: maxSnapshotTokens})
	if err != nil || resp == nil || resp.Stop != llm.StopLength {
		return resp, err
	}
	if longer, err := model.Generate(ctx, &llm.Request{Messages: messages, MaxTokens: retrySnapshotTokens}); err == nil {
		return longer, nil
	}
	return resp, nil
}

func (run *snapshotRun) wait(ctx context.Context) *Snapshot {
	snapshot := &Snapshot{Label: snapshotLabel, AskedAt: run.at}
	resp, err := run.answer.Wait(ctx)
	about, unknown := run.subject.Wait(ctx)
	if unknown == nil {
		snapshot.Question = about.question()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		snapshot.Error = "the model did not answer in time"
	case err != nil:
		snapshot.Error = safetext.Excerpt(err.Error(), 500)
	case resp != nil && resp.Stop == llm.StopLength && strings.TrimSpace(resp.Message.Text) == "":
		snapshot.Error = "the model reached its token limit before it wrote an answer; its reasoning counts against that limit"
	case resp == nil || strings.TrimSpace(resp.Message.Text) == "":
		snapshot.Error = "the model gave no answer"
	default:
		snapshot.Engine, snapshot.Answer = safetext.Excerpt(resp.Model, 200), safetext.Clip(strings.TrimSpace(resp.Message.Text), maxSnapshotAnswer)
		snapshot.NameMentioned, snapshot.DomainMentioned = spelling.SameName(about.name, snapshot.Answer), mentionsHost(snapshot.Answer, about.host)
	}
	return snapshot
}

// mentionsHost finds the host or a subdomain of it, but not a longer name that
// merely holds it.
func mentionsHost(text, host string) bool {
	inHost := func(r rune) bool {
		return r == '.' || r == '-' || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit)
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inHost(r) }) {
		if strings.HasSuffix("."+weburl.Key(strings.Trim(word, ".-")), "."+host) {
			return true
		}
	}
	return false
}
