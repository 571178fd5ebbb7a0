package axo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/readiness/readiness/fetch"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/register"
)

// Inspect finds the developer surface of the service at url, which is read by
// [fetch.ParseURL], and reports its static faults. It uses no model.
//
// A poor service is a Surface, not an error. The error is a [fetch.ErrURL], a
// [fetch.ErrOptions], a [fetch.ErrBlocked], a [fetch.ErrUnreachable] or that of ctx.
func Inspect(ctx context.Context, url string, opts Options) (*Surface, error) {
	opts, err := opts.withDefaults(discoveryTime)
	if err != nil {
		return nil, err
	}
	s, err := connect(ctx, url, opts)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.discover(opts.Limits.Total); err != nil {
		return nil, err
	}
	surface := s.surface(opts.AllowRegistration)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	sanitize(&surface, s.gateway.Secrets.Redact)
	return &surface, nil
}

// A service is the one under evaluation: the way to it, and what was found there.
type service struct {
	opts Options
	// caller is the caller's context, and limited also ends at Limits.Total.
	caller, limited context.Context
	cancel          context.CancelFunc

	gateway   *gateway.Gateway
	root      fetch.Reply
	quickHash string
	found     *discover.Map
	registrar *register.Registrar // nil without the caller's consent
}

// connect fetches the root URL, and nothing else.
func connect(ctx context.Context, url string, opts Options) (*service, error) {
	web := fetch.Options{Fetcher: opts.Fetcher, UserAgent: opts.UserAgent, Header: opts.Header, Limits: opts.Limits, Logger: opts.Logger}
	credentials := convert(opts.Credentials, func(c Credential) gateway.Credential { return gateway.Credential(c) })
	g, err := gateway.New(ctx, url, web, opts.AllowHosts, credentials)
	if err != nil {
		return nil, err
	}
	s := &service{opts: opts, caller: ctx, gateway: g}
	s.limited, s.cancel = context.WithTimeout(ctx, opts.Limits.Total)
	if err := s.fetchRoot(); err != nil {
		s.close()
		return nil, err
	}
	s.quickHash = discover.QuickHash(s.limited, s.root)
	return s, nil
}

func (s *service) fetchRoot() error {
	conn, err := s.gateway.Open(s.caller, gateway.Access{Pages: true})
	if err != nil {
		return err
	}
	defer conn.Close()
	s.root, err = conn.Root(s.caller)
	failure, isFetch := errors.AsType[*fetch.Error](err)
	if isFetch {
		failure.URL = s.gateway.Secrets.Redact(failure.URL)
	}
	switch {
	case err == nil || s.caller.Err() != nil:
		return s.caller.Err()
	case errors.Is(err, gateway.ErrScope):
		return fmt.Errorf("the root URL redirects to %w; give that URL instead, or allow its host", err)
	case errors.Is(err, fetch.ErrBlocked) || errors.Is(err, fetch.ErrUnreachable):
		return err
	}
	return fmt.Errorf("%w: %w", fetch.ErrUnreachable, err)
}

func (s *service) close() {
	if s.registrar != nil {
		s.registrar.Close(s.caller)
	}
	s.cancel()
	s.gateway.Close()
}

func (s *service) discover(limit time.Duration) error {
	s.opts.report(Event{Stage: StageDiscover})
	search := discover.Options{Pages: s.opts.Budget.Pages, Time: limit, Programs: s.opts.Programs, Help: s.help}
	var err error
	if s.found, err = discover.Run(s.limited, s.gateway, s.root, search); s.found == nil {
		return err
	}
	return s.caller.Err()
}

// surface sums up what was found, after really registering if it is to.
func (s *service) surface(registers bool) Surface {
	registration := register.FromMetadata(s.found)
	if registers {
		s.opts.report(Event{Stage: StageRegister})
		s.registrar = register.New(s.gateway, s.found)
		registration = s.registrar.Run(s.limited)
	}
	surface := newSurface(s.found, registration)
	surface.URL, surface.InspectedAt, surface.QuickHash = s.gateway.Root().String(), s.opts.Now, s.quickHash
	return surface
}

// help reads a program's help, with no network.
func (s *service) help(ctx context.Context, program string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, s.gateway.Limits().Request)
	defer cancel()
	out, err := s.opts.Sandbox.Run(ctx, Command{Args: []string{program, "--help"}})
	return out.Text, err
}

// shell runs a command for an agent.
func (s *service) shell(ctx context.Context, args []string, network fetch.Fetcher) (string, int, error) {
	out, err := s.opts.Sandbox.Run(ctx, Command{Args: args, Fetcher: network})
	return out.Text, out.ExitCode, err
}
