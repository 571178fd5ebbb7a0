package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/netip"
	"testing/fstest"

	"github.com/readiness/readiness/fetch"
)

func ExampleSession() {
	site := fetch.FS("https://shop.example", fstest.MapFS{
		"docs/index.html": {Data: []byte("<h1>Documentation</h1>")},
	})
	ctx := context.Background()
	session, err := fetch.NewSession(ctx, "shop.example", fetch.Options{Fetcher: site})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	reply, err := session.Do(ctx, fetch.Query{URL: "https://shop.example/docs", MaxBytes: 8})
	fmt.Println(reply.Status, reply.MediaType(), reply.Body, err)
	fmt.Println(reply.Cut)
	// Output:
	// 200 text/html <h1>Docu <nil>
	// https://shop.example/docs/: the body is larger than the limit of 8 bytes
}

// A name that resolves to an inner address is refused before any connection.
func ExampleNewHTTP() {
	guarded := fetch.NewHTTP(fetch.HTTPOptions{
		Policy: fetch.Policy{Allow: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}},
		// These two stand in for the network.
		LookupIP: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("10.2.0.1")}, nil
		},
		Dial: func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed },
	})
	defer guarded.Close()

	// At most 64 requests at once, and 8 to a host, over all who share it.
	shared := fetch.Limit(guarded, 64, 8)

	session, err := fetch.NewSession(context.Background(), "intranet.example", fetch.Options{Fetcher: shared})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer session.Close()
	_, err = session.Root(context.Background())
	fmt.Println(errors.Is(err, fetch.ErrBlocked))
	// Output: true
}

func ExamplePreview() {
	app := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "served by ", r.Host) })
	local := fetch.Handler("http://localhost:3000", app)
	preview := fetch.Preview(local, "https://shop.example", "http://localhost:3000")

	session, err := fetch.NewSession(context.Background(), "https://shop.example", fetch.Options{Fetcher: preview})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	reply, err := session.Root(context.Background())
	fmt.Println(reply.URL, reply.Body, err)
	// Output: https://shop.example/ served by localhost:3000 <nil>
}

func ExampleParseURL() {
	fmt.Println(fetch.ParseURL(" Bücher.example/shop#top "))
	// Output: https://xn--bcher-kva.example/shop true <nil>
}
