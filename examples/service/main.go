// Service audits URLs that strangers send it: GET /audit?url=example.com.
package main

import (
	"errors"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/render"
)

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	flag.Parse()

	// The guarded fetcher refuses private addresses, wherever a site points it.
	guarded := fetch.NewHTTP(fetch.HTTPOptions{})
	server := &http.Server{Addr: *address, Handler: newService(guarded, 4), ReadHeaderTimeout: 5 * time.Second}
	log.Fatal(server.ListenAndServe())
}

type service struct {
	opts  readiness.Options
	slots chan struct{} // bounds the audits, and so the memory, in use at once
}

func newService(guarded fetch.Fetcher, atOnce int) http.Handler {
	opts := readiness.Options{
		// All audits together keep 64 requests in flight, and 8 to one host.
		Fetcher: fetch.Limit(guarded, 64, 8),
		Limits:  fetch.Limits{Total: 20 * time.Second},
	}
	mux := http.NewServeMux()
	mux.Handle("GET /audit", &service{opts, make(chan struct{}, atOnce)})
	return mux
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	default:
		http.Error(w, "busy; try again shortly", http.StatusServiceUnavailable)
		return
	}
	report, err := readiness.Audit(r.Context(), r.FormValue("url"), s.opts)
	switch {
	case errors.Is(err, readiness.ErrURL):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, readiness.ErrBlocked), errors.Is(err, readiness.ErrUnreachable):
		// One answer for both, so that callers cannot probe for inner host names.
		http.Error(w, "that site cannot be reached", http.StatusBadGateway)
	case err != nil:
		http.Error(w, "the audit did not finish", http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		if err := render.Report(w, report, render.JSON, render.Options{}); err != nil {
			log.Print(err)
		}
	}
}
