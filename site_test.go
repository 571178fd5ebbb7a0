package readiness_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/testsite"
	"github.com/readiness/readiness/readinesstest"
)

const siteOrigin = "https://site.example"

var (
	allPages = readiness.Pages{Max: readiness.AllPages}
	aSample  = readiness.Pages{Sample: true}
)

// A loggedSite is a handler that keeps the path and query of each request.
type loggedSite struct {
	http.Handler
	mu    sync.Mutex
	asked []string
}

func (s *loggedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.asked = append(s.asked, r.URL.RequestURI())
	s.mu.Unlock()
	s.Handler.ServeHTTP(w, r)
}

func (s *loggedSite) count(part string) (n int) {
	for _, target := range s.asked {
		if strings.Contains(target, part) {
			n++
		}
	}
	return n
}

func siteOptions(h http.Handler, pages readiness.Pages) readiness.Options {
	return readiness.Options{Fetcher: fetch.Handler(siteOrigin, h), Now: readinesstest.Now(), Pages: pages}
}

func auditSite(t *testing.T, h http.Handler, pages readiness.Pages) (*readiness.SiteReport, *loggedSite) {
	t.Helper()
	site := &loggedSite{Handler: h}
	return mustAudit(t, siteOrigin, siteOptions(site, pages)).Site, site
}

// pageOf is a page with a title of its own, that links to each of links.
func pageOf(title string, links ...string) string {
	body := "<!doctype html><html lang=en><title>" + title + "</title><main><h1>" + title + "</h1><p>Of " + title + ".</p>"
	for _, link := range links {
		body += `<a href="` + link + `">on</a>`
	}
	return body + "</main>"
}

func sitemapOf(paths ...string) string {
	return "<urlset><url><loc>" + siteOrigin + strings.Join(paths, "</loc></url><url><loc>"+siteOrigin) + "</loc></url></urlset>"
}

func numbered(format string, n int) (list []string) {
	for i := range n {
		list = append(list, fmt.Sprintf(format, i))
	}
	return list
}

// serving answers with what body gives for a path and query: "" is a 404, "→ URL" a
// redirect, and a number that status.
func serving(body func(target string) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text := body(r.URL.RequestURI())
		if to, ok := strings.CutPrefix(text, "→ "); ok {
			http.Redirect(w, r, to, http.StatusMovedPermanently)
		} else if status, err := strconv.Atoi(text); err == nil {
			w.WriteHeader(status)
		} else if text == "" {
			http.NotFound(w, r)
		} else {
			fmt.Fprint(w, text)
		}
	})
}

// withPages serves files, and a plain page at each other path that starts with one of prefixes.
func withPages(files map[string]string, prefixes ...string) http.Handler {
	return serving(func(target string) string {
		if files[target] == "" && !strings.Contains(target, ".") && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(target, p) }) {
			return pageOf(target)
		}
		return files[target]
	})
}

// rewritten changes the text of the pages of h.
func rewritten(h http.Handler, change func(path, body string) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorded := httptest.NewRecorder()
		h.ServeHTTP(recorded, r)
		w.WriteHeader(recorded.Code)
		fmt.Fprint(w, change(r.URL.Path, recorded.Body.String()))
	})
}

func findingsOf(site *readiness.SiteReport, prefixes ...string) (list []string) {
	for _, f := range site.Findings {
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(f.ID, p) }) {
			list = append(list, fmt.Sprint(f.ID, " ", f.Status, " ", f.Group, " ", f.Count))
		}
	}
	return list
}

func pathsOf(site *readiness.SiteReport) (paths []string) {
	for _, p := range site.Pages {
		paths = append(paths, strings.TrimPrefix(p.URL, siteOrigin))
	}
	return paths
}

