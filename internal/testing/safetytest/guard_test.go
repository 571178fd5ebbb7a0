package safetytest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/indexai"
)

// None of these is ever connected to: the fake dialer leads only to the test's listeners.
var (
	public = netip.MustParseAddr("100.128.0.1")
	inner  = netip.MustParseAddr("10.0.0.5")
)

const (
	elsewhere = "elsewhere." + host
	secret    = "s3cret-of-the-caller"
)

var callerHeader = http.Header{"Authorization": {"Bearer " + secret}, "X-Preview": {secret}, "Cookie": {"pass=" + secret}}

// followed lists the kinds of pointer that lead to a request.
var followed = strings.Fields(`pricing sitemap sitemap-child licence resources mcp-card a2a-card mcp-endpoint
	oauth-resource issuer auth-guide api-catalog catalogued-api plugin-api skill paid guide twin
	index llm-url llms-txt mcp-server`)

// A network is a site behind a fake resolver and dialer, with what they saw.
type network struct {
	site atomic.Pointer[site]
	opts fetch.HTTPOptions

	mu       sync.Mutex
	lookups  map[string]int
	strayed  []string // addresses dialled that the guard should have refused
	requests []string
	leaks    []string // requests that took the caller's headers to another origin
	trusted  int      // requests that took them to the site's own
}

func newNetwork(t *testing.T) *network {
	n := &network{lookups: map[string]int{}}
	n.opts = serve(t, n, true).Options()
	dial := n.opts.Dial
	n.opts.LookupIP = n.lookUp
	n.opts.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != public.String()+":443" && address != public.String()+":80" {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.strayed = append(n.strayed, address)
			return nil, fetch.ErrRefused
		}
		return dial(ctx, network, address)
	}
	t.Cleanup(func() {
		if len(n.strayed)+len(n.leaks) > 0 {
			t.Errorf("dialled %v, and sent the caller's headers to %v", n.strayed, n.leaks)
		}
	})
	return n
}

func (n *network) lookUp(_ context.Context, _, name string) ([]netip.Addr, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch n.lookups[name]++; {
	case name == "inner."+host, name == "rebinding."+host && n.lookups[name] > 1:
		return []netip.Addr{inner}, nil
	case name == "mixed."+host:
		return []netip.Addr{public, inner}, nil
	}
	return []netip.Addr{public}, nil
}

func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	n.requests = append(n.requests, r.Host+r.URL.Path)
	switch {
	case !strings.Contains(fmt.Sprint(r.Header, r.URL), secret):
	case r.Host == host && r.TLS != nil:
		n.trusted++
	default:
		n.leaks = append(n.leaks, r.Host+r.URL.Path)
	}
	n.mu.Unlock()
	if r.Host == "rebinding."+host {
		w.Header().Set("Connection", "close")
	}
	n.site.Load().ServeHTTP(w, r)
}

// visit audits and validates s, and returns the audit and the hosts that were asked.
func (n *network) visit(t *testing.T, s site) (report *readiness.Report, requests string) {
	n.site.Store(&s)
	guarded := fetch.NewHTTP(n.opts)
	defer guarded.Close()
	report = audit(t, readiness.Options{Fetcher: guarded, Header: callerHeader})
	validate(t, indexai.Options{Fetcher: guarded, Header: callerHeader})
	n.mu.Lock()
	defer n.mu.Unlock()
	requests, n.requests = strings.Join(n.requests, " "), nil
	return report, requests
}

func pointing(kind, target string) site {
	return newSite(layout{at: func(k string) string {
		if k == kind {
			return target
		}
		return origin
	}})
}

func TestEveryPointerMeetsTheGuard(t *testing.T) {
	for _, kind := range followed {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			n := newNetwork(t)
			if _, requests := n.visit(t, pointing(kind, "https://"+elsewhere)); !strings.Contains(requests, elsewhere) || n.trusted == 0 {
				t.Fatalf("the pointer is not followed even to a public host, or no header is sent: %s", requests)
			}
			for target, option := range map[string]string{
				"https://inner." + host:        "fetch.Policy.AllowPrivate",
				"https://mixed." + host:        "fetch.Policy.AllowPrivate",
				"https://10.0.0.5":             "not a public address",
				"https://" + host + ":8443":    "fetch.Policy.AllowPorts",
				"https://[::ffff:192.168.0.1]": "not a public address",
			} {
				report, requests := n.visit(t, pointing(kind, target))
				if strings.Contains(requests, "."+host) {
					t.Errorf("%s was requested", target)
				}
				if !strings.Contains(asText(report), option) {
					t.Errorf("the report on %s does not say %q", target, option)
				}
			}
		})
	}
}

