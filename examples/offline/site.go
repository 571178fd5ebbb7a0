// Package offline stands for a web application whose tests audit it.
package offline

import (
	"io/fs"
	"net/http"
)

// NewHandler returns the application: some pages, behind a header of its own.
func NewHandler(pages fs.FS) http.Handler {
	files := http.FileServerFS(pages)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Robots-Tag", "max-image-preview:large")
		files.ServeHTTP(w, r)
	})
}
