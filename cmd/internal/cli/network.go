package cli

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/weburl"
)

// Network holds the flags that say how sites are reached.
type Network struct {
	AllowPrivate bool
	CACert       string
	Headers      []string
	UserAgent    string
	Limits       fetch.Limits
}

// Register adds the flags to a command.
func (n *Network) Register(cmd *cobra.Command) {
	n.RegisterReach(cmd)
	cmd.Flags().StringArrayVarP(&n.Headers, "header", "H", nil, "send `'NAME: VALUE'` to the site's own origin; may be repeated")
}

// RegisterReach adds all the flags but --header.
func (n *Network) RegisterReach(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&n.AllowPrivate, "allow-private", false, "allow private addresses and any port")
	flags.StringVar(&n.CACert, "cacert", "", "also trust the PEM certificates in `FILE`")
	flags.StringVar(&n.UserAgent, "user-agent", "", "send `TEXT` as the User-Agent")
	flags.Var((*duration)(&n.Limits.Total), "timeout", "time limit for all the work on a site, such as 30s (default 1m for one page, longer for more)")
	flags.Var((*duration)(&n.Limits.Request), "request-timeout", "time limit for one request (default 15s)")
	flags.IntVar(&n.Limits.PerHost, "per-host", 0, "keep at most `N` requests in flight to a host (default 16)")
}

// Header returns the headers of --header. An error never repeats one, since it
// may hold a secret.
func (n *Network) Header() (http.Header, error) {
	header := http.Header{}
	for i, line := range n.Headers {
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return nil, fmt.Errorf("--header number %d has no colon; write it as 'Name: value'", i+1)
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

// HTTPOptions returns the guard that the flags describe. Each typed URL that
// is on loopback is allowed, for its own host and port alone.
func (n *Network) HTTPOptions(typed ...string) (fetch.HTTPOptions, error) {
	opts := fetch.HTTPOptions{Policy: fetch.Policy{AllowPrivate: n.AllowPrivate}}
	for _, text := range typed {
		u, bare, err := fetch.ParseURL(text)
		if err != nil || !weburl.IsLoopback(u.Hostname()) {
			continue
		}
		opts.Policy.AllowHosts = append(opts.Policy.AllowHosts, net.JoinHostPort(u.Hostname(), weburl.Port(u)))
		if bare && u.Port() == "" {
			opts.Policy.AllowHosts = append(opts.Policy.AllowHosts, net.JoinHostPort(u.Hostname(), "80"))
		}
	}
	if n.CACert != "" {
		roots, err := trustAlso(n.CACert)
		if err != nil {
			return opts, fmt.Errorf("--cacert: %w", err)
		}
		opts.TLS = &tls.Config{RootCAs: roots}
	}
	return opts, nil
}

func trustAlso(name string) (*x509.CertPool, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if cert, err := x509.ParseCertificate(data); err == nil {
		roots.AddCert(cert)
	} else if text := textfile.Decode(string(data)); !roots.AppendCertsFromPEM([]byte(text)) {
		return nil, fmt.Errorf("%s holds no PEM or DER certificate", name)
	}
	return roots, nil
}

// A duration is a flag that also takes a bare number of seconds, as curl's does.
type duration time.Duration

func (d *duration) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value <= 0 {
		return errors.New("give a time above zero, such as 30s or 2m")
	}
	*d = duration(value)
	return nil
}

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (*duration) Type() string { return "DURATION" }
