package publish

import (
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/secret"
)

func isHTML(header http.Header) bool {
	values := header["Content-Type"]
	if len(values) == 0 {
		return false
	}
	mediaType, _, _ := strings.Cut(values[0], ";")
	mediaType = strings.TrimSpace(mediaType)
	return strings.EqualFold(mediaType, "text/html") || strings.EqualFold(mediaType, "application/xhtml+xml")
}

// members yields the items of a header that is a list.
func members(lines []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range lines {
			for member := range strings.SplitSeq(line, ",") {
				if member = strings.TrimSpace(member); member != "" && !yield(member) {
					return
				}
			}
		}
	}
}

// addVary adds Accept to the values already there, in one line, since some caches read only one.
func addVary(header http.Header) {
	lines := header["Vary"]
	for name := range members(lines) {
		if name == "*" || strings.EqualFold(name, "Accept") {
			return
		}
	}
	if len(lines) == 0 {
		header["Vary"] = []string{"Accept"}
	} else {
		header["Vary"] = []string{strings.Join(lines, ", ") + ", Accept"}
	}
}

// isPrivate reports whether Cache-Control keeps a reply from shared caches.
func isPrivate(cacheControl []string) bool {
	for directive := range members(cacheControl) {
		if strings.EqualFold(directive, "private") || strings.EqualFold(directive, "no-store") {
			return true
		}
	}
	return false
}

// isPersonal reports whether a reply may be meant for one client alone.
func isPersonal(r *http.Request, reply http.Header) bool {
	for name := range r.Header {
		if name == "Cookie" || name == "Authorization" || secret.IsCredentialName(name) {
			return true
		}
	}
	return reply["Set-Cookie"] != nil || isPrivate(reply["Cache-Control"]) || r.TLS != nil && len(r.TLS.PeerCertificates) > 0
}

// makePrivate keeps a reply out of shared caches, those with headers of their own too.
func makePrivate(header http.Header) {
	directives := slices.DeleteFunc(slices.Collect(members(header["Cache-Control"])), func(directive string) bool {
		name, _, _ := strings.Cut(strings.ToLower(directive), "=")
		return name == "public" || name == "private" || name == "s-maxage"
	})
	header.Set("Cache-Control", strings.Join(append([]string{"private"}, directives...), ", "))
	for name := range header {
		if strings.HasSuffix(name, "Cdn-Cache-Control") || name == "Surrogate-Control" || name == "Edge-Control" || name == "X-Accel-Expires" {
			delete(header, name)
		}
	}
}

// dropRepresentation drops the headers that hold only for the bytes that they came with.
func dropRepresentation(header http.Header) {
	for _, name := range [...]string{
		"Content-Length", "Content-Encoding", "Content-Disposition", "Content-Location", "Content-Digest", "Repr-Digest", "Digest", "Content-Md5",
		"Etag", "ETag", "Last-Modified", "Accept-Ranges", "Trailer", "Transfer-Encoding", "Link",
	} {
		delete(header, name)
	}
}
