package fetch

import (
	"crypto/tls"
	"net"
	"slices"
	"strings"
	"sync/atomic"
)

// rsaSuites are the suites without forward secrecy that browsers still offer and
// crypto/tls by default does not. It prefers every other suite to them.
func rsaSuites() []uint16 {
	return []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
}

// browserTLS returns a copy of config, which may be nil, that connects wherever a
// browser does. A config that names its cipher suites is taken as it is.
func browserTLS(config *tls.Config) *tls.Config {
	if config = config.Clone(); config == nil {
		config = new(tls.Config)
	}
	if config.CipherSuites != nil {
		return config
	}
	config.CipherSuites = rsaSuites()
	for _, suite := range tls.CipherSuites() {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	// crypto/tls refuses a renegotiation that changes the certificate.
	if config.Renegotiation == tls.RenegotiateNever {
		config.Renegotiation = tls.RenegotiateFreelyAsClient
	}
	return config
}

// The first byte of a TLS record.
const (
	handshakeRecord = 22
	dataRecord      = 23
)

// A recordWatch notices a handshake after data, of which crypto/tls gives no sign.
type recordWatch struct{ sentData, renegotiated atomic.Bool }

// wrote is told of each write to the connection, which starts with a record.
func (w *recordWatch) wrote(p []byte) {
	switch {
	case len(p) == 0:
	case p[0] == dataRecord:
		w.sentData.Store(true)
	case p[0] == handshakeRecord && w.sentData.Load():
		w.renegotiated.Store(true)
	}
}

// oldTLS returns what is outdated in the TLS of a connection, which may be nil.
func oldTLS(conn net.Conn) string {
	if mending, ok := conn.(*mendingConn); ok {
		conn = mending.Conn
	}
	secure, ok := conn.(*tls.Conn)
	if !ok {
		return ""
	}
	var faults []string
	if slices.Contains(rsaSuites(), secure.ConnectionState().CipherSuite) {
		faults = append(faults, "RSA key exchange")
	}
	if tracked, ok := secure.NetConn().(*trackedConn); ok && tracked.records.renegotiated.Load() {
		faults = append(faults, "renegotiation")
	}
	return strings.Join(faults, " and ")
}
