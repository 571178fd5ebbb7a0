package publish

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/publish/internal/accept"
	"github.com/readiness/readiness/publish/internal/relay"
	"github.com/readiness/readiness/publish/internal/twin"
)

// defaultPageBytes is the default of fetch.Limits.PageBytes.
const defaultPageBytes = 15 << 20

func (h *Handler) pageBytes() int { return int(cmp.Or(h.opts.Limits.PageBytes, defaultPageBytes)) }

func isPage(status int, header http.Header) bool { return status == http.StatusOK && isHTML(header) }

// negotiate answers a request for a page that prefers Markdown.
func (h *Handler) negotiate(w http.ResponseWriter, r *http.Request) {
	request := subrequest(r, r.URL)
	if !accept.AllowsHTML(request.Header["Accept"]) {
		request.Header.Set("Accept", strings.Join(request.Header["Accept"], ", ")+", text/html;q=0.9")
	}
	holdsPages := relay.JudgeFunc(func(status int, header http.Header) bool {
		if strings.HasPrefix(header.Get("Content-Type"), markdownType) || isPage(status, header) {
			addVary(header)
		}
		return isPage(status, header)
	})
	if r.Method == http.MethodHead { // only a page is worth a GET
		head := request.Clone(r.Context())
		if head.Method = http.MethodHead; relay.Hold(h.next, w, head, h.pageBytes(), holdsPages) == nil {
			return
		}
	}
	reply := relay.Hold(h.next, w, request, h.pageBytes(), holdsPages)
	if reply == nil {
		return
	}
	converted := h.convert(r, r.URL, reply)
	if converted == nil {
		reply.Send(w)
		return
	}
	// A cache that keys on the URL alone would give this to browsers.
	makePrivate(reply.Header)
	h.send(w, r, r.URL, reply.Header, h.preferOwn(r, r.URL, converted))
}

// serveTwin answers a request for a .md URL: with the site's own file, else with the
// Markdown of the page, else as the site would have.
func (h *Handler) serveTwin(w http.ResponseWriter, r *http.Request) {
	original := relay.Hold(h.next, w, r, h.pageBytes(), relay.JudgeFunc(func(status int, header http.Header) bool {
		isFile := status/100 == 2 && !isHTML(header)
		if isFile {
			h.labelOwn(r, header)
		}
		return !isFile && status != http.StatusNotModified && status != http.StatusUnauthorized
	}))
	if original == nil {
		return
	}
	for _, u := range h.pagesAt(r.URL) {
		request := subrequest(r, u)
		request.Header.Set("Accept", "text/html")
		reply := h.peek(request, func(status int, header http.Header) bool { return status/100 != 2 || isHTML(header) })
		switch {
		case reply == nil || visit.IsGone(reply.Status):
		case reply.Status == http.StatusOK:
			if converted := h.convert(r, u, reply); converted != nil {
				h.send(w, r, u, reply.Header, h.preferDeclared(r, converted))
				return
			}
		case visit.IsGone(original.Status) && !h.leadsToSamePage(u, reply):
			original = reply // a login or a move holds for the Markdown too
			h.followMove(u, reply)
		}
	}
	original.Send(w)
}

// pagesAt returns the pages whose Markdown could be at u, first any that the view has there.
func (h *Handler) pagesAt(u *url.URL) []*url.URL {
	pages := slices.DeleteFunc(twin.Pages(u), h.couldAct)
	if v := h.views.current.Load(); v != nil {
		if i := slices.IndexFunc(pages, func(u *url.URL) bool { return v.page(h.origin+u.RequestURI()) != nil }); i > 0 {
			pages[0], pages[i] = pages[i], pages[0]
		}
	}
	return pages
}

// couldAct judges a request's address as the view's crawl does, which knows the public host
// and always reads the front page. Otherwise the index would name Markdown that is not served.
func (h *Handler) couldAct(u *url.URL) bool {
	isFront := u.Path == h.folder && u.RawQuery == ""
	return !isFront && visit.CouldAct(&url.URL{Host: h.host, Path: u.Path, RawQuery: u.RawQuery})
}

// leadsToSamePage reports whether a reply only redirects to another spelling of u.
func (h *Handler) leadsToSamePage(u *url.URL, reply *relay.Reply) bool {
	to, err := weburl.NewBase(h.origin + u.RequestURI()).Target(reply.Header.Get("Location"))
	return reply.Status/100 == 3 && err == nil && visit.Stem(to.String()) == visit.Stem(u.EscapedPath())
}

