package fetch

import (
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/weburl"
)

// A Reply is where a [Query] ended, whatever the status. Each caller gets its
// own, so nothing that one does to it reaches another.
type Reply struct {
	// URL is the final one, after redirects.
	URL    string
	Status int
	// Header has at most 8 KiB, beside Location, for a redirect, a 404 or a 410.
	Header Header
	// Body is the decompressed bytes, in whatever character encoding they came.
	// Only the first 16 KiB of a redirect, a 404 or a 410 are kept.
	Body string
	// Cut is nil if Body is whole. Otherwise it is an [*Error] that says what
	// ended it: a size limit, a timeout, a broken connection.
	Cut error
	// OldTLS is that of the last [Response].
	OldTLS string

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
func (h Header) All() iter.Seq2[string, string] { return exchangeinfo.SortedFields(h.fields) }

// keptHeader takes a Fetcher's headers, which may be of any size. A session holds
// those of every hop, so only a page may have them as large as the limit allows.
func keptHeader(resp *Response, page bool) (Header, error) {
	switch size := exchangeinfo.HeaderBytes(resp.Header); {
	case size > exchangeinfo.MaxHeaderBytes:
		return Header{}, &Error{Failure: ErrLimit, Detail: exchangeinfo.HeadersTooLarge}
	case size > stubHeaderBytes && isStub(resp.Status):
		return readOnly(resp.Header).shortened(), nil
	case size > fileHeaderBytes && !page:
		return Header{}, &Error{Failure: ErrLimit, Detail: "the headers are larger than the limit of 64 KiB for a file"}
	}
	return readOnly(resp.Header), nil
}

// shortened keeps the headers that say where a reply leads and how to read it, and
// then the others that fit in stubHeaderBytes.
func (h Header) shortened() Header {
	kept, room := http.Header{}, stubHeaderBytes
	needed := []string{"Location", "Content-Encoding", "Content-Type", "Cache-Control", "Vary"}
	for _, name := range slices.Concat(needed, slices.Sorted(maps.Keys(h.fields))) {
		values := h.fields[name]
		if name == "Location" && len(values) > 0 {
			target, _, _ := strings.Cut(values[0], "#")
			kept.Set(name, strings.Clone(target[:min(len(target), weburl.MaxWritten+1)])) // a longer one stays too long
		} else if size := exchangeinfo.HeaderBytes(http.Header{name: values}); size > 0 && size <= room && kept[name] == nil {
			kept[name], room = slices.Clone(values), room-size
		}
	}
	return Header{kept}
}

// readOnly takes headers that may be spelled in any case.
func readOnly(fields http.Header) Header {
	canonical := true
	for name := range fields {
		canonical = canonical && name == http.CanonicalHeaderKey(name)
	}
	if canonical {
		return Header{fields}
	}
	respelled := make(http.Header, len(fields))
	for name, value := range exchangeinfo.SortedFields(fields) {
		respelled.Add(name, value)
	}
	return Header{respelled}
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
