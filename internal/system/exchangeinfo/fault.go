package exchangeinfo

import (
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"

	"github.com/readiness/readiness/internal/text/safetext"
)

// MaxHeaderBytes bounds the headers of a reply.
const MaxHeaderBytes = 256 << 10

// LineBytes is what holding a header line costs beside its text.
const LineBytes = 128

// The words for a Fetcher's faults. A session finds these above the recorder,
// which must store what the session will say.
const (
	HeadersTooLarge = "the headers are larger than the limit of 256 KiB"
	NoResponse      = "the Fetcher returned neither a status nor an error"
)

// Crashed words what recover returned in a Fetcher that did not return.
func Crashed(recovered any) string {
	if recovered == nil {
		return "the Fetcher ended its goroutine"
	}
	return "the Fetcher panicked: " + safetext.Excerpt(fmt.Sprint(recovered), 200)
}

// HeaderBytes returns the size that counts against MaxHeaderBytes.
func HeaderBytes(header http.Header) (size int) {
	for name, values := range header {
		for _, value := range values {
			size += LineBytes + len(name) + len(value)
		}
	}
	return size
}

// SortedFields yields each header line, sorted by name.
func SortedFields(header http.Header) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, name := range slices.Sorted(maps.Keys(header)) {
			for _, value := range header[name] {
				if !yield(name, value) {
					return
				}
			}
		}
	}
}
