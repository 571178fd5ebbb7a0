package testsite

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// A Shop is a generated, healthy site of that many pages, each of about 19 KB: products,
// stories and guides, with a sitemap. It answers under any host.
type Shop int

var shopSections = [...]string{"products", "stories", "guides"}

// Path returns that of the nth page. The first is the homepage.
func (s Shop) Path(n int) string {
	if n %= int(s); n == 0 {
		return "/"
	}
	return "/" + shopSections[n%len(shopSections)] + "/item-" + strconv.Itoa(n) + "/"
}

func (s Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := "http://" + r.Host
	if r.TLS != nil {
		origin = "https://" + r.Host
	}
	_, number, _ := strings.Cut(strings.TrimSuffix(r.URL.Path, "/"), "/item-")
	switch n, _ := strconv.Atoi(number); {
	case r.URL.Path == "/robots.txt":
		fmt.Fprintf(w, "User-agent: *\nDisallow: /cart\nDisallow: /*?sort=\nSitemap: %s/sitemap.xml\n", origin)
	case r.URL.Path == "/sitemap.xml":
		fmt.Fprint(w, `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
		for n := range int(s) {
			fmt.Fprintf(w, "\n<url><loc>%s%s</loc><lastmod>2026-09-01</lastmod></url>", origin, s.Path(n))
		}
		fmt.Fprint(w, "</urlset>")
	case n >= 0 && r.URL.Path == s.Path(n):
		page := s.Page(origin, n)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		fmt.Fprint(w, page)
	default:
		http.NotFound(w, r)
	}
}

var shopWords = strings.Fields(`oak ash elm table stool bench shelf joint grain plank oil wax hand made solid workshop finish edge leg frame
	dried slowly sanded cut fitted with from and the our each every by for a in of lasts years care wood timber local`)

func sentence(seed, words int) string {
	var b strings.Builder
	for i := range words {
		seed = (seed*1103515245 + 12345) % (1 << 31)
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(shopWords[seed>>8%len(shopWords)])
	}
	return b.String()
}

// Page returns the HTML of the nth page.
func (s Shop) Page(origin string, n int) string {
	var b strings.Builder
	put := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	name, address, price := fmt.Sprintf("The %s, number %d", sentence(n, 3), n), origin+s.Path(n), 20+n%400
	put(`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	put(`<title>%s | Plank and Peg</title><meta name="description" content="%s.">`, name, sentence(n+1, 20))
	put(`<link rel="canonical" href="%s"><link rel="stylesheet" href="/assets/site.css"><meta property="og:title" content="%s">`, address, name)
	isProduct := strings.HasPrefix(s.Path(n), "/products/")
	if isProduct {
		put(`<script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":%q,"url":%q,`+
			`"offers":{"@type":"Offer","price":"%d.50","priceCurrency":"GBP","availability":"https://schema.org/InStock"}}</script>`, name, address, price)
	} else {
		put(`<script type="application/ld+json">{"@context":"https://schema.org","@type":"Article","headline":%q,"url":%q,"dateModified":"2026-09-01"}</script>`, name, address)
	}
	put(`</head><body class="site"><header class="site-header"><a class="brand" href="/">Plank and Peg</a><nav aria-label="Main"><ul class="menu">`)
	for i := range 36 {
		put(`<li class="menu-item"><a class="menu-link" href="%s"><span>%s</span></a></li>`, s.Path(i+1), sentence(i, 2))
	}
	put(`</ul></nav></header><main><article class="%s"><h1>%s</h1>`, shopSections[n%len(shopSections)], name)
	if isProduct {
		put(`<p class="price">£%d.50</p><form action="/cart/add" method="post"><label>How many <input name="n"></label><button>Add to basket</button></form>`, price)
	}
	for i := range 8 {
		put(`<section class="part"><h2 id="part-%d">%s</h2>`, i, sentence(n*31+i, 3))
		for j := range 3 {
			put(`<p>%s, <em>%s</em> %s.</p>`, sentence(n*97+i*7+j, 30), sentence(n+j, 2), sentence(n*89+i*5+j, 34))
		}
		put(`</section>`)
	}
	put(`</article><aside class="related"><h2>See also</h2>`)
	for i := range 12 {
		put(`<div class="card"><a href="%s"><img src="/img/%d.jpg" alt="" width="200" height="150"><span class="card-title">%s</span></a></div>`, s.Path(n+i+1), i, sentence(n+i, 4))
	}
	put(`</aside></main><footer class="site-footer"><ul>`)
	for i := range 16 {
		put(`<li><a href="%s">%s</a></li>`, s.Path(40+i), sentence(i+50, 2))
	}
	put(`</ul><p>Plank and Peg</p></footer><script src="/assets/site.js" defer></script></body></html>`)
	return b.String()
}
