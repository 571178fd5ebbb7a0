package safetytest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
)

const (
	pageBytes = 15 << 20
	fileBytes = 2 << 20
)

// fill repeats format up to a size.
func fill(size int, format string) string {
	return repeat(max(size, 0)/len(strings.NewReplacer("§", "999999", "¶", "999999").Replace(format)), format)
}

// padded returns start, and then as much of format as fits in size.
func padded(size int, start, format string) string { return start + fill(size-len(start), format) }

// heavyPages are the ways to make a page of a given size cost the most.
var heavyPages = []struct {
	name   string
	markup func(size int) string
}{
	{"text", func(size int) string { return fill(size, "<p>word<b>1</b>2<i>3</i> and so on and on and on") }},
	{"links", func(size int) string {
		return fill(size, `<a href="//x/terms§">Book a plan for one day or for a year and a day, §</a>`)
	}},
	{"prices", func(size int) string {
		return joins[0].markup(min(size/200, 37_000)) + fill(size/2, "<p>€§<sup>99</sup>")
	}},
	{"entities", func(size int) string {
		graph := jsonLD(`[` + fill(min(size, 7<<20), `{"@id":"§","@type":["Offer","BuyAction"],"price":"§","a":{"b":{}}},`) + `{}]`)
		return padded(size, graph, `<a href=/terms§ id=§>Book §</a><h2>On §</h2><input name=a><label for=§>x</label>`)
	}},
	{"everything", func(size int) string {
		graph := jsonLD(`[` + fill(min(size/3, 5<<20), `{"@id":"§","@type":"Offer","price":"§.5"},`) + `{}]`)
		rest := repeat(min(size/160, 99_000), `<a href=a id=a§>buy</a><a href=b id=b§>buy</a><h2>a</h2><input><label for=a></label><time></time>`)
		return padded(size, graph+"<form>"+rest, "1<b>2</b>")
	}},
	{"relative links", func(size int) string {
		return padded(min(size, 5<<20), `<base href="https://elsewhere.example/`+strings.Repeat("long/", 400)+`">`, `<a href=pricing>x</a>`)
	}},
	{"legacy bytes", func(size int) string { return fill(size, "<p>"+strings.Repeat("\x80\x99 ", 40)) }},
}

// fanOut returns a site with as many pointers as are followed, each kind on a host of
// its own, and with something at every path that is tried.
func fanOut() site {
	s := newSite(layout{fan: 5, at: func(kind string) string {
		if kind == "pricing" {
			return origin
		}
		return "https://" + kind + "." + host
	}})
	s.put("/", "text/html", strings.Replace(s["/"].body, `"1490"`, `"77777777"`, 1))
	for i := range 3 {
		// A document that is not the one promised sends the reader on to further places.
		s.json(fmt.Sprint("/catalogued-api/", i), `{"a": 1}`)
	}
	s.json(wellKnown+"oauth-protected-resource", `{"resource": %q, "authorization_servers": [%s"%[1]s"]}`, origin, repeat(3, `"`+origin+`/own/§",`))
	return s
}

// allowances returns how much an audit will read at each path of a site. Asking the
// product keeps the worst case in step with its limits.
func allowances(s site) map[string]int {
	var mu sync.Mutex
	most := map[string]int{}
	f := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		mu.Lock()
		most[req.URL.Path] = max(most[req.URL.Path], int(exchangeinfo.From(ctx).MaxBytes))
		mu.Unlock()
		return anyHost(s).Fetch(ctx, req)
	})
	for _, only := range []string{"", "AGI", "PRO"} { // of two who ask, only the first is seen
		_, _ = readiness.Audit(context.Background(), origin, readiness.Options{Fetcher: f, Only: strings.Fields(only), Limits: unhurried})
	}
	return most
}

// A bloatedSite sends each document padded to its allowance, in bytes that no other has.
type bloatedSite struct {
	site
	most map[string]int
}

func (s bloatedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f, ok := s.site[r.URL.Path]
	room := cmp.Or(s.most[r.URL.Path], fileBytes)
	switch {
	case strings.HasPrefix(r.URL.Path, "/llm-url/"):
		f, room = s.site["/llm-url/0"], cmp.Or(s.most["/mcp"], fileBytes)
	case r.URL.Path == "/robots.txt" && r.Host != host:
		f.body, room = f.body[:50<<10], 0
	case !ok:
		f = asJSON(`{"error": "not here"}`)
	}
	if r.URL.Path == "/mcp" { // a list of tools without a last page
		request, _ := io.ReadAll(r.Body)
		f.body = strings.Replace(f.body, `"tools"`, fmt.Sprintf(`"nextCursor": "%x", "tools"`, sha256.Sum256(request)), 1)
	}
	mark := strings.Map(func(c rune) rune { return rune(" \t\n"[c%3]) }, r.Host+r.URL.Path+r.Header.Get("Accept"))
	if r.URL.Path == "/" || r.URL.Path == "/prices" || r.URL.Path == indexPath || strings.HasPrefix(r.URL.Path, "/sitemap") {
		mark, room = "", 0
	}
	f.send(w)
	room -= len(f.body)
	for piece := strings.Repeat(mark, 200); room > 0; room -= len(piece) {
		if _, err := io.WriteString(w, piece[:min(len(piece), room)]); err != nil {
			return
		}
	}
}

