package safetytest

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
)

// deadline is the default Limits.Total, with the grace that abandoned work is given.
const deadline = time.Minute + 100*time.Millisecond

// eachVice runs test in fake time, for each way in which a caller's code can go wrong.
// After the vice that returns, the code under test goes on to return nothing.
func eachVice(t *testing.T, test func(t *testing.T, vice func())) {
	for name, vice := range map[string]func(released <-chan struct{}){
		"panics":              func(<-chan struct{}) { panic("out of order") },
		"ends its goroutine":  func(<-chan struct{}) { runtime.Goexit() },
		"returns nil":         func(<-chan struct{}) {},
		"ignores its context": func(released <-chan struct{}) { <-released },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				released := make(chan struct{})
				defer close(released)
				test(t, func() { vice(released) })
			})
		})
	}
}

// changed audits within the deadline, and lists the parts of the report that are not as in want.
func changed(t *testing.T, want *readiness.Report, opts readiness.Options) (got *readiness.Report, ids []string) {
	t.Helper()
	began := time.Now()
	got = audit(t, opts)
	if took := time.Since(began); took > deadline {
		t.Errorf("the audit took %v", took)
	}
	for i, result := range want.Checks {
		if asText(got.Checks[i].Result) != asText(result.Result) {
			ids = append(ids, result.ID)
		}
	}
	if asText(got.IndexAI) != asText(want.IndexAI) {
		ids = append(ids, "IAI")
	}
	return got, ids
}

func TestABadCheckCostsOnlyItsOwnResult(t *testing.T) {
	f := anyHost(newSite(layout{}))
	want := audit(t, readiness.Options{Fetcher: f})
	eachVice(t, func(t *testing.T, vice func()) {
		shared := check.Memo(func(context.Context, *check.Site) (*check.Result, error) { vice(); return nil, nil })
		checks := []check.Check{
			custom("OWN-RUN", func(context.Context, *check.Site) check.Result { vice(); return check.Result{} }),
			custom("OWN-MEMO", func(ctx context.Context, site *check.Site) check.Result {
				result, _ := shared(ctx, site)
				return *result
			}),
			custom("OWN-ALLOW", func(ctx context.Context, site *check.Site) check.Result {
				q := fetch.Query{URL: "/llms.txt", Allow: func(*url.URL) error { vice(); return nil }}
				site.Files(ctx, q, q, fetch.Query{URL: "/robots.txt"})
				return check.Result{}
			}),
		}
		got, ids := changed(t, want, readiness.Options{Fetcher: f, Checks: checks})
		if len(ids) > 0 || asText(got.Score) != asText(want.Score) {
			t.Errorf("it also changed %v, and the score to %s", ids, asText(got.Score))
		}
		for _, result := range got.Checks[len(want.Checks):] {
			if result.Status != check.Error && (!result.Inconclusive || !strings.Contains(result.Message, "1m0s")) {
				t.Error(asText(result))
			}
		}
	})
}

func custom(id string, run func(context.Context, *check.Site) check.Result) check.Check {
	return check.Func(check.Info{ID: id}, func(ctx context.Context, site *check.Site) (check.Result, error) { return run(ctx, site), nil })
}

// A viceBody has a vice in Read or in Close.
type viceBody struct{ read, close func() }

func (b viceBody) Read([]byte) (int, error) { b.read(); return -1, nil }
func (b viceBody) Close() error             { b.close(); return nil }

