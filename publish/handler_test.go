package publish_test

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish"
)

const wantsMarkdown = "Accept: text/markdown"

func live(tb testing.TB, next http.Handler) *publish.Handler {
	opts := options(nil)
	opts.Logger = slog.New(slog.DiscardHandler)
	return must(publish.NewHandler(tb.Context(), origin, next, opts))(tb)
}

// ask returns the reply to a request such as "GET /", as status, headers and body.
func ask(h http.Handler, request string, headers ...string) string {
	method, target, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Add(name, value)
	}
	h.ServeHTTP(w, r)
	var text strings.Builder
	_ = w.Result().Header.Write(&text)
	return fmt.Sprintf("%d\n%s\n%s", w.Code, strings.ReplaceAll(text.String(), "\r", ""), w.Body)
}

func headerOf(reply, name string) string {
	_, rest, _ := strings.Cut(reply, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func TestBothFormsOfAPage(t *testing.T) {
	s := shop()
	h := live(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/about" {
			w.Header().Set("Vary", "Accept-Encoding")
			w.Header().Set("Etag", `"html"`)
			w.Header().Set("Cache-Control", "public, max-age=60, s-maxage=600")
			w.Header().Set("CDN-Cache-Control", "max-age=600")
			http.ServeContent(w, r, "about.html", updated, strings.NewReader(s["about.html"]))
			return
		}
		s.ServeHTTP(w, r)
	}))
	const vary = "Vary: Accept-Encoding, Accept\n"
	wantText(t, ask(h, "GET /about", "Accept: text/html,*/*;q=0.8"), s["about.html"], vary, `</about.md>; rel="alternate"; type="text/markdown"`, `rel="agent-manifest"`, `Etag: "html"`)
	wantText(t, ask(h, "GET /about", `If-None-Match: "html"`), "304\n", vary)

	negotiated := ask(h, "GET /about", wantsMarkdown, `If-None-Match: "html"`)
	wantText(t, negotiated, "200\n", "Content-Type: text/markdown; charset=utf-8\n", vary, "Cache-Control: private, max-age=60\n", "!Cdn-Cache", "!Last-Modified",
		`<https://shop.example/about>; rel="canonical"`, "X-Markdown-Tokens: 5", `!"html"`, "\n\n"+filesOf(s.generate(t))["about.md"])
	if head := ask(h, "HEAD /about", wantsMarkdown); !strings.HasPrefix(negotiated, head) || !strings.HasSuffix(head, "\n\n") {
		t.Errorf("HEAD gave %s", head)
	}
	etag := "If-None-Match: " + headerOf(negotiated, "Etag")
	wantText(t, ask(h, "GET /about", wantsMarkdown, etag), "304\n", vary)
	wantText(t, ask(h, "GET /about", etag), "200\n")
	wantText(t, ask(h, "GET /about.md"), "200\n", "# About us", "Cache-Control: public, max-age=60, s-maxage=600")
	wantText(t, ask(h, "GET /about.md", "Cookie: a=b"), "Cache-Control: private, max-age=60\n")
	wantText(t, ask(h, "GET /about.md", "X-Api-Key: k"), "Cache-Control: private")
	for _, path := range []string{"/products/index.md", "/products.md", "/products/index.html.md"} {
		wantText(t, ask(h, "GET "+path), "200\n", "# Products")
	}
	wantText(t, ask(h, "GET /none.md"), "404\n")
}

func TestAnAddressWithAQueryHasItsOwnMarkdown(t *testing.T) {
	h := live(t, with(site{}, map[string]http.HandlerFunc{"/item": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, html("Item "+r.FormValue("id"), "")) }}))
	link, _, _ := strings.Cut(headerOf(ask(h, "GET /item?id=a/b%20c"), "Link")[1:], ">")
	wantText(t, ask(h, "GET "+link), "# Item a/b c")
	wantText(t, ask(h, "GET /item.md?id=7"), "# Item 7")
}

