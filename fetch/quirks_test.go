package fetch_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readiness/readiness/fetch"
)

func TestMalformedHeadersArePassedOver(t *testing.T) {
	const rest = "Content-Type: text/html\r\nContent-Length: 13\r\n\r\nno colon\r\n\r\n!"
	const chunked = "Content-Type: text/html\r\n\r\nd\r\nno colon\r\n\r\n!\r\n0\r\n\r\n"
	for _, head := range []string{
		"X-Served-By web1\r\n" + rest,
		"X-Served-By (edge): web1\r\n continued\r\n" + rest,
		" X-Indented: 1\r\n" + rest,
		": no name\nX-Control: a\x01b\n" + rest,
		"Content-Length: many\r\nTransfer-Encoding: chunked\r\n" + chunked,
		"Transfer-Encoding: identity\r\n" + rest,
		"Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n" + chunked,
	} {
		for _, interim := range []string{"", "HTTP/1.1 103 Early Hints\r\nbad line\r\n\r\n"} {
			n := serveRaw(t, func(conn net.Conn) { _, _ = io.WriteString(conn, interim+"HTTP/1.1 200 OK\r\n"+head) })
			f := n.guarded(t, fetch.Policy{})
			for range 2 {
				if reply, err := get(t, f, "http://example.com/"); err != nil || reply.Cut != nil || reply.Body != "no colon\r\n\r\n!" || reply.MediaType() != "text/html" {
					t.Errorf("%q: %+v, %v", head, reply, err)
				}
			}
			if len(n.dials()) != 3 {
				t.Errorf("%q: %d requests, where only the first needed repeating", head, len(n.dials()))
			}
			_, err := get(t, f, home)
			wantFailure(t, err, fetch.ErrRefused, "does not speak TLS")
		}
	}
}

func TestMalformedHeadersStayBounded(t *testing.T) {
	n := serveRaw(t, func(conn net.Conn) {
		for _, err := io.WriteString(conn, "HTTP/1.1 200 OK\r\n"); err == nil; {
			_, err = io.WriteString(conn, strings.Repeat("bad line\r\n", 100))
		}
	})
	_, err := get(t, n.guarded(t, fetch.Policy{}), "http://example.com/")
	wantFailure(t, err, fetch.ErrLimit, "256 KiB")
}

func TestRSAKeyExchange(t *testing.T) {
	for _, head := range []string{"", "bad line\r\n"} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\n%s\r\npage", head)
		}))
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
		server.StartTLS()
		t.Cleanup(server.Close)
		n := &network{listener: server.Listener, roots: x509.NewCertPool()}
		_, err := get(t, n.guarded(t, fetch.Policy{}), home)
		wantFailure(t, err, fetch.ErrCertificate, "unknown authority")
		n.roots.AddCert(server.Certificate())
		if reply, err := get(t, n.guarded(t, fetch.Policy{}), home); reply.Body != "page" || reply.OldTLS != "RSA key exchange" {
			t.Errorf("%+v, %v", reply, err)
		}
	}
	if reply, err := get(t, serve(t, http1, func(http.ResponseWriter, *http.Request) {}).guarded(t, fetch.Policy{}), home); err != nil || reply.OldTLS != "" {
		t.Errorf("current TLS: %+v, %v", reply, err)
	}
}

// A Go server cannot renegotiate. That of openssl does when "r" is typed at it.
func TestRenegotiation(t *testing.T) {
	if _, err := exec.LookPath("openssl"); err != nil {
		t.Skip("openssl is not installed")
	}
	donor := httptest.NewTLSServer(nil) // of a certificate and a free port
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	name := filepath.Join(t.TempDir(), "server.pem")
	if err == nil {
		err = os.WriteFile(name, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	server := exec.Command("openssl", "s_server", "-state", "-tls1_2", "-cert", name, "-accept", donor.Listener.Addr().String())
	typed, _ := server.StdinPipe()
	printed, _ := server.StdoutPipe()
	server.Stderr = server.Stdout
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	lines := bufio.NewScanner(printed)
	after := func(words, answer string) {
		for lines.Scan() {
			if strings.Contains(lines.Text(), words) {
				break
			}
		}
		_, _ = io.WriteString(typed, answer)
	}
	after("ACCEPT", "")
	go func() {
		after("GET /", "r\n")
		after("write finished", "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\npage")
	}()
	n := &network{listener: donor.Listener, roots: x509.NewCertPool()}
	n.roots.AddCert(donor.Certificate())
	if reply, err := get(t, n.guarded(t, fetch.Policy{}), home); reply.Body != "page" || reply.OldTLS != "renegotiation" {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestBrotliAndZstdAreBounded(t *testing.T) {
	bomb := strings.Repeat("a", 4<<20)
	for coding, sent := range map[string]string{"br": brotlied(bomb), "zstd": zstded(bomb)} {
		reply, _ := get(t, serving(sent, "Content-Encoding", coding), home)
		if wantFailure(t, reply.Cut, fetch.ErrLimit, "2 MiB"); reply.Body != bomb[:2<<20] {
			t.Errorf("%s: %d bytes", coding, len(reply.Body))
		}
	}
	sent := brotlied("text") // which claims a window of 16 MiB
	synctest.Test(t, func(t *testing.T) {
		s := open(t, home, fetch.Options{Fetcher: fetch.Func(func(context.Context, *fetch.Request) (*fetch.Response, error) {
			return respond(http.StatusOK, after(sent, func() error { time.Sleep(time.Second); return io.EOF }), "Content-Encoding", "br")
		})})
		began := time.Now()
		var all sync.WaitGroup
		for i := range 12 {
			all.Go(func() { _, _ = s.Do(t.Context(), fetch.Query{URL: fmt.Sprint(home, i)}) })
		}
		if all.Wait(); time.Since(began) != 6*time.Second {
			t.Errorf("12 bodies of a second each took %v, and should be decoded two at a time", time.Since(began))
		}
	})
}

func TestSilentHostsCostOnlyTheirShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inFlight, most atomic.Int32
		shared := fetch.Limit(fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
			most.Store(max(most.Load(), inFlight.Add(1)))
			defer inFlight.Add(-1)
			if req.URL.Host != "example.com" {
				<-ctx.Done()
			}
			time.Sleep(50 * time.Millisecond)
			return respond(http.StatusOK, http.NoBody)
		}), 64, 8)
		visit := func(site string) *sync.WaitGroup {
			s, all := open(t, site, fetch.Options{Fetcher: shared}), new(sync.WaitGroup)
			for i := range 32 {
				all.Go(func() { _, _ = s.Do(t.Context(), fetch.Query{URL: fmt.Sprint(site, i)}) })
			}
			return all
		}
		for i := range 16 {
			defer visit(fmt.Sprintf("https://silent%d.example/", i)).Wait()
			synctest.Wait()
		}
		began := time.Now()
		if visit(home).Wait(); time.Since(began) > 1600*time.Millisecond || most.Load() > 64 {
			t.Errorf("beside 16 silent sites, one took %v, with %d in flight", time.Since(began), most.Load())
		}
	})
}