// heavyIndex has as many nodes as an index of its size may, in a ring. The first hundred have a text.
func heavyIndex(size int) string {
	nodes := repeat(100, node("text§", "/llm-url/§", "")+",") + repeat(min(size/256/1000*1000, 100_000)-101,
		`{"id":"§","type":"page","relations":{"parent":"¶","children":["¶"]},"content":{"llm_summary":"\u0061","llm_url":"/llm-url/0"}},`)
	return indexOf(nodes + node("last", "/llm-url/0", "") + strings.Repeat(" ", max(size-len(nodes)-500, 0)))
}

// worst combines a homepage with the largest of everything else. An index that is over
// an audit's allowance is not read, so that size is tried as well as the greatest.
func worst(markup func(int) string, homeBytes, indexBytes int) http.Handler {
	s := fanOut()
	s.put("/", "text/html", s["/"].body+markup(homeBytes-len(s["/"].body)))
	most := allowances(s)
	s.put("/prices", "text/html", "<!doctype html><p>"+markup(most["/prices"]-100))
	if indexBytes == 0 {
		indexBytes = most[indexPath] - 1
	}
	s.json(indexPath, "%s", heavyIndex(indexBytes))
	s.put("/robots.txt", "text/plain", padded(500<<10, s["/robots.txt"].body, "Disallow:/*§\n"))
	for _, path := range []string{"/llms.txt", "/guide/0/llms.txt"} {
		s.put(path, "text/plain", padded(most[path], guide+path, "\n- [a](/§)"))
	}
	return bloatedSite{s, most}
}

// detoured sends every request through three redirects, the most that all readers follow, and adds headers to every reply.
func detoured(next http.Handler, header http.Header) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		maps.Copy(w.Header(), header)
		if len(r.URL.RawQuery) < 3 {
			http.Redirect(w, r, r.URL.Path+"?"+r.URL.RawQuery+"x", http.StatusTemporaryRedirect)
			_, _ = io.WriteString(w, strings.Repeat(r.URL.String(), 2000))
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func headerLines(count, size int) http.Header {
	header := http.Header{}
	for i := range count {
		header.Set(fmt.Sprintf("X%x", i), strings.Repeat("a", size))
	}
	return header
}

func worstCases() []scenario {
	everything := heavyPages[4].markup
	list := []scenario{
		{name: "largest files", site: func() http.Handler { return worst(func(int) string { return "" }, 0, 0) }},
		{name: "long headers on every hop", site: func() http.Handler { return detoured(fanOut(), headerLines(55, 1000)) }},
		{name: "too many headers HTTP1", site: func() http.Handler { return detoured(fanOut(), headerLines(24_000, 1)) }},
		{name: "short headers on every hop", site: func() http.Handler { return detoured(fanOut(), headerLines(460, 1)) }},
		{name: "32 MiB index", site: replacing(func() string { return heavyIndex(32 << 20) }, indexPath)},
		{name: "all with a 32 MiB index", site: func() http.Handler { return worst(everything, pageBytes, 32<<20) }},
		{name: "all with an 11 MiB homepage", site: func() http.Handler { return worst(everything, 11<<20, 0) }},
		{name: "all with a 5 MiB homepage", site: func() http.Handler { return worst(everything, 5<<20, 0) }},
		{name: "all with headers on every hop", site: func() http.Handler { return detoured(worst(everything, pageBytes, 0), headerLines(55, 1000)) }},
		{name: "all with headers and a 2 MiB homepage", site: func() http.Handler { return detoured(worst(everything, 2<<20, 0), headerLines(55, 1000)) }},
	}
	for _, page := range heavyPages {
		list = append(list,
			scenario{name: "homepage of " + page.name, site: adding(func() string { return page.markup(pageBytes - 10<<10) })},
			scenario{name: "all with " + page.name, site: func() http.Handler { return worst(page.markup, pageBytes, 0) }})
	}
	return list
}
