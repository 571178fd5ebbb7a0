package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/cmd/internal/cli"
)

// service holds the flags that say how a service is reached, and what may be done there.
type service struct {
	cli.Source
	opts        axo.Options
	credentials []string
	programs    []string
	sandbox     axo.Bubblewrap
}

func (s *service) register(cmd *cobra.Command) {
	s.Register(cmd)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = "time limit for all the work, such as 30m (default 2m for surface, 4h for run)"
	flags.Lookup("now").Usage = "date the result `TIME`, such as 2026-10-01T00:00:00Z"
	flags.StringSliceVar(&s.opts.AllowHosts, "allow-host", nil, "also reach `HOST`, outside the service's domain; may be repeated")
	flags.BoolVar(&s.opts.AllowRegistration, "allow-registration", false, "really register an OAuth client with the service")
	flags.StringArrayVar(&s.credentials, "credential", nil, "authenticate with `'[ORIGIN ]NAME: VALUE'`, where ${VAR} is read from the environment; may be repeated")
	flags.IntVar(&s.opts.Budget.Pages, "max-pages", 0, "follow links to at most `N` pages (default 40)")
	flags.StringArrayVar(&s.programs, "cli", nil, "let the agent run the service's `PROGRAM`, in a bubblewrap sandbox; may be repeated")
	flags.StringArrayVar(&s.sandbox.Mounts, "cli-mount", nil, "show `PATH` in the sandbox, read-only; may be repeated")
	flags.StringArrayVar(&s.sandbox.Env, "cli-env", nil, "set `NAME=VALUE` in the sandbox; never a secret; may be repeated")
}

// visit opens the service, and calls work with its URL and the options.
func (s *service) visit(args []string, work func(url string, opts axo.Options) error) error {
	opts := s.opts
	for i, text := range s.credentials {
		credential, err := parseCredential(text)
		if err != nil {
			return fmt.Errorf("--credential number %d %w", i+1, err)
		}
		opts.Credentials = append(opts.Credentials, credential)
	}
	if s.Record != "" && (len(opts.Credentials)+len(s.Headers) > 0 || opts.AllowRegistration || opts.AllowWrites) {
		return errors.New("--record keeps replies as they came, secrets included, so it cannot go with --credential, --header, --allow-registration or --allow-writes")
	}
	for _, program := range s.programs {
		if filepath.Base(program) != program {
			s.sandbox.Mounts = append(s.sandbox.Mounts, program)
		}
		opts.Programs, opts.Sandbox = append(opts.Programs, filepath.Base(program)), s.sandbox
	}
	target, err := s.Open(strings.Join(args, ""))
	if err != nil {
		return err
	}
	opts.Fetcher, opts.UserAgent, opts.Header, opts.Limits, opts.Now = target.Fetcher, target.UserAgent, target.Header, target.Limits, target.Now
	err = work(target.URL, opts)
	if closing := target.Close(); closing != nil {
		return closing
	}
	return err
}

// parseCredential's error never repeats its text, which may be the secret.
func parseCredential(text string) (axo.Credential, error) {
	var c axo.Credential
	if first, rest, _ := strings.Cut(strings.TrimSpace(text), " "); strings.Contains(first, "://") {
		c.Origin, text = first, rest
	}
	name, value, found := strings.Cut(text, ":")
	if c.Header = strings.TrimSpace(name); !found || strings.Contains(c.Header, " ") {
		return c, errors.New("is not written as 'Authorization: Bearer ${TOKEN}' or 'https://api.example.com X-Api-Key: ${KEY}'")
	}
	for {
		before, rest, opened := strings.Cut(value, "${")
		variable, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			c.Value = strings.TrimSpace(c.Value + value)
			return c, nil
		}
		secret := strings.TrimSpace(os.Getenv(variable))
		if secret == "" {
			return c, fmt.Errorf("names the variable %s, which is not set", variable)
		}
		c.Value, value = c.Value+before+secret, after
	}
}

func newSurface() *cobra.Command {
	var s service
	var out output
	cmd := &cobra.Command{
		Use:   "surface URL",
		Short: "Find a service's docs, OpenAPI and MCP servers, and their faults; needs no model",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.visit(args, func(url string, opts axo.Options) error {
				progress := cli.NewProgress(cmd)
				opts.Progress = func(e axo.Event) { progress.Update(string(e.Stage)) }
				surface, err := axo.Inspect(cmd.Context(), url, opts)
				if progress.Clear(); err != nil {
					return err
				}
				return out.write(cmd, surface)
			})
		},
	}
	s.register(cmd)
	out.register(cmd)
	return cmd
}
