package truth

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

// A smallSite is a homepage's JSON-LD, and further sections of a txtar with paths for names.
type smallSite struct{ jsonLD, more string }

// judge returns a check's result, and how many requests were made under /x/.
func (s smallSite) judge(t *testing.T, c check.Check) (check.Result, int) {
	t.Helper()
	text := "-- / --\n200\nContent-Type: text/html\n\n<!doctype html><title>Alder</title>"
	if s.jsonLD != "" {
		text += `<script type="application/ld+json">` + s.jsonLD + "</script>"
	}
	replies, err := fixture.Parse("site", []byte(strings.ReplaceAll(text+"\n"+s.more, "-- /", "-- https://site.example/")))
	if err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int32
	counted := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if strings.HasPrefix(req.URL.Path, "/x/") {
			requests.Add(1)
		}
		return replies.Fetch(ctx, req)
	})
	session, err := fetch.NewSession(t.Context(), "https://site.example/", fetch.Options{Fetcher: counted})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	return check.NewSite(session, check.Options{}).Run(t.Context(), c), int(requests.Load())
}

func (s smallSite) gives(t *testing.T, c check.Check, want string) {
	t.Helper()
	r, _ := s.judge(t, c)
	got := string(r.Status)
	if r.Inconclusive {
		got += " inconclusive"
	}
	if got != want {
		t.Errorf("%+v is %s, want %s: %s", s, got, want, r.Message)
	}
}

func organizationWith(members string) smallSite {
	return smallSite{jsonLD: `{"@type": "Organization", "name": "Alder", ` + members + `}`}
}

func fileAt(path, body string) smallSite {
	return smallSite{more: "-- " + path + " --\n200\n\n" + body + "\n"}
}

func TestValues(t *testing.T) {
	guide := func(line string) smallSite { return fileAt("/llms.txt", "# Alder\n\n"+line) }
	for want, sites := range map[string][]smallSite{
		"fail": {
			organizationWith(`"@id": "https://example.com/#org"`),
			organizationWith(`"logo": {"@type": "ImageObject", "url": "https://example.com/a.png"}`),
			organizationWith(`"address": {"@type": "PostalAddress", "streetAddress": "TODO: your street"}`),
			{jsonLD: `{"@type": "Offer", "price": {{ product.price }}}`},
			fileAt("/llms.txt", "# Your Company"), guide("> TODO: a summary"), guide("- [Docs](https://example.com/docs): the manual"),
			guide("- [undefined](/a)"), guide("- [Stools](/p/undefined)"), guide("- [Stools](/a): {{ page.summary }}"), guide("- **Email**: info@example.com"),
			fileAt("/.well-known/mcp.json", `{"remotes": [{"url": "https://mcp.example.com/mcp"}]}`),
			fileAt("/.well-known/index-ai.json", `{"identity": {"name": "My Website"}}`),
		},
		"warn": {
			organizationWith(`"contactPoint": {"@type": "ContactPoint"}`),
			organizationWith(`"contactPoint": {"@type": "ContactPoint", "contactType": "sales", "telephone": ""}`),
			organizationWith(`"address": ", , "`),
			organizationWith(`"sameAs": "https://www.facebook.com/"`),
			organizationWith(`"sameAs": "https://de.linkedin.com/company/"`),
			organizationWith(`"sameAs": "https://twitter.com/intent/tweet?url=a"`),
		},
		"pass": {
			organizationWith(`"sameAs": ["https://alder.tumblr.com/", "https://x.ai/", "https://facebook.com/profile.php?id=1", "https://alder-group.example/"]`),
			{jsonLD: `{"@type": "Organization", "name": "GitHub", "sameAs": "https://github.com/"}`},
			{jsonLD: `{"@type": "ListItem", "name": "Your Business", "keywords": ["null", "TODO list"]}`},
			guide("```\ncurl https://example.com/{{ id }}\nTODO\n```"), guide("- [null](/types/null): the empty value"), guide("Set `${API_KEY}` first."),
			guide("- [Variables](/v): greet a caller with {{name}}"), guide("- null\n- example.com\n- YOUR_KEY"),
			fileAt("/.well-known/mcp.json", `{"name": "a", "headers": {"Authorization": "Bearer ${KEY}"}, "skills": [{"examples": ["https://example.com"]}]}`),
		},
		"na":              {{jsonLD: `{"name": "Alder",}`}, fileAt("/.well-known/mcp.json", `{"error": "TODO"}`)},
		"na inconclusive": {{more: "-- /llms.txt --\ntimeout\n"}},
	} {
		for _, s := range sites {
			s.gives(t, valuesCheck(), want)
		}
	}
}

