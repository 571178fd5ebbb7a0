package check

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
)

// MissingPath is a path that no site has. What a site gives for it shows whether
// it has a catch-all route.
const MissingPath = visit.MissingPath

// batchSize bounds the bodies that one check can have on the way before its
// byte budget is looked at again.
const batchSize = 16

// A File is the outcome of asking for one URL.
type File struct {
	// Reply has only its URL if Err is set.
	fetch.Reply
	// Err is why no reply came.
	Err error
	// Found means a real file: a 200 whose body is not empty, not an HTML document,
	// not an error in JSON and not what the site gives for [MissingPath].
	Found bool
	// Inconclusive means that an outage or a limit hid all or part of the answer.
	// A check whose verdict the rest could have changed should say so too.
	Inconclusive bool
	// Problem says why the file is not Found or is Inconclusive, as in "answered 404".
	Problem string
}

// Evidence returns the file's URL, with its Problem or else its status.
func (f File) Evidence() Evidence {
	if f.Problem == "" {
		return Evidence{URL: f.URL, Note: visit.Answered(f.Status)}
	}
	return Evidence{URL: f.URL, Note: f.Problem}
}

// ownErrors replaces a shared file's errors, whose fields can be written, with copies.
func (f *File) ownErrors() {
	for _, err := range [...]*error{&f.Err, &f.Cut} {
		if shared, ok := (*err).(*fetch.Error); ok { //nolint:errorlint // only the session's own can be copied
			own := *shared
			own.Via = slices.Clone(own.Via)
			*err = &own
		}
	}
}

// File fetches ref, which may be relative to the homepage, as in "/llms.txt".
func (s *Site) File(ctx context.Context, ref string) File {
	return s.Files(ctx, fetch.Query{URL: ref})[0]
}

// Files is File for several queries at once, with the outcomes in their order.
// Unless its query sets a size, a file under /.well-known/ is read up to an eighth
// of [fetch.Limits.FileBytes]: by default 256 KiB.
func (s *Site) Files(ctx context.Context, queries ...fetch.Query) []File {
	queries = slices.Clone(queries)
	for i, q := range queries {
		queries[i] = s.sized(q)
		s.startEarly(queries[i])
	}
	home := s.home(ctx)
	files := make([]File, 0, len(queries))
	for batch := range slices.Chunk(queries, batchSize) {
		for i := range batch {
			batch[i].URL = home.resolve(batch[i].URL)
		}
		for i, file := range s.fetchTogether(ctx, batch) {
			if file.judgeBody(); file.Found && !batch[i].Page && strings.HasPrefix(batch[i].URL, home.origin+"/") {
				s.ruleOutCatchAll(ctx, &file, batch[i])
			}
			files = append(files, file)
		}
	}
	return files
}

// fetchTogether charges in the order of the queries, not of the replies.
func (s *Site) fetchTogether(ctx context.Context, queries []fetch.Query) []File {
	files := make([]File, len(queries))
	var pending sync.WaitGroup
	for i, q := range queries {
		if files[i].Err = s.chargeRequest(q.URL); files[i].Err != nil {
			continue
		}
		get := func() { files[i].Reply, files[i].Err = s.do(ctx, q) }
		// A caller's Allow may panic, which only the check's own goroutine survives.
		if i == len(queries)-1 || q.Allow != nil {
			get()
		} else {
			pending.Go(func() { task.ReserveStack(); get() })
		}
	}
	pending.Wait()
	for i, q := range queries {
		reply, err := s.chargeReply(files[i].Reply, files[i].Err)
		files[i] = newFile(q.URL, reply, err)
	}
	return files
}

// newFile judges the exchange alone: any 200 is Found.
func newFile(asked string, reply fetch.Reply, err error) File {
	file := File{Reply: reply, Err: err}
	switch {
	case err != nil:
		file.URL, file.Problem = asked, visit.Detail(err)
		file.Inconclusive = !errors.Is(err, fetch.ErrURL) && !errors.Is(err, fetch.ErrRedirects)
	case reply.Status != http.StatusOK:
		file.Problem = visit.Answered(reply.Status)
		file.Inconclusive = visit.IsBusy(reply.Status)
	case reply.Cut != nil:
		file.Found, file.Inconclusive, file.Problem = true, true, "read in part: "+visit.Detail(reply.Cut)
	default:
		file.Found = true
	}
	return file
}

func (f *File) judgeBody() {
	switch {
	case !f.Found:
	case sniff.IsHTML(f.Body):
		f.reject("answered 200 with an HTML page")
	case f.Cut == nil && sniff.IsErrorJSON(f.Body):
		f.reject("answered 200 with JSON that only reports an error or a status")
	case strings.Trim(f.Body, " \t\r\n\uFEFF") != "":
	case f.Cut == nil:
		f.reject("answered 200 with an empty body")
	default:
		f.Found = false
	}
}

// reject says that the file is not real, whatever the rest of it may hold.
func (f *File) reject(problem string) {
	f.Found, f.Inconclusive, f.Problem = false, false, problem
}

// ruleOutCatchAll compares a file with the missing path, asked for in the same way.
func (s *Site) ruleOutCatchAll(ctx context.Context, file *File, q fetch.Query) {
	probeQuery := visit.MissingQuery(s.Origin(ctx), s.Limits())
	if len(q.Header) > 0 {
		// Only the plain request is wanted whole by others.
		probeQuery.Header, probeQuery.MaxBytes = q.Header, cmp.Or(max(q.MaxBytes, 0), probeQuery.MaxBytes)
	}
	reply, err := s.do(ctx, probeQuery)
	missing, probe := visit.Missing{Reply: reply}, newFile(probeQuery.URL, reply, err)
	switch {
	case visit.BrokeOff(file.Reply): // how far it got is chance
	case probe.Found && visit.BrokeOff(reply):
		if strings.HasPrefix(file.Body, reply.Body) || strings.HasPrefix(reply.Body, file.Body) {
			file.doubtCatchAll(probe)
		}
	case missing.SameBytes(file.Reply):
		file.reject("answered 200 with the same bytes as a path that does not exist")
	case missing.SameButForPath(file.Body, weburl.Path(q.URL)):
		file.reject("answered 200 with the same text as a path that does not exist")
	case probe.Inconclusive && !probe.Found:
		file.doubtCatchAll(probe)
	}
}

func (f *File) doubtCatchAll(probe File) {
	if !f.Inconclusive {
		f.Inconclusive = true
		f.Problem = "answered 200, but a catch-all route cannot be ruled out: for a path that does not exist, " + probe.Problem
	}
}
