package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	// fallbackDelay is how long one address has before the next is tried beside it.
	fallbackDelay = 250 * time.Millisecond
	maxAddresses  = 4
	maxIdleConns  = 256
	// connectTimeout bounds a dial and a handshake, which net/http lets outlive
	// the request that began them.
	connectTimeout = 30 * time.Second
)

// A dialer connects only to addresses that its policy has judged, and knows
// its open connections so that it can end them.
type dialer struct {
	policy  Policy
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect func(ctx context.Context, network, address string) (net.Conn, error)

	mu   sync.Mutex
	life context.Context // of the dials since the last closeAll
	end  context.CancelFunc
	open map[string]map[*trackedConn]struct{} // by "host:port"
}

func (d *dialer) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	life := d.lifetime()
	defer context.AfterFunc(life, cancel)()
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addrs, err := d.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	// One bad answer refuses them all: no honest host mixes the two kinds.
	for _, addr := range addrs {
		if err := d.policy.checkAddress(hostPort, addr); err != nil {
			return nil, err
		}
	}
	conn, err := d.race(ctx, network, alternateFamilies(addrs), port)
	if err != nil {
		return nil, err
	}
	if conn = d.track(hostPort, conn); life.Err() != nil {
		_ = conn.Close()
		return nil, net.ErrClosed
	}
	return conn, nil
}

// contained turns a panic in a caller's LookupIP or Dial into an error. net/http
// calls them on goroutines of its own, where it would end the program.
func contained[T any](f func(context.Context, string, string) (T, error)) func(context.Context, string, string) (T, error) {
	if f == nil {
		return nil
	}
	return func(ctx context.Context, network, address string) (T, error) {
		outcome := task.NewFuture[T]()
		go task.Protect(func() (T, error) { return f(ctx, network, address) }, outcome.Set)
		return outcome.Wait(context.Background()) // a connection that comes late must still be closed
	}
}

func (d *dialer) lifetime() context.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.life == nil || d.life.Err() != nil {
		d.life, d.end = context.WithCancel(context.Background())
	}
	return d.life
}

func (d *dialer) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, ok := literalAddress(host); ok {
		return []netip.Addr{addr}, nil
	}
	// RFC 6761 keeps these names for loopback, whatever a resolver would say.
	if weburl.IsLoopback(host) {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	addrs, err := d.lookup(ctx, "ip", host)
	if err == nil && len(addrs) == 0 {
		err = &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return addrs, err
}

// alternateFamilies returns the addresses to try, with the first of the other
// family second, so that a broken IPv6 route costs one delay.
func alternateFamilies(addrs []netip.Addr) []netip.Addr {
	addrs = slices.Clone(addrs)
	other := slices.IndexFunc(addrs, func(a netip.Addr) bool { return a.Unmap().Is4() != addrs[0].Unmap().Is4() })
	if other > 1 {
		addrs[1], addrs[other] = addrs[other], addrs[1]
	}
	return addrs[:min(len(addrs), maxAddresses)]
}

// race returns the first connection made, or else the first address's error. Each
// address is tried when the one before it has failed or had fallbackDelay.
func (d *dialer) race(ctx context.Context, network string, addrs []netip.Addr, port string) (net.Conn, error) {
	ctx, stopOthers := context.WithCancel(ctx)
	defer stopOthers()
	var attempts sync.WaitGroup
	conns, errs := make([]net.Conn, len(addrs)), make([]error, len(addrs))
	for i, addr := range addrs {
		ended := make(chan struct{})
		attempts.Go(func() {
			defer close(ended)
			if conns[i], errs[i] = d.connect(ctx, network, net.JoinHostPort(addr.Unmap().String(), port)); errs[i] == nil {
				stopOthers()
			}
		})
		if task.Within(ended, fallbackDelay); ctx.Err() != nil {
			break
		}
	}
	attempts.Wait()
	var winner net.Conn
	for i, conn := range conns {
		switch {
		case errs[i] != nil || conn == nil:
		case winner == nil:
			winner = conn
		default:
			_ = conn.Close()
		}
	}
	if winner == nil {
		return nil, cmp.Or[error](errs[0], &Error{Failure: ErrFailed, Detail: "Dial returned neither a connection nor an error"})
	}
	return winner, nil
}

type trackedConn struct {
	net.Conn
	dialer   *dialer
	hostPort string
	records  recordWatch
}

func (d *dialer) track(hostPort string, conn net.Conn) net.Conn {
	tracked := &trackedConn{Conn: conn, dialer: d, hostPort: hostPort}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open[hostPort] == nil {
		d.open[hostPort] = map[*trackedConn]struct{}{}
	}
	d.open[hostPort][tracked] = struct{}{}
	return tracked
}

func (c *trackedConn) Write(p []byte) (int, error) {
	c.records.wrote(p)
	return c.Conn.Write(p)
}

func (c *trackedConn) Close() error {
	c.dialer.mu.Lock()
	if delete(c.dialer.open[c.hostPort], c); len(c.dialer.open[c.hostPort]) == 0 {
		delete(c.dialer.open, c.hostPort)
	}
	c.dialer.mu.Unlock()
	return c.Conn.Close()
}

func (d *dialer) connected(hostPort string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.open[hostPort]) > 0
}

// crowded reports whether so many hosts have connections that the idle ones should
// go. net/http bounds those of HTTP/1, but keeps one of HTTP/2 for every host.
func (d *dialer) crowded() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.open) >= maxIdleConns
}

func (d *dialer) closeAll() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.end != nil {
		d.end()
	}
	for _, conns := range d.open {
		for conn := range conns {
			_ = conn.Conn.Close()
		}
	}
	clear(d.open)
}