func TestAddresses(t *testing.T) {
	withMore := func(s smallSite, more string) smallSite { s.more += more; return s }
	const shell = "-- /* --\n200\nContent-Type: text/html\n\n<!doctype html><div id=app></div>\n"
	for want, sites := range map[string][]smallSite{
		"fail": {
			organizationWith(`"logo": {"@type": "ImageObject", "contentUrl": "/x/logo.png"}`),
			organizationWith(`"url": "http://www.site.example/x/about"`),
			organizationWith(`"potentialAction": {"@type": "ReserveAction", "target": {"@type": "EntryPoint", "urlTemplate": "/x/book"}}`),
			withMore(organizationWith(`"url": "/x/about"`), shell),
			withMore(organizationWith(`"url": "/x/about"`), "-- /* --\n302\nLocation: /\n"),
			fileAt("/.well-known/api-catalog", `{"linkset": [{"service-desc": [{"href": "/x/api"}]}]}`),
			withMore(fileAt("/.well-known/mcp.json", `{"remotes": [{"url": "/x/mcp"}]}`), shell),
		},
		"fail inconclusive": {
			fileAt("/.well-known/ucp", `{"ucp": {"services": {"a": [{"transport": "rest", "endpoint": "/x/ucp"}]}}}`),
			organizationWith(`"potentialAction": {"@type": "AskAction", "target": {"httpMethod": "POST", "url": "/x/ask"}}`),
		},
		"pass": {
			withMore(organizationWith(`"url": "/index.html"`), shell),
			withMore(organizationWith(`"url": "/x/about"`), shell+"-- /x/about --\n200\nContent-Type: text/html\n\n<!doctype html><h1>About</h1>\n"),
			withMore(organizationWith(`"logo": "/x/logo.png"`), "-- /x/logo.png --\n403\n"),
		},
		"na": {
			organizationWith(`"potentialAction": {"@type": "BuyAction", "target": {"@type": "EntryPoint", "url": "/x/1"}}`),
			organizationWith(`"logo": "TODO: your logo", "url": "{{ url }}"`),
			withMore(organizationWith(`"url": "/x/about"`), "-- /robots.txt --\n200\n\nUser-agent: *\nDisallow: /x/\n"),
		},
		"na inconclusive": {withMore(organizationWith(`"logo": "/x/logo.png"`), "-- /x/logo.png --\n500\n")},
	} {
		for _, s := range sites {
			s.gives(t, addressesCheck(), want)
		}
	}
}

func TestTenAddressesAreReadAndNoRoleIsCrowdedOut(t *testing.T) {
	var brands []string
	for i := range 50 {
		brands = append(brands, fmt.Sprintf(`{"@type": "Brand", "logo": "/x/%d.png"}`, i))
	}
	s := organizationWith(`"brand": [` + strings.Join(brands, ",") + `], "url": "/x/gone"`)
	s.more = "-- /x/* --\n200\n\nan image\n-- /x/gone --\n410\n"
	if r, requests := s.judge(t, addressesCheck()); requests != 10 || r.Status != check.Fail {
		t.Errorf("%d requests: %s", requests, r.Message)
	}
}
