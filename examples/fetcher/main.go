// Fetcher audits pages that a crawler has already stored, through a Fetcher of its own.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

// A store holds bodies by URL.
type store map[string]string

// Fetch makes one exchange. Redirects, limits and sharing are added above it.
func (s store) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	body, stored := s[req.URL.String()]
	if !stored {
		// An error, unlike a 404, makes the checks that need this URL inconclusive.
		return nil, fmt.Errorf("%s was not crawled", req.URL.Path)
	}
	return &fetch.Response{Status: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func main() {
	crawled := store{
		"https://shop.example/":           "<title>A shop for oak stools</title><p>From €49",
		"https://shop.example/robots.txt": "User-agent: PerplexityBot\nDisallow: /",
	}
	report, err := readiness.Audit(context.Background(), "shop.example", readiness.Options{
		Fetcher: crawled,
		Only:    []string{"DSC-04", "FCT-02", "AGI-03"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Checks {
		fmt.Printf("%s %s, inconclusive: %v\n", result.ID, result.Status, result.Inconclusive)
	}
}
