package discover

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

func TestRank(t *testing.T) {
	for _, c := range []struct {
		address   string
		mentioned bool
		want      priority
	}{
		{"https://shop.example/v1/mcp", true, endpoint},
		{"https://shop.example/orders/1/cancel?via=/mcp", false, skip},
		{"https://shop.example/static/swagger.yml", true, description},
		{"https://shop.example/docs/delete-an-order", false, guide},
		{"https://shop.example/api/orders", false, reference},
		{"https://api.shop.example/v1/orders", true, skip},
		{"https://shop.example/capital", false, other},
		{"https://shop.example/docs/logo.png", false, skip},
	} {
		u, _ := url.Parse(c.address)
		if got := rank(Link{URL: u, Mentioned: c.mentioned}); got != c.want {
			t.Errorf("%s: got %d, want %d", c.address, got, c.want)
		}
	}
}

func TestViewerDocuments(t *testing.T) {
	for body, want := range map[string]string{
		`<rapi-doc spec-url='/spec'>`:                                                       "/spec",
		`<script>SwaggerUIBundle({dom_id: "#ui", url: '/doc'})</script>`:                    "/doc",
		`<script>SwaggerUIBundle({url: "\/api\u002Dv1\/schema"})</script>`:                  "/api-v1/schema",
		`<script src=api-reference></script>createApiReference("#a", {"url":"/d"})`:         "/d",
		`<script id="api-reference" data-url="/d"></script>`:                                "/d",
		`<script>var urls = [{url: "/a.json"}, {url: "/b.yaml"}]</script> swagger`:          "/a.json /b.yaml",
		`<script>SwaggerUIBundle(settings)</script><script>track({url: "/t"})`:              "",
		`<p>We offer Swagger.<script>post({url: "/orders/new"})</script>`:                   "",
		`<div id="swagger-ui" data-source="/swagger.v1.json" data-oauth-redirect="/back">`:  "/swagger.v1.json",
		`<div class="redoc" data-anything=/schema data-logo="/logo">`:                       "/schema",
		`<script id=api-reference data-configuration="{&quot;url&quot;:&quot;/d&quot;}">`:   "/d",
		`<body data-file="v1.yaml" data-next="/orders"><script src="/swagger.js"></script>`: "v1.yaml",
		`<script>SwaggerUIBundle({configUrl: "/v3/config"})</script>`:                       "/v3/config",
		`<script>var o = {"url": "/doc"}; SwaggerUIBundle(o)</script>`:                      "/doc",
		`<script>load({url: "/data.json"})</script>`:                                        "",
	} {
		if got := strings.Join(viewerDocuments(body), " "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`<!doctype html><meta http-equiv=refresh content="0;url=/docs"><a href="//a.example">API</a><redoc spec-url="a.json"> /mcp`)
	f.Add(`{"linkset":[{"item":[{"href":"/a"}]}],"remotes":[{"type":"sse","url":"https://a.example/sse"}]}`)
	f.Add("# A\n- [b](b.md) https://a.example/docs.")
	f.Fuzz(func(t *testing.T, body string) {
		for _, link := range Read(t.Context(), fetch.Reply{URL: "https://shop.example/", Body: body}).Links {
			if rank(link); !weburl.IsWeb(link.URL) || link.URL.User != nil {
				t.Errorf("a link to %s", link.URL)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{100, 1000} {
		reply := fetch.Reply{URL: "https://shop.example/", Body: "<!doctype html>" + strings.Repeat(`<p>Call GET /orders, and see the <a href="/docs">docs</a>.`, n)}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Read(b.Context(), reply)
			}
		})
	}
}