func groupOf(site *readiness.SiteReport, pattern string) readiness.Group {
	if i := slices.IndexFunc(site.Groups, func(g readiness.Group) bool { return g.Pattern == pattern }); i >= 0 {
		return site.Groups[i]
	}
	return readiness.Group{}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wrongPrices(path, body string) string {
	if strings.HasPrefix(path, "/products/") {
		return strings.Replace(body, `"price":"`, `"price":"7`, 1)
	}
	return body
}

func TestAHealthySiteIsReadOnceAndHasNoFinding(t *testing.T) {
	site, log := auditSite(t, testsite.Shop(300), allPages)
	wantEqual(t, "found, audited, requests", []int{site.Found, site.Audited, log.count("/item-")}, []int{300, 300, 299})
	wantEqual(t, "groups", len(site.Groups), 4)
	wantEqual(t, "findings", findingsOf(site, ""), nil)
	if !site.Complete || site.Inconclusive || log.count("/cart") > 0 {
		t.Errorf("complete %v, inconclusive %v, %d requests for the cart", site.Complete, site.Inconclusive, log.count("/cart"))
	}
}

func TestASampleKeepsToItsBudgetAndSaysThatItIsOne(t *testing.T) {
	site, log := auditSite(t, rewritten(testsite.Shop(1200), wrongPrices), aSample)
	wantEqual(t, "findings", findingsOf(site, "FCT", "SIT"), []string{"FCT-03 fail /products/* 5"})
	i := slices.IndexFunc(site.Findings, func(f readiness.Finding) bool { return f.ID == "FCT-03" })
	if message := site.Findings[i].Message; !strings.HasPrefix(message, "5 of 5 read, of 399") {
		t.Errorf("the message is %q", message)
	}
	if site.Found != 1200 || site.Complete || len(log.asked) > 250 {
		t.Errorf("found %d, complete %v, in %d requests", site.Found, site.Complete, len(log.asked))
	}
}

func TestASampleReadsMoreOfAGroupThatDisagrees(t *testing.T) {
	site, _ := auditSite(t, rewritten(testsite.Shop(600), func(path, body string) string {
		if strings.ContainsAny(path[max(len(path)-2, 0):], "02468") {
			return wrongPrices(path, body)
		}
		return body
	}), aSample)
	wantEqual(t, "pages read of products and guides", []int{groupOf(site, "/products/*").Audited, groupOf(site, "/guides/*").Audited}, []int{15, 5})
}

func TestASampleOfManyGroupsWithMarkdownKeepsToItsBudget(t *testing.T) {
	var paths []string
	for _, section := range "abcdefghijklmnopqrstuvw" {
		paths = append(paths, numbered("/section-"+string(section)+"/p%d", 40)...)
	}
	site, log := auditSite(t, withPages(map[string]string{"/": pageOf("Home", numbered("/file%d.pdf", 300)...), "/index.md": "# Home", "/sitemap.xml": sitemapOf(paths...)}, "/section"), aSample)
	if len(log.asked) > 250 || site.Audited > 100 || slices.ContainsFunc(site.Groups, func(g readiness.Group) bool { return g.Audited == 0 }) {
		t.Errorf("%d requests for %d pages: %+v", len(log.asked), site.Audited, site.Groups)
	}
}

func TestTimingNeverReachesTheReport(t *testing.T) {
	for _, pages := range []readiness.Pages{aSample, {Max: 40}, allPages} {
		var first []byte
		for seed := range uint64(3) {
			synctest.Test(t, func(t *testing.T) {
				var mu sync.Mutex
				random, shop := rand.New(rand.NewPCG(seed, 1)), rewritten(testsite.Shop(90), wrongPrices)
				got := encode(t, mustAudit(t, siteOrigin, siteOptions(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					mu.Lock()
					delay := time.Duration(random.IntN(200)) * time.Millisecond
					mu.Unlock()
					if time.Sleep(delay); r.URL.Path == "/sitemap.xml" { // so that links decide
						http.NotFound(w, r)
						return
					}
					shop.ServeHTTP(w, r)
				}), pages)))
				if first == nil {
					first = got
				} else if !bytes.Equal(first, got) {
					t.Errorf("%+v: seed %d gives another report", pages, seed)
				}
			})
		}
	}
}

func TestANumberOfPagesIsSpreadOverTheGroups(t *testing.T) {
	site, _ := auditSite(t, testsite.Shop(600), readiness.Pages{Max: 31})
	wantEqual(t, "groups", site.Groups, []readiness.Group{{"/", 1, 1, 0}, {"/guides/*", 200, 10, 0}, {"/products/*", 199, 10, 0}, {"/stories/*", 200, 10, 0}})
}

func TestOnePageSaysHowManyMoreThereAre(t *testing.T) {
	r := mustAudit(t, siteOrigin, siteOptions(testsite.Shop(1200), readiness.Pages{}))
	if r.Site != nil || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "1200 pages") || !strings.Contains(r.Notes[0], "--pages") {
		t.Errorf("site %v, notes %q", r.Site, r.Notes)
	}
}