// followMove points a permanent redirect within the site at the Markdown of the new page.
func (h *Handler) followMove(u *url.URL, reply *relay.Reply) {
	to, err := weburl.NewBase(h.origin + u.RequestURI()).Target(reply.Header.Get("Location"))
	isPermanent := reply.Status == http.StatusMovedPermanently || reply.Status == http.StatusPermanentRedirect
	if err != nil || !isPermanent || !strings.HasPrefix(to.String(), h.url) {
		return
	}
	if name, _ := markdownPath(to, h.folder); twin.IsFileName(name) {
		reply.Header.Set("Location", twin.Escape(h.folder+name))
		reply.Header.Del("Content-Length")
		reply.Body = nil
	}
}

// labelOwn gives the site's own Markdown file a type that agents can rely on.
func (h *Handler) labelOwn(r *http.Request, header http.Header) {
	switch header.Get("Content-Type") {
	case "", markdownType, "text/plain", "text/plain; charset=utf-8", "text/x-markdown", "application/octet-stream":
		header.Set("Content-Type", contentType(r.URL.Path))
	}
	header.Add("Link", h.siteLinks())
}

// subrequest returns a GET of u with the client's own headers, for a whole, unpacked reply.
func subrequest(r *http.Request, u *url.URL) *http.Request {
	request := r.Clone(r.Context())
	request.Method, request.Body, request.ContentLength, request.RequestURI = http.MethodGet, http.NoBody, 0, u.RequestURI()
	request.URL.Path, request.URL.RawPath, request.URL.RawQuery = u.Path, u.RawPath, u.RawQuery
	for _, name := range [...]string{"If-None-Match", "If-Modified-Since", "If-Match", "If-Unmodified-Since", "If-Range", "Range"} {
		delete(request.Header, name)
	}
	request.Header.Set("Accept-Encoding", "identity")
	return request
}

// peek returns the site's reply to a request of ours, or nil if it is unwanted or too large.
func (h *Handler) peek(request *http.Request, wanted relay.JudgeFunc) *relay.Reply {
	return relay.Peek(h.next, request, h.pageBytes(), wanted)
}

// preferOwn returns the Markdown file that the site has for the page at u, or else c.
func (h *Handler) preferOwn(r *http.Request, u *url.URL, c *conversion) *conversion {
	if own := h.preferDeclared(r, c); own != c {
		return own
	}
	name, _ := markdownPath(u, h.folder)
	return cmp.Or(h.ownFile(r, name), c)
}

// preferDeclared returns the Markdown file that the page names, or else c.
func (h *Handler) preferDeclared(r *http.Request, c *conversion) *conversion {
	name, inside := strings.CutPrefix(weburl.Path(c.declared), h.folder)
	if !inside || !strings.HasPrefix(c.declared, h.url) || h.folder+name == r.URL.Path {
		return c
	}
	return cmp.Or(h.ownFile(r, name), c)
}

func (h *Handler) ownFile(r *http.Request, name string) *conversion {
	if !twin.Is(name) || !twin.IsFileName(name) {
		return nil
	}
	request := subrequest(r, &url.URL{Path: h.folder + name})
	request.Header.Set("Accept", markdownType+", */*;q=0.5")
	reply := h.peek(request, func(status int, header http.Header) bool {
		return status == http.StatusOK && !isHTML(header) && !strings.Contains(header.Get("Content-Type"), "json")
	})
	if reply == nil {
		return nil
	}
	body, ok := h.unpack(r.Context(), reply)
	if !ok || sniff.IsHTML(body) || strings.TrimSpace(body) == "" {
		return nil
	}
	return newConversion(body)
}

// send answers with Markdown, under the headers of the page at u.
func (h *Handler) send(w http.ResponseWriter, r *http.Request, u *url.URL, header http.Header, c *conversion) {
	if isPersonal(r, header) {
		makePrivate(header)
	}
	for name, values := range w.Header() { // from the handlers around ours
		if header[name] == nil {
			header[name] = values
		}
	}
	dropRepresentation(header)
	addVary(header)
	if c.noindex {
		header.Add("X-Robots-Tag", "noindex")
	}
	header.Set("Link", "<"+h.origin+linkEscaper.Replace(u.RequestURI())+`>; rel="canonical", `+h.siteLinks())
	header.Set("X-Markdown-Tokens", strconv.Itoa(c.tokens))
	relay.ReplaceHeader(w, header)
	serveText(w, r, markdownType+"; charset=utf-8", c.etag, c.text)
}

var linkEscaper = strings.NewReplacer("<", "%3C", ">", "%3E", `"`, "%22")

// serveText answers GET and HEAD, conditional or not.
func serveText(w http.ResponseWriter, r *http.Request, contentType, etag, text string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Etag", etag)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
}

func etagOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return `"` + base64.RawURLEncoding.EncodeToString(sum[:15]) + `"`
}

// estimateTokens counts four characters of ASCII as a token, and any other as one.
func estimateTokens(text string) int {
	quarters := 0
	for _, r := range text {
		if quarters++; r >= utf8.RuneSelf {
			quarters += 3
		}
	}
	return (quarters + 3) / 4
}
