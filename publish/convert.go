package publish

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/markdown"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/publish/internal/relay"
)

// A conversion is a page's Markdown, ready to be sent.
type conversion struct {
	text, etag string
	tokens     int
	// declared is the address that the page gives for Markdown of its own, or "".
	declared string
	noindex  bool
}

func newConversion(text string) *conversion {
	return &conversion{text: text, etag: etagOf(text), tokens: estimateTokens(text)}
}

// convert returns the Markdown of the page at u, or nil if its reply cannot be read.
//
// The site is always asked, and the cache is keyed on all that it answered. So no reply
// is stale, and none is given to a client who would not get that very HTML.
func (h *Handler) convert(r *http.Request, u *url.URL, reply *relay.Reply) *conversion {
	address, contentType := h.origin+u.RequestURI(), reply.Header.Get("Content-Type")
	digest := sha256.New()
	_, _ = io.WriteString(digest, strings.Join(append([]string{address, contentType, reply.Header.Get("Content-Encoding")}, reply.Header["Link"]...), "\n")+"\x00")
	_, _ = digest.Write(reply.Body)
	shared := !isPersonal(r, reply.Header)
	return h.cache.get(r.Context(), cacheKey(digest.Sum(nil)), shared, func() *conversion {
		body, ok := h.unpack(r.Context(), reply)
		if !ok {
			return nil
		}
		p, err := page.Parse(r.Context(), body, contentType, address)
		if err != nil {
			return nil
		}
		content, err := markdown.Extract(r.Context(), p)
		if err != nil {
			return nil
		}
		c := newConversion(document(content.Markdown(), content.Title(), address, h.url))
		robots, _ := p.Meta("robots")
		c.declared, c.noindex = declaredTwin(p, reply.Header["Link"]), strings.Contains(strings.ToLower(robots.Content), "noindex")
		if shared {
			h.views.notice(address, c.text)
		}
		return c
	})
}

// unpack returns a reply's body without the content coding that a site may apply though
// it was asked not to, and whether the body is whole.
func (h *Handler) unpack(ctx context.Context, reply *relay.Reply) (string, bool) {
	if !reply.Whole() {
		return "", false
	}
	if reply.Header.Get("Content-Encoding") == "" {
		return string(reply.Body), true
	}
	held := fetch.Func(func(context.Context, *fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: reply.Status, Header: reply.Header.Clone(), Body: io.NopCloser(bytes.NewReader(reply.Body))}, nil
	})
	session, err := fetch.NewSession(ctx, h.url, fetch.Options{Fetcher: held, Limits: h.opts.Limits})
	if err != nil {
		return "", false
	}
	defer session.Close()
	unpacked, err := session.Do(ctx, fetch.Query{URL: h.url, Page: true, Unshared: true})
	return unpacked.Body, err == nil && unpacked.Cut == nil
}