func TestABadFetcherOrBodyCostsOnlyItsOwnResult(t *testing.T) {
	sound := anyHost(newSite(layout{}))
	want := audit(t, readiness.Options{Fetcher: sound})
	wrappers := map[string]func(fetch.Fetcher) fetch.Fetcher{
		"Func":    func(f fetch.Fetcher) fetch.Fetcher { return f },
		"Limit":   func(f fetch.Fetcher) fetch.Fetcher { return fetch.Limit(f, 2, 2) },
		"Preview": func(f fetch.Fetcher) fetch.Fetcher { return fetch.Preview(f, origin, "http://preview."+host) },
		"Record":  func(f fetch.Fetcher) fetch.Fetcher { return fixture.NewRecorder(f) },
	}
	// One of each way to read: shared, streamed, and by a worker of index-ai.
	victims := map[string]string{"/licence/0": "PRO-03", "/sitemap-child/0": "DSC-06", "/llm-url/0": "IAI"}
	dependents := []string{"PRO-03", "DSC-06", "FRS-01", "MLI-R1", "IAI"}
	eachVice(t, func(t *testing.T, vice func()) {
		for part, answer := range map[string]func() *fetch.Response{
			"Fetch": func() *fetch.Response { vice(); return nil },
			"body":  func() *fetch.Response { return &fetch.Response{Status: http.StatusOK, Body: viceBody{vice, vice}} },
		} {
			bad := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
				if victims[req.URL.Path] != "" {
					return answer(), nil
				}
				return sound.Fetch(ctx, req)
			})
			for name, wrap := range wrappers {
				got, ids := changed(t, want, readiness.Options{Fetcher: wrap(bad)})
				for _, id := range victims {
					if !slices.Contains(doubted(got), id) {
						t.Errorf("%s under %s: %s is conclusive", part, name, id)
					}
				}
				if others := slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(dependents, id) }); len(others) > 0 {
					t.Errorf("%s under %s also changed %v", part, name, others)
				}
				if !validate(t, indexai.Options{Fetcher: wrap(bad)}).Inconclusive {
					t.Errorf("%s under %s: index-ai alone is conclusive", part, name)
				}
			}
		}
	})
}

type resolverFunc func() ([]string, error)

func (f resolverFunc) LookupTXT(context.Context, string) ([]string, error) { return f() }

func TestABadResolverCostsOnlyItsOwnResult(t *testing.T) {
	f := anyHost(newSite(layout{}))
	want := audit(t, readiness.Options{Fetcher: f})
	eachVice(t, func(t *testing.T, vice func()) {
		bad := resolverFunc(func() ([]string, error) { vice(); return nil, nil })
		got, ids := changed(t, want, readiness.Options{Fetcher: f, Resolver: bad})
		if !slices.Equal(ids, []string{"IAI"}) || got.IndexAI.Level != want.IndexAI.Level {
			t.Errorf("it changed %v, and the level to %s", ids, got.IndexAI.Level)
		}
	})
}

// net/http calls these on goroutines of its own, where nothing else would recover.
func TestABadLookupOrDialIsAnUnreachableSite(t *testing.T) {
	eachVice(t, func(t *testing.T, vice func()) {
		for name, opts := range map[string]fetch.HTTPOptions{
			"LookupIP": {
				LookupIP: func(context.Context, string, string) ([]netip.Addr, error) { vice(); return nil, nil },
				Dial:     func(context.Context, string, string) (net.Conn, error) { return nil, fetch.ErrRefused },
			},
			"Dial": {
				LookupIP: func(context.Context, string, string) ([]netip.Addr, error) {
					return []netip.Addr{public, public.Next()}, nil
				},
				Dial: func(context.Context, string, string) (net.Conn, error) { vice(); return nil, nil },
			},
		} {
			guarded, began := fetch.NewHTTP(opts), time.Now()
			_, err := readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: guarded})
			if _ = guarded.Close(); !errors.Is(err, readiness.ErrUnreachable) || time.Since(began) > deadline {
				t.Errorf("%s: %v, after %v", name, err, time.Since(began))
			}
		}
	})
}

// A viceFS has a file whose Read has a vice, and one without end.
type viceFS struct {
	fstest.MapFS
	vice func()
}

type viceFile struct {
	fs.File
	read func([]byte) (int, error)
}

func (f viceFile) Read(p []byte) (int, error) { return f.read(p) }

func (v viceFS) Open(name string) (fs.File, error) {
	opened, err := v.MapFS.Open(name)
	switch name {
	case "robots.txt":
		return viceFile{opened, func([]byte) (int, error) { v.vice(); return 0, io.ErrNoProgress }}, err
	case "llms.txt":
		return viceFile{opened, func(p []byte) (int, error) { return copy(p, strings.Repeat("More.\n", 1000)), nil }}, err
	}
	return opened, err
}

