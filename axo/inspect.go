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
	v, err := arrive(ctx, url, opts)
	if err != nil {
		return nil, err
	}
	defer v.leave()
	surface, err := v.inspect(opts.Limits.Total)
	if err != nil {
		return nil, err
	}
	settle(&surface, v.gateway.Secrets.Redact)
	return &surface, nil
}

// A visit is one call's dealings with the service.
type visit struct {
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

// arrive fetches the root URL, and nothing else.
func arrive(ctx context.Context, url string, opts Options) (*visit, error) {
	web := fetch.Options{Fetcher: opts.Fetcher, UserAgent: opts.UserAgent, Header: opts.Header, Limits: opts.Limits, Logger: opts.Logger}
	credentials := convert(opts.Credentials, func(c Credential) gateway.Credential { return gateway.Credential(c) })
	g, err := gateway.New(ctx, url, web, opts.AllowHosts, credentials)
	if err != nil {
		return nil, err
	}
	v := &visit{opts: opts, caller: ctx, gateway: g}
	v.limited, v.cancel = context.WithTimeout(ctx, opts.Limits.Total)
	if err := v.fetchRoot(); err != nil {
		v.leave()
		return nil, err
	}
	v.quickHash = discover.QuickHash(v.limited, v.root)
	return v, nil
}

func (v *visit) fetchRoot() error {
	conn, err := v.gateway.Open(v.caller, gateway.Access{})
	if err != nil {
		return err
	}
	defer conn.Close()
	v.root, err = conn.Root(v.caller)
	failure, isFetch := errors.AsType[*fetch.Error](err)
	if isFetch {
		failure.URL = v.gateway.Secrets.Redact(failure.URL)
	}
	switch {
	case err == nil || v.caller.Err() != nil:
		return v.caller.Err()
	case errors.Is(err, gateway.ErrScope):
		return fmt.Errorf("the root URL redirects to %w; give that URL instead, or allow its host", err)
	case errors.Is(err, fetch.ErrBlocked) || errors.Is(err, fetch.ErrUnreachable):
		return err
	}
	return fmt.Errorf("%w: %w", fetch.ErrUnreachable, err)
}

func (v *visit) leave() {
	if v.registrar != nil {
		v.registrar.Close(v.caller)
	}
	v.cancel()
	v.gateway.Close()
}

func (v *visit) inspect(limit time.Duration) (Surface, error) {
	v.opts.report(Event{Stage: StageDiscover})
	search := discover.Options{Pages: v.opts.Budget.Pages, Time: limit, Programs: v.opts.Programs, Help: v.help}
	var err error
	if v.found, err = discover.Run(v.limited, v.gateway, v.root, search); v.found == nil {
		return Surface{}, err
	}
	registration := register.FromMetadata(v.found)
	if v.opts.AllowRegistration {
		v.opts.report(Event{Stage: StageRegister})
		v.registrar = register.New(v.gateway, v.found)
		registration = v.registrar.Run(v.limited)
	}
	surface := newSurface(v.found, registration)
	surface.URL, surface.InspectedAt, surface.QuickHash = v.gateway.Root().String(), v.opts.Now, v.quickHash
	return surface, v.caller.Err()
}

// help reads a program's help, with no network.
func (v *visit) help(ctx context.Context, program string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, v.gateway.Limits().Request)
	defer cancel()
	out, err := v.opts.Sandbox.Run(ctx, Command{Args: []string{program, "--help"}})
	return out.Text, err
}

// shell runs a command for an agent.
func (v *visit) shell(ctx context.Context, args []string, network fetch.Fetcher) (string, int, error) {
	out, err := v.opts.Sandbox.Run(ctx, Command{Args: args, Fetcher: network})
	return out.Text, out.ExitCode, err
}
