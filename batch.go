package readiness

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/hostqueue"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	defaultConcurrency = 16
	// maxWaiting bounds how far a list is read past its busy hosts.
	maxWaiting = 10_000
)

// BatchOptions configure [AuditAll]. The zero value audits public sites safely and
// politely. No number may be negative.
type BatchOptions struct {
	// Options apply to every audit. So Header goes to every site in the list, and
	// Limits bound each site and not the batch. Progress is called concurrently.
	Options

	// Concurrency bounds the audits that run at once. Zero means 16.
	Concurrency int
	// HostConcurrency bounds the audits that run at once on one host and port. Zero
	// means 1. A host and its www twin count as one, and so do ports 80 and 443.
	HostConcurrency int
	// HostDelay is the pause between an audit and the next that takes its place on
	// the same host. Other hosts are audited meanwhile.
	HostDelay time.Duration

	// NewFetcher, if set, makes the Fetcher of one audit, and Fetcher must be nil.
	// It is called concurrently, and its error is that site's. A Fetcher that is an
	// [io.Closer] is closed with its audit; one made by [fetch.Limit] is not a Closer.
	//
	// Prefer it to a shared [fetch.HTTP] for a long list: that keeps connections
	// open for a while to sites that are done with.
	NewFetcher func(url string) (fetch.Fetcher, error)
}

// An Outcome is what became of one URL of a list. It has a Report or an Err.
type Outcome struct {
	// Index is the URL's position in the list, from 0.
	Index int
	// URL is the one given, unchanged.
	URL    string
	Report *Report
	// Err is the error of [Audit] or of [BatchOptions.NewFetcher].
	Err error
}

// AuditAll audits each of urls and yields its Outcome as soon as it is known, so
// not in the list's order, unless Concurrency is 1 and there is no HostDelay. A URL
// that is listed twice is audited twice.
//
// A site's failure is in its Outcome and stops nothing. The error beside the Outcome
// is the batch's own, and is the last thing yielded: [ErrOptions] before urls is
// read, that of ctx, or a panic in urls. An audit that ctx cuts short has no Outcome.
//
// Memory does not grow with the list, which may be endless. It is read on another
// goroutine as places fall free, and up to 10,000 URLs ahead while their hosts are
// busy. No audit starts while the body of the loop runs.
//
// However the loop ends, the audits have ended with it. So has urls, unless it is
// waiting for its next URL: then it is stopped when it yields that one.
func AuditAll(ctx context.Context, urls iter.Seq[string], opts BatchOptions) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		plan, err := newPlan(opts.Options)
		if err = cmp.Or(err, opts.validate(ctx), ctx.Err()); err == nil && urls != nil {
			err = opts.run(ctx, plan, urls, func(o Outcome) bool { return yield(o, nil) })
		}
		if err != nil {
			yield(Outcome{}, err)
		}
	}
}

func (o *BatchOptions) validate(ctx context.Context) error {
	switch {
	case o.Concurrency < 0 || o.HostConcurrency < 0 || o.HostDelay < 0:
		return fmt.Errorf("%w: Concurrency, HostConcurrency or HostDelay is negative; zero takes the default", ErrOptions)
	case o.Fetcher != nil && o.NewFetcher != nil:
		return fmt.Errorf("%w: both Fetcher and NewFetcher are set; keep one", ErrOptions)
	}
	// A session judges its options when it is made, and this one requests nothing.
	session, err := fetch.NewSession(ctx, "https://site.example/", o.sessionOptions())
	if err != nil {
		return err
	}
	return session.Close()
}

// A batchJob is a URL on its way to an Outcome.
type batchJob struct {
	Outcome
	host string
}

// run schedules the audits on the caller's goroutine. It returns nil if yield
// ended the batch.
func (o *BatchOptions) run(ctx context.Context, plan *plan, urls iter.Seq[string], yield func(Outcome) bool) error {
	var audits sync.WaitGroup
	var reader task.Group // which may be stuck in the caller's code
	defer reader.Wait()
	defer audits.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	var listErr error // to be read once listed is closed
	listed, finished := make(chan batchJob), make(chan batchJob)
	reader.Go(func() {
		task.Protect(func() (struct{}, error) { feed(ctx, urls, listed); return struct{}{}, nil },
			func(_ struct{}, err error) { listErr = err; close(listed) })
	})

	queue := hostqueue.New[batchJob](cmp.Or(o.HostConcurrency, 1), o.HostDelay)
	places, running, more := cmp.Or(o.Concurrency, defaultConcurrency), 0, true
	for more || running+queue.Len() > 0 {
		for running < places && ctx.Err() == nil {
			job, ok := queue.Next()
			if !ok {
				break
			}
			running++
			audits.Go(func() { o.runJob(ctx, plan, job, finished) })
		}
		var next <-chan batchJob
		var rested <-chan time.Time
		if running < places {
			rested = queue.Rested()
			if more && queue.Len() < maxWaiting {
				next = listed
			}
		}
		select {
		case job, ok := <-next:
			if more = ok; ok {
				queue.Add(job.host, job)
			}
		case job := <-finished:
			if ctx.Err() != nil {
				return ctx.Err()
			}
			running--
			queue.Done(job.host)
			if !yield(job.Outcome) {
				return nil
			}
		case <-rested:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if listErr != nil {
		return fmt.Errorf("the list of URLs: %w", listErr)
	}
	return ctx.Err() // which may be why the list ended
}

func feed(ctx context.Context, urls iter.Seq[string], listed chan<- batchJob) {
	index := 0
	for url := range urls {
		select {
		case listed <- batchJob{Outcome{Index: index, URL: url}, politeHost(url)}:
			index++
		case <-ctx.Done():
			return
		}
	}
}

// politeHost names the server that an audit of url would load, or none for a URL
// that cannot be requested.
func politeHost(url string) string {
	u, _, err := fetch.ParseURL(url)
	if err != nil {
		return ""
	}
	if port := weburl.Port(u); port != "80" && port != "443" {
		return weburl.Key(u.Hostname()) + " " + port
	}
	return weburl.Key(u.Hostname())
}

func (o *BatchOptions) runJob(ctx context.Context, plan *plan, job batchJob, finished chan<- batchJob) {
	task.Protect(func() (*Report, error) {
		opts := o.Options
		if o.NewFetcher != nil && job.host != "" {
			fetcher, err := o.NewFetcher(job.URL)
			if err != nil {
				return nil, err
			}
			if closer, ok := fetcher.(io.Closer); ok {
				defer closer.Close()
			}
			opts.Fetcher = fetcher
		}
		return plan.audit(ctx, job.URL, opts)
	}, func(report *Report, err error) {
		job.Report, job.Err = report, err
		select {
		case finished <- job:
		case <-ctx.Done():
		}
	})
}
