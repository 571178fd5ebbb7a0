// Package batchrun takes a list of sites through their audits to a file of results,
// with progress on the way and a summary at the end.
package batchrun

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/readiness/internal/batchfile"
	"github.com/readiness/readiness/cmd/readiness/internal/sitelist"
	"github.com/readiness/readiness/internal/text/prose"
)

// A Display shows how the work goes. It must be safe for concurrent use.
type Display interface {
	// Update replaces the line of progress.
	Update(line string)
	// Println writes a line that stays.
	Println(line string)
}

// A Job describes a batch.
type Job struct {
	// List is read twice if it can seek, the first time to count its rows.
	List             io.Reader
	ListName, Column string

	Format batchfile.Format
	// Output names the file of results. If it is empty they go to Stdout.
	Output string
	Stdout io.Writer
	Resume bool

	Options readiness.BatchOptions
	// Gate may have a minimum score and level, which are all that every format keeps.
	Gate    readiness.Gate
	Display Display
}

type run struct {
	Job
	summary  *Summary
	progress progress
	// done counts the earlier results that no row has yet claimed, by a digest of
	// their key. So a URL that is listed twice needs two, and the list may be edited.
	done map[[16]byte]int32

	mu      sync.Mutex
	pending map[int]sitelist.Row // by the Index of their Outcome
	listErr error
}

// Run does the job. The Summary covers every result in the output, even with an
// error, and is nil if the work never began.
func Run(ctx context.Context, job Job) (*Summary, error) {
	r := &run{Job: job, summary: newSummary(job.Gate), done: map[[16]byte]int32{}, pending: map[int]sitelist.Row{}}
	for _, err := range readiness.AuditAll(ctx, nil, job.Options) {
		return nil, err // bad options, found before a file is made
	}
	if err := r.count(ctx); err != nil {
		return nil, err
	}
	out, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	r.keepFlags(out)
	began, stop := time.Now(), r.progress.show(job.Display)
	err = r.audit(ctx, out)
	stop()
	r.summary.took = time.Since(began)
	return r.summary, errors.Join(err, out.Close())
}

func (r *run) count(ctx context.Context) error {
	seeker, ok := r.List.(io.Seeker)
	if !ok {
		return nil
	}
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil // a pipe or a terminal is counted as it is read
	}
	var total int64
	for _, err := range sitelist.Read(r.List, sitelist.Options{Column: r.Column}) {
		if err != nil && total == 0 {
			return fmt.Errorf("%s: %w", r.ListName, err)
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
		if total++; total%10_000 == 0 {
			r.Display.Update(fmt.Sprintf("Counting %s: %d rows", r.ListName, total))
		}
	}
	r.progress.total.Store(total)
	_, err = seeker.Seek(start, io.SeekStart)
	return err
}

func (r *run) open(ctx context.Context) (*batchfile.Writer, error) {
	switch {
	case r.Output == "":
		return batchfile.NewWriter(r.Stdout, r.Format), nil
	case !r.Resume:
		return batchfile.Create(r.Output, r.Format)
	}
	return batchfile.Resume(ctx, r.Output, r.Format, func(e batchfile.Entry) {
		r.done[digest(e.Key)]++
		r.summary.add(e)
		r.summary.earlier++
		r.Display.Update(fmt.Sprintf("Reading %s: %s", r.Output, prose.Count(r.summary.earlier, "result")))
	})
}

func digest(key string) [16]byte {
	sum := sha256.Sum256([]byte(key))
	return [16]byte(sum[:16])
}

func (r *run) audit(ctx context.Context, out *batchfile.Writer) error {
	for outcome, err := range readiness.AuditAll(ctx, r.urls, r.Options) {
		if err != nil {
			return err
		}
		r.mu.Lock()
		row := r.pending[outcome.Index]
		delete(r.pending, outcome.Index)
		r.mu.Unlock()

		result := batchfile.Result{Line: row.Line, URL: row.URL, Report: outcome.Report, Err: outcome.Err, Columns: row.Columns}
		if row.Err != nil {
			result.Err = row.Err
		}
		if err := out.Write(result); err != nil {
			return fmt.Errorf("the result of line %d could not be written: %w", row.Line, err)
		}
		r.progress.made.Add(1)
		verdict := r.summary.add(result.Entry())
		if result.Err != nil {
			r.progress.failed.Add(1)
			verdict = result.Err.Error()
		} else if verdict != "" {
			verdict = row.URL + ": " + verdict
		}
		if verdict != "" {
			r.Display.Println(fmt.Sprintf("%s, line %d: %s", r.ListName, row.Line, verdict))
		}
		// No other site's score would have a level either.
		if result.Report != nil && result.Report.Score.Partial && r.Gate.MinLevel > 0 {
			return errors.New("--min-level needs every scored check to run, and --only or --skip leaves some out")
		}
	}
	return r.listErr
}

// urls yields the URLs that have no result yet. It runs on a goroutine of its own.
func (r *run) urls(yield func(string) bool) {
	note := func(text string) { r.Display.Println(r.ListName + ": " + text) }
	var rows int64
	index := 0
	for row, err := range sitelist.Read(r.List, sitelist.Options{Column: r.Column, Note: note}) {
		if err != nil {
			r.listErr = fmt.Errorf("%s: %w", r.ListName, err)
			return
		}
		if rows++; r.claim(row.URL) {
			r.progress.skipped.Add(1)
			continue
		}
		r.mu.Lock()
		r.pending[index] = row
		r.mu.Unlock()
		index++
		// A bad row keeps its place in the order, as a URL that fails at once.
		if row.Err != nil {
			row.URL = ""
		}
		if !yield(row.URL) {
			return
		}
	}
	r.progress.total.Store(rows)
	if rows == 0 {
		r.listErr = fmt.Errorf("%s names no site; give one URL a line, or a table with a column of them", r.ListName)
	} else if strays := r.summary.earlier - int(r.progress.skipped.Load()); strays > 0 {
		note(fmt.Sprintf("no row matches %s in %s, which the summary counts all the same", prose.Count(strays, "earlier result"), r.Output))
	}
}

// claim reports whether an earlier result is left for url, and uses it up.
func (r *run) claim(url string) bool {
	if len(r.done) == 0 {
		return false
	}
	key := digest(batchfile.Key(url))
	left := r.done[key]
	if left > 1 {
		r.done[key]--
	} else {
		delete(r.done, key)
	}
	return left > 0
}
