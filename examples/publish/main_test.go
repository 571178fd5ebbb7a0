package main

import (
	"net/http"
	"os"
	"testing"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
)

func TestTheDemoSiteReachesLevel3(t *testing.T) {
	const public = "http://localhost:8080"
	handler := forAgents(public, http.FileServerFS(os.DirFS("../site")))
	report, err := indexai.Validate(t.Context(), public, indexai.Options{Fetcher: fetch.Handler(public, handler)})
	if err != nil || report.Level != "3" || !report.Passed {
		t.Errorf("got %+v, %v", report, err)
	}
}
