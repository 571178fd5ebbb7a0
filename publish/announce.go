package publish

import (
	"hash/maphash"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"

	"github.com/readiness/readiness/publish/internal/twin"
)

// An announcer adds to a page's headers that it has a Markdown form.
type announcer struct {
	*Handler
	request *http.Request
}

func (a announcer) Holds(status int, header http.Header) bool {
	switch {
	case status == http.StatusOK && isHTML(header):
		addVary(header)
		header["Link"] = append(header["Link"], a.pageLinks(a.request.URL))
	case status == http.StatusNotModified:
		// It has no type, and must vary as the reply that it stands for.
		if extension := path.Ext(a.request.URL.Path); extension == "" || strings.HasPrefix(extension, ".htm") {
			addVary(header)
		}
	}
	return false
}

// recentLinks keeps the Link headers of the pages last served, since writing one is most
// of what the middleware adds to a browser's request.
type recentLinks struct {
	seed  maphash.Seed
	slots [512]atomic.Pointer[pageLinks]
}

type pageLinks struct{ path, site, header string }

// pageLinks returns the Link header of the page at u.
func (h *Handler) pageLinks(u *url.URL) string {
	const longestKept = 512
	site := h.siteLinks()
	keep := u.RawQuery == "" && u.Host == "" && len(u.Path) <= longestKept
	slot := &h.recent.slots[maphash.String(h.recent.seed, u.Path)%uint64(len(h.recent.slots))]
	if last := slot.Load(); keep && last != nil && last.path == u.Path && last.site == site {
		return last.header
	}
	header := site
	if name, _ := markdownPath(u, h.folder); twin.IsFileName(name) && !h.couldAct(u) {
		header = "<" + twin.Escape(h.folder+name) + `>; rel="alternate"; type="text/markdown", ` + site
	}
	if keep {
		slot.Store(&pageLinks{strings.Clone(u.Path), site, header})
	}
	return header
}

// siteLinks returns the links to llms.txt and, unless there is known to be none, the manifest.
func (h *Handler) siteLinks() string {
	if v := h.views.current.Load(); v != nil && v.hasManifest() || v == nil && h.opts.Usage.Training != "" {
		return h.allLinks
	}
	return h.links
}
