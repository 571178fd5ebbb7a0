package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/publish"
	"github.com/readiness/readiness/publish/sitemcp"
)

type serveCommand struct {
	source cli.Source
	opts   publish.Options
	listen string
}

func newServe() *cobra.Command {
	var c serveCommand
	cmd := &cobra.Command{
		Use:   "serve DIR|URL",
		Short: "Serve a folder or an upstream with Markdown, llms.txt and index-ai level 3",
		Long: `Serve a folder or an upstream with Markdown, llms.txt and index-ai level 3.

The first line of standard output is the URL. It runs until it is interrupted.`,
		Example: `  readiness serve ./public --training no
  readiness serve http://localhost:3000 --training no --listen :8080 --base-url https://example.com`,
		Args: cli.Args("one folder or URL"),
		RunE: c.run,
	}
	c.source.Network.Register(cmd)
	registerPublishing(cmd, &c.opts)
	flags := cmd.Flags()
	flags.StringVar(&c.listen, "listen", "", "listen at `HOST:PORT` (default "+defaultListen+", or a free port if that is taken)")
	flags.StringVar(&c.source.BaseURL, "base-url", "", "the public `URL` at which visitors reach this server (default: the one it listens at)")
	flags.StringVar(&c.source.Now, "now", "", "stamp the files as generated at `TIME`")
	flags.DurationVar(&c.opts.Refresh, "refresh", 10*time.Minute, "build llms.txt and the index again when they are this old")
	return cmd
}

const defaultListen = "127.0.0.1:8080"

func (c *serveCommand) run(cmd *cobra.Command, args []string) (err error) {
	logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	upstream, err := c.source.OpenUpstream(cmd.Context(), args[0], logger)
	if err != nil {
		return err
	}
	defer upstream.Close()
	if c.opts.Now, err = cli.ParseNow(c.source.Now); err != nil {
		return err
	}
	if err := settleTraining(cmd, &c.opts.Usage); err != nil {
		return err
	}
	listener, err := c.openListener(cmd.Context())
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	local := localURL(listener, upstream.Folder)
	c.opts.MCP, c.opts.UserAgent, c.opts.Limits, c.opts.Logger = sitemcp.Endpoint(), c.source.UserAgent, c.source.Limits, logger
	public, err := c.publicURL(local)
	if err != nil {
		return err
	}
	handler, err := publish.NewHandler(cmd.Context(), public, upstream, c.opts)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), local)
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() && c.source.BaseURL == "" {
		cmd.PrintErrf("readiness: links lead to %s; give --base-url if visitors come by another address\n", local)
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	return serveUntilDone(cmd.Context(), server, listener, func() { announceView(cmd, handler, c.opts.MCP) })
}

func (c *serveCommand) openListener(ctx context.Context) (net.Listener, error) {
	var config net.ListenConfig
	if _, err := strconv.Atoi(c.listen); err == nil {
		c.listen = "127.0.0.1:" + c.listen
	}
	listener, err := config.Listen(ctx, "tcp", cmp.Or(c.listen, defaultListen))
	if err != nil && c.listen == "" {
		return config.Listen(ctx, "tcp", "127.0.0.1:0")
	}
	return listener, err
}

// localURL returns the site's address on this machine. That of a whole host has no final
// slash, so that a script can append a path.
func localURL(listener net.Listener, folder string) *url.URL {
	u := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		u.Host = net.JoinHostPort("127.0.0.1", strconv.Itoa(address.Port))
	}
	if folder != "/" {
		u.Path = folder
	}
	return u
}

func (c *serveCommand) publicURL(local *url.URL) (string, error) {
	if c.source.BaseURL == "" {
		return local.String(), nil
	}
	public, _, err := fetch.ParseURL(c.source.BaseURL)
	if err != nil {
		return "", fmt.Errorf("--base-url: %w", err)
	}
	public.Path, public.RawPath = local.Path, "" // requests are passed on with their paths as they are
	return public.String(), nil
}

// announceView builds the first view, and says what came of it. The handler logs a failure.
func announceView(cmd *cobra.Command, handler *publish.Handler, endpoint *publish.Endpoint) {
	view, err := handler.View(cmd.Context())
	if err != nil {
		return
	}
	line := prose.Count(len(view.Pages), "page") + " in " + view.URL + "llms.txt"
	if len(view.LeftOut) > 0 {
		line += " (left out: " + view.LeftOutSummary() + ")"
	}
	cmd.PrintErrf("readiness: %s; MCP at %s\n", safetext.Terminal(line), view.URL+endpoint.Path)
	if view.Updated.IsZero() {
		cmd.PrintErrf("readiness: the index-ai manifest needs a date, and %v\n", errUndated)
	}
}

// serveUntilDone serves, with beside running alongside, until ctx ends. Requests under
// way then get a moment to finish.
func serveUntilDone(ctx context.Context, server *http.Server, listener net.Listener, beside func()) error {
	failed, besideDone := make(chan error, 1), make(chan struct{})
	go func() { failed <- server.Serve(listener) }()
	go func() {
		defer close(besideDone)
		beside()
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	<-besideDone
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
