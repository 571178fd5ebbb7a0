package fetch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/weburl"
)

// maxSloppyHosts bounds what a long-lived Fetcher remembers.
const maxSloppyHosts = 1024

// A lenientTransport reads the HTTP/1 headers that browsers read and net/http
// refuses. A host that has sent such headers is asked again, and from then on, over
// connections that mend them. Each of those carries one reply, so that no doubt
// about where a reply ends can reach the next.
type lenientTransport struct {
	strict  http.RoundTripper
	mending func() http.RoundTripper

	mu     sync.Mutex
	sloppy map[string]bool // by origin
}

func newLenientTransport(strict *http.Transport, wrap func(http.RoundTripper) http.RoundTripper) *lenientTransport {
	if wrap == nil {
		wrap = func(transport http.RoundTripper) http.RoundTripper { return transport }
	}
	mending := sync.OnceValue(func() http.RoundTripper { return wrap(mendingTransport(strict)) })
	return &lenientTransport{strict: wrap(strict), mending: mending, sloppy: map[string]bool{}}
}

func mendingTransport(strict *http.Transport) *http.Transport {
	mending := strict.Clone()
	dial, config := mending.DialContext, mending.TLSClientConfig
	mending.DisableKeepAlives, config.NextProtos = true, nil
	mending.Protocols = new(http.Protocols)
	mending.Protocols.SetHTTP1(true)
	mending.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return newMendingConn(conn), nil
	}
	mending.DialTLSContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		host, _, _ := net.SplitHostPort(address) // which has just been dialled
		own := config.Clone()
		own.ServerName = cmp.Or(own.ServerName, host)
		secure := tls.Client(conn, own)
		if err := secure.HandshakeContext(ctx); err != nil {
			_ = conn.Close()
			if failure := handshakeFailure(err); failure != nil {
				return nil, failure
			}
			return nil, err
		}
		return newMendingConn(secure), nil
	}
	return mending
}

func (t *lenientTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	t.mu.Lock()
	sloppy := len(t.sloppy) > 0 && t.sloppy[weburl.Origin(req.URL)]
	t.mu.Unlock()
	if sloppy {
		return t.mending().RoundTrip(req)
	}
	resp, err := t.strict.RoundTrip(req)
	if err == nil || !isMendable(err) {
		return resp, err
	}
	t.mu.Lock()
	if len(t.sloppy) == maxSloppyHosts {
		clear(t.sloppy)
	}
	t.sloppy[weburl.Origin(req.URL)] = true
	t.mu.Unlock()
	if req.ContentLength != 0 || !isSafe(req.Method) {
		return nil, err // it may have been carried out
	}
	return t.mending().RoundTrip(req)
}

// isMendable goes by net/http's words, since it has no types for these errors.
func isMendable(err error) bool {
	return slices.ContainsFunc([]string{"malformed MIME header", "transfer encoding", "bad Content-Length", "empty Content-Length"},
		func(words string) bool { return strings.Contains(err.Error(), words) })
}

// A mendingConn passes over the bad lines in the head of the one reply that it carries.
type mendingConn struct {
	net.Conn
	in       *bufio.Reader
	pending  string // the rest of a line that is kept
	headSize int
	status   string // of the head being read, or "" before its first line
	dropped  bool   // the last line, and so its continuations
	chunked  bool
	inBody   bool
}

func newMendingConn(conn net.Conn) *mendingConn {
	return &mendingConn{Conn: conn, in: bufio.NewReader(conn)}
}

func (c *mendingConn) Read(p []byte) (int, error) {
	for c.pending == "" {
		if c.inBody {
			return c.in.Read(p)
		}
		line, err := c.readLine()
		if err != nil {
			return 0, err
		}
		c.pending = c.mend(line)
	}
	n := copy(p, c.pending)
	c.pending = c.pending[n:]
	return n, nil
}

// readLine counts the lines that are dropped too, which net/http never sees.
func (c *mendingConn) readLine() (string, error) {
	var line []byte
	for {
		part, err := c.in.ReadSlice('\n')
		if c.headSize += len(part); c.headSize > exchangeinfo.MaxHeaderBytes {
			return "", &Error{Failure: ErrLimit, Detail: exchangeinfo.HeadersTooLarge}
		}
		if line = append(line, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return string(line), err
		}
	}
}

// mend returns what stands for a line of the head, which may be nothing.
func (c *mendingConn) mend(line string) string {
	text := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	switch {
	case c.status == "":
		_, status, _ := strings.Cut(text, " ")
		c.status, c.dropped = cmp.Or(strings.TrimSpace(status), "?"), true
		return line
	case text == "":
		interim := c.status[0] == '1' && !strings.HasPrefix(c.status, "101")
		c.status, c.chunked, c.inBody = "", false, !interim
		return line
	case text[0] == ' ' || text[0] == '\t':
		c.dropped = c.dropped || !httpguts.ValidHeaderFieldValue(text)
	default:
		name, value, found := strings.Cut(text, ":")
		name = strings.TrimRight(name, " \t")
		c.dropped = !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value)
		switch line = name + ":" + value + "\r\n"; strings.ToLower(name) {
		case "content-length":
			_, err := strconv.ParseUint(strings.TrimSpace(value), 10, 63)
			c.dropped = err != nil
		case "transfer-encoding":
			c.dropped = c.chunked || !httpguts.HeaderValuesContainsToken([]string{value}, "chunked")
			c.chunked, line = c.chunked || !c.dropped, "Transfer-Encoding: chunked\r\n"
		}
	}
	if c.dropped {
		return ""
	}
	return line
}