func TestAllElsePassesThroughUntouched(t *testing.T) {
	next := with(shop(), map[string]http.HandlerFunc{
		"/api": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"a":1}`)
		},
		"/error": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusInternalServerError)
			fmt.Fprint(w, html("Oops", ""))
		},
		"/moved": http.RedirectHandler("/about", http.StatusFound).ServeHTTP,
		"/range": func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "a.html", updated, strings.NewReader(html("A", "")))
		},
		"/wiki/README.md": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, html("A page", "")) },
	})
	for _, request := range [][]string{{"GET /api"}, {"GET /error"}, {"GET /moved"}, {"POST /about"}, {"GET /none"}, {"GET /range", "Range: bytes=0-9"}, {"GET /about", "Upgrade: x"}, {"GET /wiki/README.md"}} {
		headers := append([]string{wantsMarkdown}, request[1:]...)
		if got, want := ask(live(t, next), request[0], headers...), ask(next, request[0], headers...); got != want {
			t.Errorf("%s gave\n%s\nnot\n%s", request, got, want)
		}
	}
}

func TestStreamsAndUpgradesAreNotHeld(t *testing.T) {
	stream := func(contentType string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", contentType)
			fmt.Fprintln(w, "first")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}
	server := httptest.NewServer(live(t, with(site{}, map[string]http.HandlerFunc{
		"/events": stream("text/event-stream"), "/page": stream("text/html"),
		"/raw": func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := w.(http.Hijacker).Hijack(); err == nil {
				fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\nfirst\n")
				conn.Close()
			}
		},
	})))
	defer server.Close()
	for path, accept := range map[string]string{"/events": "text/markdown, */*", "/page": "text/html", "/raw": "*/*"} {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil))(t)
		request.Header.Set("Accept", accept)
		resp, err := server.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, must(bufio.NewReader(resp.Body).ReadString('\n'))(t), "first")
		resp.Body.Close()
	}
	wantText(t, ask(server.Config.Handler, "GET /events.md"), "404\n")
}

func TestRepliesThatNeedCare(t *testing.T) {
	s, acted := shop(), false
	s["about.md"] = "# In our own words\n"
	opts := options(nil)
	opts.Limits.PageBytes = 2000
	h := must(publish.NewHandler(t.Context(), origin, with(s, map[string]http.HandlerFunc{
		"/packed": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			fmt.Fprint(packer, "<h1>Caf\xe9</h1>")
			packer.Close()
		},
		"/huge": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, html("Huge", ""))
			fmt.Fprint(w, strings.Repeat("x", 2000), "end")
		},
		"/cut": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "999")
			fmt.Fprint(w, html("Cut", ""))
		},
		"/old":    http.RedirectHandler("/products/", http.StatusMovedPermanently).ServeHTTP,
		"/logout": func(http.ResponseWriter, *http.Request) { acted = true },
	}), opts))(t)
	wantText(t, ask(h, "GET /packed", wantsMarkdown), "# Café", "!Content-Encoding")
	wantText(t, ask(h, "GET /huge", wantsMarkdown), "text/html", "<h1>Huge", "xend", "Vary: Accept")
	wantText(t, ask(h, "GET /cut", wantsMarkdown), "text/html")
	wantText(t, ask(h, "GET /old.md"), "301\n", "Location: /products/index.md")
	for _, request := range []string{"GET /about", "GET /about.md"} {
		wantText(t, ask(h, request, wantsMarkdown), "text/markdown; charset=utf-8", "# In our own words")
	}
	if ask(h, "GET /logout.md"); acted {
		t.Error("an address that acts was asked for")
	}
}

func TestAPageNamedLikeAnActionHasMarkdownIfItIsListed(t *testing.T) {
	s := site{"index.html": html("Manual", "", "/commands/logout"), "commands/logout.html": html("Logging out", ""), "buy/index.html": html("Buying", "")}
	for _, tc := range []struct{ url, folder, page, markdown string }{
		{"https://docs.shop.example", "/", "/commands/logout", "/commands/logout.md"},
		{"https://shop.example/buy/", "/buy/", "/buy/", "/buy/index.md"},
	} {
		h := must(publish.NewHandler(t.Context(), tc.url, s, options(nil)))(t)
		wantText(t, ask(h, "GET "+tc.folder+"llms.txt"), tc.markdown)
		wantText(t, ask(h, "GET "+tc.page), "<"+tc.markdown+">")
		wantText(t, ask(h, "GET "+tc.markdown), "200\n", "text/markdown")
	}
}

func TestWhatIsPrivateStaysSo(t *testing.T) {
	s := shop()
	s["index.html"] = html("Home", "", "/about", "/members", "/basket-page")
	h := live(t, with(s, map[string]http.HandlerFunc{
		"/members": func(w http.ResponseWriter, r *http.Request) {
			if user, _, ok := r.BasicAuth(); ok {
				fmt.Fprint(w, html("Secret of "+user, ""))
			} else {
				w.WriteHeader(http.StatusUnauthorized)
			}
		},
		"/basket-page": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "private")
			fmt.Fprint(w, html("Secret basket", ""))
		},
	}))
	const login = "Authorization: Basic YW5uOng=" // ann:x
	wantText(t, ask(h, "GET /members.md", login), "# Secret of ann", "Cache-Control: private")
	wantText(t, ask(h, "GET /members.md"), "401\n", "!Secret")
	wantText(t, ask(h, "GET /members", wantsMarkdown), "401\n", "!Secret")
	for _, path := range []string{"/llms.txt", "/llms-full.txt", "/agent-index.json", "/sitemap.xml"} {
		wantText(t, ask(h, "GET http://evil.example"+path, login), "200\n", "about", "!Secret", "!members", "!evil")
	}
}

func TestTheLiveViewValidatesWithoutWarnings(t *testing.T) {
	s := shop()
	for i := range 250 { // past the size at which the index comes in pages
		s["products/index.html"] += fmt.Sprintf(`<a hidden href="/products/p%d">.</a>`, i)
		s[fmt.Sprintf("products/p%d.html", i)] = html(fmt.Sprint("Product ", i), "")
	}
	var visits atomic.Int64
	h := live(t, with(s, map[string]http.HandlerFunc{"/about": func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, html(fmt.Sprint("Visit ", visits.Add(1)), ""))
	}}))
	report := wantLevel2b(t, fetch.Handler(origin, h))
	for _, f := range report.Findings {
		if f.Severity != indexai.Note && f.ID != "IAI-DSC-01" { // the link tag is the page's own
			t.Errorf("%s: %s", f.ID, f.Message)
		}
	}
	wantText(t, ask(h, "GET /agent-index.json?offset=200"), `"returned_nodes":55`, `"next_offset":null`)
	wantText(t, ask(h, "GET /agent-index.json?limit=x"), "400\n")
}

func TestTheViewIsBuiltOnceAndRefreshedInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var current atomic.Pointer[site]
		var requests atomic.Int64
		current.Store(new(shop()))
		h := live(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			current.Load().ServeHTTP(w, r)
		}))
		after := func(wait time.Duration, s site) string {
			current.Store(&s)
			time.Sleep(wait)
			defer synctest.Wait()
			return ask(h, "GET /llms.txt")
		}
		wantText(t, after(0, shop()), "About us")
		built, changed := requests.Load(), shop()
		changed["about.html"] = html("Who we are", "")
		if wantText(t, after(time.Minute, changed), "About us"); requests.Load() != built {
			t.Error("the view was built again")
		}
		wantText(t, ask(h, "GET /about.md"), "# Who we are") // which brings the next build on
		synctest.Wait()
		wantText(t, after(0, changed), "Who we are")
		wantText(t, after(time.Hour, site{}), "Who we are")
		wantText(t, after(time.Hour, shop()), "Who we are") // the failed build left the view
		wantText(t, after(0, shop()), "About us")
	})
}

func TestASlowFirstBuildDoesNotHoldUpRobots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := shop()
		s["robots.txt"] = "User-agent: *\n"
		h := live(t, with(s, map[string]http.HandlerFunc{"/about": func(w http.ResponseWriter, r *http.Request) { time.Sleep(7 * time.Second); s.ServeHTTP(w, r) }}))
		start := time.Now()
		if wantText(t, ask(h, "GET /robots.txt"), "User-agent"); time.Since(start) > 0 {
			t.Error("robots.txt waited")
		}
		wantText(t, ask(h, "GET /llms.txt"), "503\n", "Retry-After")
		wantText(t, ask(h, "GET /llms.txt"), "200\n")
	})
}

func TestMiddlewareSaysWhatItLacks(t *testing.T) {
	var log strings.Builder
	opts := publish.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}
	h := publish.Middleware(origin, opts)(shop())
	wantText(t, ask(h, "GET /llms.txt"), "200\n", "!Agent-Manifest")
	wantText(t, ask(h, "GET /.well-known/index-ai.json"), "404\n")
	wantText(t, ask(h, "GET /about"), "!agent-manifest")
	wantText(t, ask(publish.Middleware("ftp://x", opts)(shop()), "GET /about", wantsMarkdown), "<h1>")
	wantText(t, log.String(), "Options.Usage.Training", "the middleware is off")
}

func FuzzHandler(f *testing.F) {
	f.Add("/about.md", "text/markdown", html("A", ""))
	f.Add("/a@b=%2f.md?c", "text/html;q=0, text/markdown;q=x", "<table><tr><td>")
	f.Add("//evil.example/../agent-index.json?offset=9223372036854775807", "TEXT/MARKDOWN", "")
	f.Fuzz(func(t *testing.T, target, accept, body string) {
		u, err := url.ParseRequestURI(target)
		if err != nil {
			return
		}
		h := live(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			if strings.HasSuffix(r.URL.Path, ".md") {
				w.WriteHeader(http.StatusNotFound)
			}
			_, _ = io.WriteString(w, body)
		}))
		w := httptest.NewRecorder()
		h.ServeHTTP(w, (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {accept}}}).WithContext(t.Context()))
		if link := w.Header().Get("Link"); strings.ContainsAny(link, "\r\n") || strings.Contains(link, "<//") {
			t.Errorf("Link: %q", link)
		}
		if w.Header().Get("Content-Type") == "text/html" && w.Body.String() != body {
			t.Errorf("the HTML was changed to %q", w.Body)
		}
	})
}