func TestTheScoreIsThatOfTheGivenPage(t *testing.T) {
	shop := rewritten(testsite.Shop(30), wrongPrices)
	wantEqual(t, "score", mustAudit(t, siteOrigin, siteOptions(shop, allPages)).Score, mustAudit(t, siteOrigin, siteOptions(shop, readiness.Pages{})).Score)
}

func TestAPageThatIsSlowHugeOrDownCostsOnlyItsRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rest := withPages(map[string]string{
			"/": pageOf("Home", "/p/slow", "/p/huge", "/p/down", "/p/cut", "/p/sound"), "/p/down": "500",
			"/p/huge": pageOf("Huge") + strings.Repeat("<!-- padding -->", 400_000),
		}, "/p/")
		site, _ := auditSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/p/slow":
				<-r.Context().Done()
			case "/p/cut":
				panic(http.ErrAbortHandler)
			default:
				rest.ServeHTTP(w, r)
			}
		}), allPages)
		for _, p := range site.Pages {
			if sound := !strings.Contains(p.URL, "/p/") || strings.HasSuffix(p.URL, "sound"); sound != (p.Problem == "") || sound == p.Inconclusive {
				t.Errorf("%+v", p)
			}
		}
		if site.Audited != 6 || !site.Inconclusive || findingsOf(site, "SIT") != nil {
			t.Errorf("audited %d, inconclusive %v, %q", site.Audited, site.Inconclusive, findingsOf(site, "SIT"))
		}
	})
}

func TestAnInterruptOrTheDeadlineGivesTheReportSoFar(t *testing.T) {
	for _, interrupted := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			shop := rewritten(testsite.Shop(600), wrongPrices)
			opts := siteOptions(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				time.Sleep(time.Second)
				shop.ServeHTTP(w, r)
			}), allPages)
			var want error
			if opts.Limits.Total = 12 * time.Second; interrupted {
				want = context.Canceled
				time.AfterFunc(9500*time.Millisecond, cancel)
			}
			r, err := readiness.Audit(ctx, siteOrigin, opts)
			if !errors.Is(err, want) || r == nil {
				t.Fatalf("got %v, %v", r, err)
			}
			links, _ := r.Check("SIT-06")
			if s := r.Site; s.Complete || !s.Inconclusive || s.Audited < 30 || s.Audited > 300 || len(findingsOf(s, "FCT-03")) != 1 || r.Score.Inconclusive || links.Status != check.Pass || !links.Inconclusive {
				t.Errorf("%d pages, %q, score %+v, SIT-06 %+v", s.Audited, findingsOf(s, ""), r.Score, links)
			}
			time.Sleep(2 * time.Second) // for the handlers
		})
	}
}

func TestRateAndProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var last [2]int
		began := time.Now()
		site, log := auditSite(t, testsite.Shop(200), readiness.Pages{Max: 200, Rate: 0.5, Progress: func(done, found int) { last = [2]int{done, found} }})
		if least := time.Duration(len(log.asked)-1) * 2 * time.Second; time.Since(began) < least || !site.Complete || last != [2]int{200, 200} {
			t.Errorf("%d requests in %s, complete %v, progress %v", len(log.asked), time.Since(began), site.Complete, last)
		}
	})
}

func TestPagesThatCannotBeUsedAreRefused(t *testing.T) {
	for cause, pages := range map[string]readiness.Pages{
		"from 1 to": {Max: -1}, "200000": {Max: readiness.AllPages + 1}, "rate": {Rate: -1}, "ask for some": {Include: []string{"/a"}},
		"not a path": {Sample: true, Exclude: []string{"blog"}}, "start URL": {Sample: true, Start: []string{"mailto:a@site.example"}},
	} {
		if _, err := readiness.Audit(t.Context(), siteOrigin, siteOptions(testsite.Shop(1), pages)); !errors.Is(err, readiness.ErrOptions) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v: %v", pages, err)
		}
	}
}

