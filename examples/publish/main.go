// Publish serves a folder of HTML with its view for agents: Markdown for every page,
// llms.txt, and index-ai up to level 3.
//
//	go run ./examples/publish examples/site
//	curl -H 'Accept: text/markdown' localhost:8080/pricing.html
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/publish"
	"github.com/readiness/readiness/publish/sitemcp"
)

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve on")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("give the folder to serve")
	}
	site := http.FileServerFS(os.DirFS(flag.Arg(0))) // any handler will do
	server := &http.Server{Addr: *address, Handler: forAgents("http://"+*address, site), ReadHeaderTimeout: 5 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func forAgents(publicURL string, site http.Handler) http.Handler {
	wrap := publish.Middleware(publicURL, publish.Options{
		Usage: indexai.UsagePreferences{Training: indexai.Denied},
		MCP:   sitemcp.Endpoint(), // leave it out for level 2b, without the MCP SDK
	})
	return wrap(site)
}