func TestABadFolderCostsOnlyItsOwnResults(t *testing.T) {
	files := fstest.MapFS{"index.html": {Data: []byte(newSite(layout{})["/"].body)}, "robots.txt": {}, "llms.txt": {}}
	eachVice(t, func(t *testing.T, vice func()) {
		f := fetch.FS(origin, viceFS{files, vice})
		report := audit(t, readiness.Options{Fetcher: f, Limits: small})
		guide, _ := report.Check("PRO-05")
		if ids := doubted(report); !slices.Contains(ids, "DSC-03") || slices.Contains(ids, "DSC-02") || !strings.Contains(asText(guide), "12 KiB") {
			t.Errorf("inconclusive: %v, and llms.txt is %s", ids, asText(guide))
		}
		if !validate(t, indexai.Options{Fetcher: f}).Inconclusive {
			t.Error("index-ai is conclusive without robots.txt")
		}
	})
}

func TestAPanicInProgressReachesTheCaller(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	validate(t, indexai.Options{Fetcher: anyHost(newSite(layout{fan: 3})), Progress: func(done, _ int) {
		if done > 0 {
			panic("out of order")
		}
	}})
}

// vandalize writes to all that a Site hands out and that can be written to.
func vandalize(ctx context.Context, site *check.Site) check.Result {
	spoil := func(f check.File) {
		clear(f.Via())
		clear(f.Header.Values("Content-Type"))
		for _, err := range []error{f.Err, f.Cut} {
			if failure := (*fetch.Error)(nil); errors.As(err, &failure) {
				clear(failure.Via)
				*failure = fetch.Error{Detail: "spoiled"}
			}
		}
	}
	spoil(site.Homepage(ctx).File)
	spoil(site.Robots(ctx).File)
	spoil(site.Document(ctx, "/pricing").File)
	spoil(site.Document(ctx, "/").File)
	spoil(site.File(ctx, "/llms.txt"))
	sitemaps := site.Sitemaps(ctx)
	for _, sitemap := range sitemaps {
		spoil(sitemap.File)
	}
	clear(sitemaps)
	if base, err := site.Page(ctx).Resolve(""); err == nil {
		base.Host = "spoiled.example"
	}
	if tree, err := site.Page(ctx).Document(); err == nil {
		tree.Find("*").Remove()
		tree.Url.Host = "spoiled.example"
	}
	for node := range site.Graph(ctx).Nodes() {
		clear(node.Types())
	}
	capabilities, _ := site.Graph(ctx).Capabilities()
	clear(capabilities)
	clear(site.Graph(ctx).Errors())
	return check.Result{Status: check.Pass}
}

func TestOneCheckCannotChangeWhatAnotherSees(t *testing.T) {
	s := newSite(layout{})
	broken := func(w http.ResponseWriter, r *http.Request) { breakingOff(7)(w, s[r.URL.Path]) }
	f := anyHost(s.except(broken, "/", "/robots.txt", "/llms.txt", "/prices", "/sitemap.xml"))
	session, err := fetch.NewSession(t.Context(), origin, fetch.Options{Fetcher: f})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	shared := check.NewSite(session, check.Options{Now: now})
	view := func() string {
		ctx := t.Context()
		base, _ := shared.Page(ctx).Resolve("")
		var types []string
		for node := range shared.Graph(ctx).Nodes() {
			types = append(types, node.Types()...)
		}
		return asText([]any{shared.Homepage(ctx), shared.Robots(ctx), shared.Sitemaps(ctx), shared.Document(ctx, "/pricing"),
			shared.File(ctx, "/llms.txt"), shared.Header(ctx).Values("Content-Type"), base, types})
	}
	before := view()
	if result := shared.Run(t.Context(), custom("OWN-01", vandalize)); result.Status != check.Pass {
		t.Fatal(result.Message)
	}
	if after := view(); after != before || !strings.Contains(before, "broke off") {
		t.Errorf("before: %s\nafter: %s", before, after)
	}
}