func TestAFolderIsReadWhole(t *testing.T) {
	folder := fstest.MapFS{}
	for name, body := range map[string]string{
		"index.html": pageOf("Home", "/linked", "/docs/"), "linked.html": pageOf("Linked"), "docs/index.html": pageOf("Docs"), "docs/no link.html": pageOf("Lone"),
		"404.html": pageOf("Not found"), ".cache/old.html": pageOf("Old"), "moved/index.html": `<!doctype html><meta http-equiv="refresh" content="0; url=/docs/">`,
	} {
		folder[name] = &fstest.MapFile{Data: []byte(body)}
	}
	r := mustAudit(t, siteOrigin, readiness.Options{Fetcher: fetch.FS(siteOrigin, folder), Pages: allPages})
	wantEqual(t, "pages", pathsOf(r.Site), []string{"/", "/docs/", "/docs/no%20link.html", "/linked"})
}

func TestCustomChecksSeePagesGroupsAndTheWholeSite(t *testing.T) {
	var mu sync.Mutex
	seen := map[string]int{}
	counting := func(id string, scope check.Scope) check.Check {
		return check.Func(check.Info{ID: id, Scope: scope, Fix: "Mend it."}, func(ctx context.Context, site *check.Site) (check.Result, error) {
			mu.Lock()
			seen[id]++
			mu.Unlock()
			switch address := site.Homepage(ctx).URL; {
			case !site.File(ctx, "/robots.txt").Found || site.Given().Homepage(ctx).URL != siteOrigin+"/" || site.Inner() == (address == siteOrigin+"/"):
				return check.Result{}, errors.New("the page has lost its origin")
			case strings.HasSuffix(address, "/item-7/") && scope == check.EachPage:
				panic("boom")
			case strings.Contains(address, "/guides/"):
				return check.Result{Status: check.Warn, Message: "A guide."}, nil
			}
			return check.Result{Status: check.Pass}, nil
		})
	}
	words := check.Gather(check.Info{ID: "OWN-04"},
		func(ctx context.Context, page *check.Site) (int, error) { return page.Page(ctx).Words(), nil },
		func(_ context.Context, _ *check.Site, pages iter.Seq2[check.Record, int]) (check.Result, error) {
			result := check.Result{Status: check.Fail}
			for r, words := range pages {
				if r.Group == "/stories/*" && words > 1000 && !r.LastMod.IsZero() {
					result.Faults = append(result.Faults, check.Fault{URL: r.URL, Status: check.Fail, Message: "Long."})
				}
			}
			return result, nil
		})
	log := &loggedSite{Handler: testsite.Shop(60)}
	opts := siteOptions(log, allPages)
	opts.Checks, opts.Only = []check.Check{counting("OWN-01", ""), counting("OWN-02", check.EachPage), counting("OWN-03", check.EachGroup), words}, []string{"OWN"}
	site := mustAudit(t, siteOrigin, opts).Site
	wantEqual(t, "runs", seen, map[string]int{"OWN-01": 1, "OWN-02": 60, "OWN-03": 4})
	wantEqual(t, "findings", findingsOf(site, ""), []string{"OWN-04 fail /stories/* 20", "OWN-02 warn /guides/* 20", "OWN-03 warn /guides/* 1"})
	wantEqual(t, "requests for robots.txt", log.count("/robots.txt"), 1)
	if !site.Inconclusive || len(site.Notes) != 1 || !strings.Contains(site.Notes[0], "boom") || site.Findings[1].Fix != "Mend it." {
		t.Errorf("inconclusive %v, notes %q, %+v", site.Inconclusive, site.Notes, site.Findings[1])
	}
}

func TestACheckReadsSitemapEntriesAndAnyGraph(t *testing.T) {
	var types []string
	opts := siteOptions(testsite.Shop(4), readiness.Pages{})
	opts.Only, opts.Checks = []string{"OWN"}, []check.Check{check.Func(check.Info{ID: "OWN-01"}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		for _, entry := range site.SitemapEntries(ctx) {
			graph, err := site.Document(ctx, entry.Loc).Graph(ctx)
			if err != nil {
				return check.Result{}, err
			}
			types = append(types, fmt.Sprint(entry.LastMod.Year(), " ", len(slices.Collect(graph.OfType("Product")))))
		}
		return check.Result{Status: check.Pass}, nil
	})}
	mustAudit(t, siteOrigin, opts)
	wantEqual(t, "products", types, []string{"2026 0", "2026 0", "2026 0", "2026 1"})
}
