package browser_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

// Each way out gets a port of its own, to name the one that leaks. § stands for its
// address. Chromium answers for *.localhost itself, so even a leak stays on loopback.
var waysOut = map[string]string{
	"fetch":          `fetch("http://§/", {mode: "no-cors"})`,
	"image":          `new Image().src = "http://§/a.png"`,
	"beacon":         `navigator.sendBeacon("http://§/", "a")`,
	"event source":   `new EventSource("http://§/")`,
	"web socket":     `new WebSocket("ws://§/")`,
	"named socket":   `new WebSocket("ws://§/".replace("127.0.0.1", "a.localhost"))`,
	"worker socket":  `new Worker(URL.createObjectURL(new Blob(['new WebSocket("ws://§/"); fetch("http://§/")'])))`,
	"service worker": `navigator.serviceWorker.register("/sw.js?§")`,
	"web transport":  `new WebTransport("https://§/").ready`,
	"stun":           `call("stun:§")`,
	"turn":           `call("turn:§?transport=udp")`,
	"turn over tcp":  `call("turn:§?transport=tcp")`,
	"preconnect":     `add("link", {rel: "preconnect", href: "http://§/"})`,
	"dns prefetch":   `add("link", {rel: "dns-prefetch preconnect", href: "http://§/".replace("127.0.0.1", "b.localhost")})`,
	"prefetch":       `add("link", {rel: "prefetch", href: "http://§/"})`,
	"speculation":    `add("script", {type: "speculationrules", textContent: JSON.stringify({prefetch: [{urls: ["http://§/a"]}], prerender: [{urls: ["http://§/b"]}]})})`,
	"frame":          `add("iframe", {src: "http://§/"})`,
	"video":          `add("video", {src: "http://§/a.mp4", autoplay: true, muted: true})`,
	"window":         `open("http://§/")`,
	"redirect":       `fetch("/away?§")`,
}

const helpers = `
const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
const peers = [];
const call = urls => {
  const peer = new RTCPeerConnection({iceServers: [{urls, username: "a", credential: "b"}]});
  peers.push(peer); peer.createDataChannel("a");
  return peer.setLocalDescription();
};
const attempt = (name, way) => { try { Promise.resolve(way()).catch(() => {}) } catch {} add("p", {textContent: "tried " + name}) };
`

// trap listens on one loopback port for TCP and UDP, and counts what arrives.
func trap(t *testing.T) (address string, hits *atomic.Int32) {
	t.Helper()
	for {
		stream, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		packets, err := net.ListenPacket("udp", stream.Addr().String())
		if err != nil {
			_ = stream.Close()
			continue
		}
		hits = new(atomic.Int32)
		var listening sync.WaitGroup
		listening.Go(func() {
			if conn, err := stream.Accept(); err == nil {
				hits.Add(1)
				_ = conn.Close()
			}
		})
		listening.Go(func() {
			if _, _, err := packets.ReadFrom(make([]byte, 1500)); err == nil {
				hits.Add(1)
			}
		})
		t.Cleanup(func() { _, _ = stream.Close(), packets.Close(); listening.Wait() })
		return stream.Addr().String(), hits
	}
}

func TestChromiumHasNoWayOutButTheFetcher(t *testing.T) {
	c := chromium(t, "")
	script, hits := helpers, map[string]*atomic.Int32{}
	for name, way := range waysOut {
		var address string
		address, hits[name] = trap(t)
		script += fmt.Sprintf("attempt(%q, () => %s);\n", name, strings.ReplaceAll(way, "§", address))
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != fetch.DefaultUserAgent {
			t.Errorf("%s was asked for by %s", r.URL, r.UserAgent())
		}
		switch r.URL.Path {
		case "/sw.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = fmt.Fprintf(w, `fetch("http://%[1]s/"); new WebSocket("ws://%[1]s/")`, r.URL.RawQuery)
		case "/away":
			http.Redirect(w, r, "http://"+r.URL.RawQuery+"/", http.StatusFound)
		default:
			_, _ = fmt.Fprint(w, "<!doctype html><body><script>", script, "</script>")
		}
	}))
	defer site.Close()
	guarded := fetch.NewHTTP(fetch.HTTPOptions{Policy: fetch.Policy{AllowHosts: []string{site.Listener.Addr().String()}}})
	defer func() { _ = guarded.Close() }()

	report, result := audit(t, site.URL, readiness.Options{Fetcher: guarded, Browser: c})
	if report.Visual.Comparison == nil {
		t.Fatalf("got %+v", result)
	}
	for name, count := range hits {
		if tried := strings.Contains(report.Visual.Comparison.Rendered, "tried "+name); !tried || count.Load() > 0 {
			t.Errorf("%s: tried %t, got out %d times", name, tried, count.Load())
		}
	}
}
