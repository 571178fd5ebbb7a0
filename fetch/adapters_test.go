package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readiness/readiness/fetch"
)

func TestStaticHost(t *testing.T) {
	folder := fstest.MapFS{"pipe": {Mode: fs.ModeNamedPipe}}
	for name := range strings.FieldsSeq(`index.html 404.html pricing.html docs/index.html old/index.htm both.html both/index.html
		é.html empty/a.TXT llms.txt a.md sitemap.xml sitemap.xml.gz LICENSE .well-known/api-catalog .well-known/mcp`) {
		folder[name] = &fstest.MapFile{Data: []byte(name)}
	}
	f := fetch.FS(origin, folder)
	for url, want := range map[string]string{
		home:                             "200 / text/html index.html",
		home + "pricing?a=1":             "200 /pricing?a=1 text/html pricing.html",
		home + "pricing/":                "200 /pricing text/html pricing.html",
		home + "docs?a=1":                "200 /docs/?a=1 text/html docs/index.html",
		home + "/docs":                   "200 /docs/ text/html docs/index.html",
		home + "old/":                    "200 /old/ text/html old/index.htm",
		home + "both":                    "200 /both text/html both.html",
		home + "both/":                   "200 /both/ text/html both/index.html",
		home + "é":                       "200 /%C3%A9 text/html é.html",
		home + "%2e%2e/llms.txt":         "200 /%2e%2e/llms.txt text/plain llms.txt",
		home + "empty/a.TXT":             "200 /empty/a.TXT text/plain empty/a.TXT",
		home + "a.md":                    "200 /a.md text/markdown a.md",
		home + "sitemap.xml":             "200 /sitemap.xml application/xml sitemap.xml",
		home + "sitemap.xml.gz":          "200 /sitemap.xml.gz application/gzip sitemap.xml.gz",
		home + "LICENSE":                 "200 /LICENSE text/plain LICENSE",
		home + ".well-known/mcp":         "200 /.well-known/mcp application/json .well-known/mcp",
		home + ".well-known/api-catalog": "200 /.well-known/api-catalog application/linkset+json .well-known/api-catalog",
		home + "empty/":                  "404 /empty/ text/html 404.html",
		home + "llms.txt/":               "404 /llms.txt/ text/html 404.html",
		home + "pipe":                    "404 /pipe text/html 404.html",
		home + "%00":                     "404 /%00 text/html 404.html",
		"http://www.example.com/a.md":    "200 /a.md text/markdown a.md",
	} {
		reply, err := get(t, f, url)
		if got := fmt.Sprint(reply.Status, " ", strings.TrimPrefix(reply.URL, origin), " ", reply.MediaType(), " ", reply.Body); got != want {
			t.Errorf("%s: got %s (%v), want %s", url, got, err, want)
		}
	}
	for method, want := range map[string]int{"HEAD": 200, "POST": 405} {
		if reply, _ := open(t, home, fetch.Options{Fetcher: f}).Do(t.Context(), fetch.Query{URL: home, Method: method}); reply.Status != want || reply.Body != "" {
			t.Errorf("%s: %+v", method, reply)
		}
	}
	for _, url := range []string{"https://other.example/", "https://example.com:8443/"} {
		_, err := get(t, f, url)
		wantFailure(t, err, fetch.ErrRefused, "only "+origin)
	}
}

func TestHandlerAnswersAsAServerWould(t *testing.T) {
	for name, h := range map[string]http.HandlerFunc{
		"nothing": func(http.ResponseWriter, *http.Request) {},
		"sniffed": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<ht"); fmt.Fprint(w, "ml>", filler) },
		"untyped": func(w http.ResponseWriter, _ *http.Request) { w.Header()["Content-Type"] = nil; send(w, "<html>") },
		"no body": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent); send(w, "dropped") },
		"statuses": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusEarlyHints)
			w.WriteHeader(http.StatusTeapot)
			w.Header().Set("Content-Type", "too/late")
			w.WriteHeader(http.StatusOK)
		},
		"request": func(w http.ResponseWriter, r *http.Request) {
			posted, _ := io.ReadAll(r.Body)
			fmt.Fprintln(w, r.Method, r.Host, r.URL, r.RequestURI, r.TLS != nil, r.ContentLength, r.UserAgent(), string(posted))
		},
	} {
		var got []string
		for _, f := range []fetch.Fetcher{serve(t, http1, h).guarded(t, fetch.Policy{}), fetch.Handler(origin, h)} {
			reply, err := open(t, home, fetch.Options{Fetcher: f}).Do(t.Context(), fetch.Query{Method: "POST", URL: home + "a%2Fb?c", Body: "data"})
			got = append(got, fmt.Sprintln(reply.Status, reply.MediaType(), reply.Cut, err, reply.Body))
		}
		if got[0] != got[1] {
			t.Errorf("%s: a server gives %.200q, Handler %.200q", name, got[0], got[1])
		}
	}
	_, err := get(t, fetch.Handler(origin, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(filler) })), home)
	if wantFailure(t, err, fetch.ErrFailed, "the handler panicked: aaa"); len(err.Error()) > 300 {
		t.Errorf("an error of %d bytes", len(err.Error()))
	}
}

func TestClientKeepsNeitherCookiesNorItsRedirectPolicy(t *testing.T) {
	client := serve(t, http2, func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Set-Cookie", "id=1"); r.URL.Path == "/" {
			http.Redirect(w, r, "/next", http.StatusFound)
		}
		send(w, "cookie:"+r.Header.Get("Cookie"))
	}).client(t)
	client.Jar, _ = cookiejar.New(nil)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return errors.ErrUnsupported }
	if reply, err := get(t, fetch.Client(client), home); reply.Body != "cookie:" || len(reply.Via()) != 1 {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestPreview(t *testing.T) {
	f := fetch.Preview(fetch.Func(func(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
		if to := req.URL.Query().Get("to"); to != "" {
			return respond(http.StatusFound, http.NoBody, "Location", to)
		}
		return respond(200, strings.NewReader(req.URL.String()+" of "+req.Root.Host))
	}), "Example.com", "http://localhost:3000")
	for url, want := range map[string]string{
		home + "a?b":                          home + "a?b http://localhost:3000/a?b of localhost:3000",
		"http://www.example.com/":             "http://www.example.com/ http://localhost:3000/ of localhost:3000",
		home + "?to=http://localhost:3000/en": home + "en http://localhost:3000/en of localhost:3000",
		home + "?to=https://cdn.example/":     "https://cdn.example/ https://cdn.example/ of example.com",
	} {
		if reply, err := get(t, f, url); reply.URL+" "+reply.Body != want {
			t.Errorf("%s: %s %s (%v), want %s", url, reply.URL, reply.Body, err, want)
		}
	}
}

func TestAdaptersReportABadOrigin(t *testing.T) {
	for _, f := range []fetch.Fetcher{fetch.FS("ftp://a", fstest.MapFS{}), fetch.Handler("", http.NotFoundHandler()), fetch.Preview(serving(""), origin, "a b")} {
		_, err := get(t, f, home)
		wantFailure(t, err, fetch.ErrURL, "give one such as")
	}
}
