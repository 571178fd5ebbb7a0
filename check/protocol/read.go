package protocol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/visit/wall"
	"github.com/readiness/readiness/internal/weburl"
)

// get asks for the leads together, and answers in their order.
func get(ctx context.Context, site *check.Site, leads []lead) []check.File {
	if len(leads) == 0 {
		return nil
	}
	queries := make([]fetch.Query, len(leads))
	for i, l := range leads {
		queries[i] = l.query(site)
	}
	files := site.Files(ctx, queries...)
	for i := range files {
		markChallenge(ctx, site, &files[i], leads[i].guessed())
	}
	return files
}

func (l lead) query(site *check.Site) fetch.Query {
	q := fetch.Query{URL: l.url, MaxBytes: l.maxBytes}
	if l.accept != "" {
		q.Header = http.Header{"Accept": {l.accept}}
	}
	if strings.HasPrefix(l.url, "/") && l.guessed() { // a path of ours
		return q
	}
	q.MaxBytes = cmp.Or(q.MaxBytes, sizelimit.Card(site.Limits()))
	// Queries with an Allow are made one by one, which OAuth's many guesses cannot afford.
	if standardPath := l.guessed() && strings.HasPrefix(weburl.Path(l.url), wellKnown) && !strings.Contains(l.url, "?"); !standardPath {
		q.Allow = visit.NeverAct
	}
	return q
}

// getLarge is get for a kind of document that can run to megabytes, as the first may.
func getLarge(ctx context.Context, site *check.Site, leads []lead) []check.File {
	if leads = slices.Clone(leads); len(leads) > 0 {
		leads[0].maxBytes = sizelimit.File(site.Limits(), len(site.Homepage(ctx).Body))
	}
	return get(ctx, site, leads)
}

// markChallenge makes a file inconclusive if bot protection answered in its place.
func markChallenge(ctx context.Context, site *check.Site, file *check.File, guessed bool) {
	switch {
	case file.Found || file.Err != nil || file.Status == http.StatusNotFound:
		return
	case file.Status == http.StatusOK && guessed && site.Homepage(ctx).Challenge == "":
		return // an app's shell, which would otherwise be searched once for every guess
	}
	if sign, ok := wall.Detect(ctx, file.Status, file.Header.Get, file.Body, nil); ok {
		file.Inconclusive, file.Problem = true, "a bot challenge from "+sign.Vendor+" came instead"
	}
}

// arrived reports whether a whole file came, and records what it means if not.
func (r *review) arrived(l lead, file check.File) bool {
	switch {
	case file.Found && file.Cut == nil:
		return true
	case l.postdatesRecordings && sitedata.IsUnrecorded(file):
	case file.Inconclusive:
		r.offered = r.offered || file.Found
		r.unread = append(r.unread, file.Evidence())
	case l.guessed():
		r.absent = append(r.absent, file.Evidence())
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden}, file.Status):
		r.offered = true
		r.warnAt(l.from, "the link to "+l.url+" is not open to every agent ("+file.Problem+")")
	default:
		r.offered = true
		r.failAt(l.from, "the link to "+l.url+" leads to no such document ("+file.Problem+")")
	}
	return false
}

// dismiss records a file that turned out to be something else.
func (r *review) dismiss(l lead, file check.File, why string) {
	file.Found, file.Inconclusive, file.Problem = false, false, "answered 200 with "+why
	r.arrived(l, file)
}

// fresh accepts a file as offered, and reports whether it is yet to be judged.
func (r *review) fresh(file check.File) bool {
	r.offered, r.doubtful = true, r.doubtful || file.Inconclusive
	if slices.Contains(r.bodies, file.Body) {
		return false
	}
	r.bodies = append(r.bodies, file.Body)
	return true
}

// object returns the JSON object in a file, if there is one to judge.
func (r *review) object(ctx context.Context, l lead, file check.File) (jsondoc.Value, bool) {
	if !r.arrived(l, file) {
		return jsondoc.Value{}, false
	}
	root, err := jsondoc.Parse(file.URL, file.Body)
	return root, r.holdsObject(ctx, l, file, root, err)
}