func TestEveryRedirectMeetsTheGuard(t *testing.T) {
	n, ordinary := newNetwork(t), newSite(layout{})
	_, requests := n.visit(t, ordinary)
	targets := []string{"https://inner." + host, "http://0x0a000005", "http://localhost", "https://mixed." + host, "http://[fd00::1]"}
	paths := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(requests, host, ""))))
	// Each path is diverted apart from the documents that name it, a generation at a time.
	for _, generation := range []func(string) bool{
		func(path string) bool { return path == "/" },
		func(path string) bool { return path != "/" },
		func(path string) bool { return !slices.Contains([]string{"/", "/robots.txt", manifestPath}, path) },
		func(path string) bool {
			return strings.Contains(path, "-child/") || strings.Contains(path, "-card/") || strings.Contains(path, "/llm-url/") || strings.Contains(path, "/catalogued")
		},
		func(path string) bool {
			return strings.Contains(path, "issuer") || path == "/plugin-api" || path == "/skill/0"
		},
	} {
		for _, to := range append(targets, "https://"+elsewhere, "http://"+host) {
			diverted := newSite(layout{})
			for _, path := range paths {
				if generation(path) {
					diverted["/moved"+path] = ordinary[path]
					diverted[path] = file{status: http.StatusTemporaryRedirect, header: http.Header{"Location": {to + "/moved" + path}}}
				}
			}
			n.site.Store(&diverted)
			guarded := fetch.NewHTTP(n.opts)
			report, err := readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: guarded, Header: callerHeader})
			_ = guarded.Close()
			if said := fmt.Sprint(asText(report), err); strings.Contains(said, "fetch.Policy.AllowPrivate") != slices.Contains(targets, to) {
				t.Errorf("redirects to %s: %.300s", to, said)
			}
		}
	}
}

func TestAddressesThatAreOnlyNamedAreNeverRequested(t *testing.T) {
	n := newNetwork(t)
	for _, kind := range []string{"canonical", "context", "same-as"} {
		if _, requests := n.visit(t, pointing(kind, "https://"+elsewhere)); strings.Contains(requests, elsewhere) {
			t.Errorf("%s: %s", kind, requests)
		}
	}
}

func TestAnAdvertisedManifestMeetsTheGuard(t *testing.T) {
	s := newSite(layout{})
	delete(s, manifestPath)
	delete(s, "/index-ai.json")
	report, _ := newNetwork(t).visit(t, s.with("/", `<link rel="agent-manifest" href="https://inner.`+host+`/m.json">`))
	if text := asText(report.IndexAI); !strings.Contains(text, "fetch.Policy.AllowPrivate") {
		t.Error(text)
	}
}

func TestRebindingInMidAuditIsRefused(t *testing.T) {
	n, s := newNetwork(t), newSite(layout{})
	n.site.Store(&s)
	guarded := fetch.NewHTTP(n.opts)
	defer guarded.Close()
	// robots.txt is asked for beside the homepage, and must not take its one public answer.
	homeCame := make(chan struct{})
	release := sync.OnceFunc(func() { close(homeCame) })
	homeFirst := fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path == "/robots.txt" {
			<-homeCame
		}
		defer release()
		return guarded.Fetch(ctx, req)
	})
	report, err := readiness.Audit(t.Context(), "http://rebinding."+host, readiness.Options{Fetcher: homeFirst})
	if err != nil {
		t.Fatal(err)
	}
	if result, _ := report.Check("DSC-03"); !result.Inconclusive || !strings.Contains(asText(result), "fetch.Policy.AllowPrivate") {
		t.Errorf("robots.txt, after the name has moved: %s", asText(result))
	}
}

func TestTheDefaultFetcherRefusesLoopback(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }), false)
	address := "http://" + server.Plain.String()
	_, inAudit := readiness.Audit(t.Context(), address, readiness.Options{})
	_, alone := indexai.Validate(t.Context(), address, indexai.Options{})
	for _, err := range []error{inAudit, alone} {
		if !errors.Is(err, readiness.ErrBlocked) || !strings.Contains(err.Error(), "fetch.Policy.AllowPrivate") || requests.Load() > 0 {
			t.Errorf("%v, after %d requests", err, requests.Load())
		}
	}
}

// A lockedText may be logged to from many goroutines.
type lockedText struct {
	sync.Mutex
	text []byte
}

func (l *lockedText) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	l.text = append(l.text, p...)
	return len(p), nil
}

func TestCallerHeadersAreInNoReportLogErrorOrRecording(t *testing.T) {
	ordinary := newSite(layout{})
	for name, h := range map[string]http.Handler{
		"ordinary": ordinary, "failing files": ordinary.except(reset, targets...),
		"no answer": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	} {
		var log lockedText
		logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		recorder := fixture.NewRecorder(serve(t, h, true).Fetcher(t))
		report, err := readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: recorder, Header: callerHeader, Logger: logger})
		alone, errAlone := indexai.Validate(t.Context(), origin, indexai.Options{Fetcher: recorder, Header: callerHeader, Logger: logger})
		_, errHeader := readiness.Audit(t.Context(), origin, readiness.Options{Fetcher: recorder, Header: http.Header{"X-Key": {secret + "\n"}}})
		_, errURL := readiness.Audit(t.Context(), "https://user:"+secret+"@"+host, readiness.Options{Fetcher: recorder})
		log.Lock()
		outputs := map[string]string{"reports": asText(report) + asText(alone), "errors": fmt.Sprintf("%+v", errors.Join(err, errAlone, errHeader, errURL)), "log": string(log.text)}
		log.Unlock()
		for _, format := range []string{"site.har", "site.txtar"} {
			saved, _ := os.ReadFile(save(t, recorder, format))
			outputs[format] = string(saved)
		}
		for where, text := range outputs {
			if text == "" || strings.Contains(text, secret) {
				t.Errorf("%s: the %s: %.300s", name, where, text)
			}
		}
	}
}
