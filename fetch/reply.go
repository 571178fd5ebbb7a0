package fetch

import (
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/hint"
)

// A Reply is where a [Query] ended, whatever the status. Each caller gets its
// own, so nothing that one does to it reaches another.
type Reply struct {
	// URL is the final one, after redirects.
	URL    string
	Status int
	Header Header
	// Body is the decompressed bytes, in whatever character encoding they came.
	// Only the first 16 KiB of a redirect, a 404 or a 410 are kept.
	Body string
	// Cut is nil if Body is whole. Otherwise it is an [*Error] that says what
	// ended it: a size limit, a timeout, a broken connection.
	Cut error

	via []string
}

// Via lists the URLs that answered with a redirect on the way to URL.
func (r Reply) Via() []string { return slices.Clone(r.via) }

// MediaType returns the Content-Type in lower case, without parameters.
func (r Reply) MediaType() string {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// A Header is a read-only view of a reply's headers. Names match in any case.
// The zero value is empty.
type Header struct{ fields http.Header }

// Get returns the first value of the named header, or "".
func (h Header) Get(name string) string { return h.fields.Get(name) }

// Values returns every line of the named header.
func (h Header) Values(name string) []string { return slices.Clone(h.fields.Values(name)) }

// All yields each header line, sorted by name.
func (h Header) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, name := range slices.Sorted(maps.Keys(h.fields)) {
			for _, value := range h.fields[name] {
				if !yield(name, value) {
					return
				}
			}
		}
	}
}

// readOnly takes a Fetcher's headers, which may be spelled in any case and be of
// any size. It reports false if they are over the limit.
func readOnly(fields http.Header) (Header, bool) {
	if hint.HeaderBytes(fields) > hint.MaxHeaderBytes {
		return Header{}, false
	}
	canonical := true
	for name := range fields {
		canonical = canonical && name == http.CanonicalHeaderKey(name)
	}
	if canonical {
		return Header{fields}, true
	}
	respelled := make(http.Header, len(fields))
	for name, value := range (Header{fields}).All() {
		respelled.Add(name, value)
	}
	return Header{respelled}, true
}

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

func isStub(status int) bool {
	return isRedirect(status) || status == http.StatusNotFound || status == http.StatusGone
}