// holdsObject is object for a file that has been parsed, with root and err as the result.
func (r *review) holdsObject(ctx context.Context, l lead, file check.File, root jsondoc.Value, err error) bool {
	switch {
	case root.IsErrorReply() || root.Has("jsonrpc"):
		r.dismiss(l, file, "an error message")
	case l.guessed() && isStrayJSON(ctx, r.site, file, root, err):
		r.dismiss(l, file, "something other than such a document")
	case !r.fresh(file):
	case errors.Is(err, jsondoc.ErrDepth):
		r.unread = append(r.unread, check.Evidence{URL: file.URL, Note: err.Error()})
	default:
		return !r.Syntax(file.URL, err) && r.Is(root, jsondoc.Object)
	}
	return false
}

// each judges every JSON object that the leads yield.
func (r *review) each(ctx context.Context, leads []lead, judge func(check.File, jsondoc.Value)) {
	remote := slices.DeleteFunc(slices.Clone(leads), func(l lead) bool { return l.inline.Exists() })
	for _, l := range leads {
		if r.Optional(l.inline, jsondoc.Object) {
			judge(check.File{}, l.inline)
		}
		r.offered = r.offered || l.inline.Exists()
	}
	for i, file := range get(ctx, r.site, remote) {
		if root, ok := r.object(ctx, remote[i], file); ok {
			judge(file, root)
		}
	}
}

// first judges only the first of the leads at which something is offered, as a
// client would. judge is told which.
func (r *review) first(ctx context.Context, leads []lead, judge func(index int, root jsondoc.Value)) {
	before := r.offered
	r.offered = false
	for i, file := range get(ctx, r.site, leads) {
		if root, ok := r.object(ctx, leads[i], file); ok {
			judge(i, root)
		}
		if r.offered {
			return
		}
	}
	r.offered = before
}

// isStrayJSON reports whether a guess at a JSON document hit something that was
// not put there as one. root and err come from parsing the file.
func isStrayJSON(ctx context.Context, site *check.Site, file check.File, root jsondoc.Value, err error) bool {
	if err != nil && !opensJSON(file.Body) && !strings.HasSuffix(file.MediaType(), "json") {
		return true
	}
	if missing := sitedata.Missing(ctx, site); missing.CatchesAllWithText() {
		body := missing.Body
		// A route that stamps its replies keeps their shape.
		if other, _ := jsondoc.Parse("", body); opensJSON(body) == opensJSON(file.Body) && other.Kind() == root.Kind() && sameMembers(root, other) {
			return true
		}
	}
	// A route may catch only what is under /.well-known/.
	if !strings.Contains(file.URL, wellKnown) {
		return false
	}
	witness := ucpPath
	if strings.HasSuffix(file.URL, witness) {
		witness = a2aFormerPath
	}
	reply, err := site.Fetch(ctx, fetch.Query{URL: witness})
	return err == nil && reply.Status == http.StatusOK && reply.Body == file.Body && reply.URL != file.URL
}

const wellKnown = "/.well-known/"

func opensJSON(body string) bool {
	text := strings.TrimSpace(textfile.Decode(body[:min(len(body), 1<<10)]))
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

func sameMembers(a, b jsondoc.Value) bool {
	names := func(v jsondoc.Value) (list []string) {
		for name := range v.Members() {
			if list = append(list, name); len(list) == 100 {
				break
			}
		}
		slices.Sort(list)
		return list
	}
	return slices.Equal(names(a), names(b))
}

// isStrayText is isStrayJSON for a text file. marked says that it bears the
// marks of its format, so that only a close likeness to the catch-all counts.
func isStrayText(ctx context.Context, site *check.Site, file check.File, marked bool) bool {
	if opensJSON(file.Body) {
		if root, _ := jsondoc.Parse("", file.Body); root.IsErrorReply() {
			return true
		}
	}
	missing := sitedata.Missing(ctx, site)
	return missing.CatchesAllWithText() && (!marked || missing.SameButForStamp(file.Body))
}
