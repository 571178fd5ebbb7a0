package check

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// A Document is the outcome of asking for an HTML page. It is Found if it ends in
// a 200 that is not a bot challenge.
type Document struct {
	File
	// Page is never nil, and is empty unless the document is Found.
	Page *page.Page
	// Challenge names the vendor of a bot challenge that came in place of the page.
	Challenge string
}

// Homepage returns the page at which the audited URL ends, with all that is known
// of how it came. To judge its content use [Site.Page], [Site.Header] and
// [Site.Graph], which see to it that a verdict on a page that never came is marked.
func (s *Site) Homepage(ctx context.Context) Document {
	doc := s.home(ctx).Document
	doc.ownErrors()
	return doc
}

// Page returns the homepage's content, never nil. If there is no real homepage it
// is empty. Then, or if a limit cut it short, the calling check's result is made
// inconclusive and given the reason as evidence.
func (s *Site) Page(ctx context.Context) *page.Page { return s.readHome(ctx).Page }

// Header returns the homepage's response headers, on the terms of [Site.Page].
func (s *Site) Header(ctx context.Context) fetch.Header {
	if home := s.readHome(ctx); home.Found {
		return home.Header
	}
	return fetch.Header{}
}

// Graph returns the homepage's JSON-LD entities, on the terms of [Site.Page].
func (s *Site) Graph(ctx context.Context) *jsonld.Graph {
	graph, err := remembered(ctx, s, memoKey{name: "graph"}, loadGraph)
	if err != nil {
		s.account.doubt(Evidence{Note: "the JSON-LD was not read: " + err.Error()})
		return new(jsonld.Graph)
	}
	return graph
}

// Document fetches and parses another page, within the check's budget. ref may be
// relative to the homepage. The page may be as large as a third of what the
// homepage leaves of [fetch.Limits.PageBytes]: by default from 5 MiB down to 1.
func (s *Site) Document(ctx context.Context, ref string) Document {
	home := s.home(ctx)
	q := fetch.Query{URL: home.resolve(ref), Page: true, MaxBytes: sizelimit.Page(s.Limits(), len(home.Body))}
	file := s.fetchTogether(ctx, []fetch.Query{q})[0]
	if file.Err != nil {
		return Document{File: file, Page: new(page.Page)}
	}
	if file.URL == home.URL && home.Err == nil {
		return s.Homepage(ctx)
	}
	doc, err := remembered(ctx, s, memoKey{name: file.URL}, func(ctx context.Context, _ *Site) (Document, error) {
		p, err := visit.ReadPage(ctx, file.Reply, nil)
		return newDocument(file.URL, p), err
	})
	if err != nil {
		return Document{File: newFile(file.URL, fetch.Reply{}, err), Page: new(page.Page)}
	}
	doc.Reply = file.Reply // another check may have come by other redirects
	return doc
}

func newDocument(asked string, p *visit.Page) Document {
	doc := Document{File: newFile(asked, p.Reply, p.Err), Page: p.HTML}
	if p.HTML == nil {
		doc.Page = new(page.Page)
	}
	if p.Wall != nil {
		doc.Found, doc.Inconclusive, doc.Challenge = false, true, p.Wall.Vendor
		doc.Problem = visit.Answered(doc.Status) + " with a bot challenge from " + p.Wall.Vendor + " (" + p.Wall.Marker + ")"
	} else if limit := doc.Page.Limit(); limit != "" && !doc.Inconclusive {
		doc.Inconclusive, doc.Problem = true, "read in part: "+limit
	}
	return doc
}

// Graph parses the document's JSON-LD, anew on each call. The error is that of ctx.
func (d Document) Graph(ctx context.Context) (*jsonld.Graph, error) {
	var blocks []jsonld.Block
	for script := range d.Page.Scripts() {
		if script.Type == "application/ld+json" {
			blocks = append(blocks, jsonld.Block{Text: script.Body, Line: script.Line})
		}
	}
	return jsonld.Parse(ctx, d.URL, blocks)
}

// A homepage is the first Document, and the base of every relative URL.
type homepage struct {
	Document
	read   *visit.Page
	url    *url.URL
	origin string
}

var homeKey = memoKey{name: "homepage"}

func (s *Site) home(ctx context.Context) *homepage {
	if s.Inner() {
		return s.inner.homepage
	}
	home, err := remembered(ctx, s, homeKey, loadHome)
	if err != nil {
		return s.newHomepage(&visit.Page{Err: err})
	}
	return home
}

func (s *Site) readHome(ctx context.Context) *homepage {
	home := s.home(ctx)
	switch {
	case !home.Found:
		s.account.doubt(Evidence{URL: home.URL, Note: prose.NoHomepage + home.Problem})
	case home.Inconclusive:
		s.account.doubt(home.Evidence())
	}
	return home
}

func loadHome(ctx context.Context, s *Site) (*homepage, error) {
	p, err := visit.ReadHome(ctx, s.session)
	return s.newHomepage(p), err
}

func (s *Site) newHomepage(p *visit.Page) *homepage {
	doc := newDocument(s.URL(), p)
	// Root files come from the last place that answered.
	if failure, ok := errors.AsType[*fetch.Error](p.Err); ok && len(failure.Via) > 0 {
		doc.URL = failure.Via[len(failure.Via)-1]
	}
	at, err := weburl.Parse(doc.URL)
	if err != nil {
		at = s.given
	}
	return &homepage{doc, p, at, weburl.Origin(at)}
}

// resolve makes ref absolute. One that does not parse is left for the session to refuse.
func (h *homepage) resolve(ref string) string {
	if strings.HasPrefix(ref, "/") && !strings.HasPrefix(ref, "//") && !strings.Contains(ref, "./") {
		return h.origin + ref
	}
	if address, err := weburl.BaseAt(h.url).Text(ref); err == nil {
		return address
	}
	return ref
}

func loadGraph(ctx context.Context, s *Site) (*jsonld.Graph, error) {
	home := s.readHome(ctx)
	graph, err := home.Graph(ctx)
	if err != nil {
		return nil, err
	}
	if limit := graph.Limit(); limit != "" {
		s.account.doubt(Evidence{URL: home.URL, Note: "the JSON-LD was read in part: " + limit})
		return graph, nil
	}
	for _, fault := range graph.Errors() {
		if fault.Limit {
			s.account.doubt(Evidence{URL: home.URL, Line: fault.Line, Note: "a JSON-LD block was not read: " + fault.Reason})
			break
		}
	}
	return graph, nil
}
