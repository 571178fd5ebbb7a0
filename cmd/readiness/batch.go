package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/cmd/readiness/internal/batchfile"
	"github.com/readiness/readiness/cmd/readiness/internal/batchrun"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/frontend/auditflags"
	"github.com/readiness/readiness/render"
)

type batchCommand struct {
	job         batchrun.Job
	network     cli.Network
	gate        gateFlags
	format, now string
	// document is the format of a portfolio, if one is asked for.
	document render.Format
}

func newBatch() *cobra.Command {
	var c batchCommand
	cmd := &cobra.Command{
		Use:   "batch FILE|-",
		Short: "Audit every site in a list",
		Long: `Audit every site in a list: one URL a line, a column of a CSV file, or a sitemap.

Each row gets one line of output, as soon as its audit ends. A site that cannot be
audited stops nothing. Every site in the list is sent --header, and a loopback or
private address in the list needs --allow-private.

The formats html, markdown and text give one document about all the sites, at the end.
The results are kept beside it, under its name with .jsonl added.

Exit codes: 0 done, 1 a site missed a gate, 2 the work was cut short, no site could
be audited, or a gate could not judge every site.`,
		Example: `  readiness batch sites.txt > reports.jsonl
  readiness batch clients.csv --pages sample --output clients.html
  readiness batch customers.csv --column Website --output scores.csv
  readiness batch top-1m.csv --concurrency 64 --output reports.jsonl --resume`,
		Args: cli.Args("one list, or - for standard input"),
		RunE: c.run,
	}
	c.network.Register(cmd)
	flags, opts := cmd.Flags(), &c.job.Options
	auditflags.Register(flags, &opts.Options)
	flags.StringVar(&c.now, "now", "", "judge dates as at `TIME`, such as 2026-10-01T00:00:00Z")
	flags.StringVar(&c.job.Column, "column", "", "read the URLs from the column with this `HEADING` or number (default: found by its content)")
	flags.StringVarP(&c.format, "format", "f", "", "write `FORMAT`: json, a report a line; csv, a row a site; or html, markdown or text (default: csv or html if --output ends so, else json)")
	flags.StringVarP(&c.job.Output, "output", "o", "", "write to `FILE` and not to standard output")
	flags.BoolVar(&c.job.Resume, "resume", false, "keep the results in --output, and audit the rest")
	flags.IntVar(&opts.Concurrency, "concurrency", 16, "audit at most `N` sites at once")
	flags.IntVar(&opts.HostConcurrency, "host-concurrency", 1, "audit at most `N` URLs of one host at once")
	flags.DurationVar(&opts.HostDelay, "host-delay", 0, "pause for `DURATION` between audits of one host")
	flags.IntVar(&c.gate.MinScore, "min-score", 0, "exit 1 if any site's score is below `N`")
	flags.IntVar(&c.gate.MinLevel, "min-level", 0, "exit 1 if any site's level is below `N`")
	return cmd
}

func (c *batchCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.settleOutput(), c.settleOptions(), c.gate.load(cmd)); err != nil {
		return err
	}
	progress := cli.NewProgress(cmd)
	job := c.job
	job.List, job.ListName, job.Stdout, job.Gate, job.Display = cmd.InOrStdin(), "standard input", cmd.OutOrStdout(), c.gate.Gate, progress
	if args[0] != "-" {
		file, err := openFile(args[0], "batch takes a file that lists sites, or - for standard input; for one site or folder, use readiness audit")
		if err != nil {
			return err
		}
		defer file.Close()
		job.List, job.ListName = file, args[0]
	}
	for _, name := range []string{"Authorization", "Cookie"} {
		if job.Options.Header.Get(name) != "" {
			progress.Println("warning: every site in the list is sent your " + name + " header")
		}
	}
	// Results and progress may share a terminal.
	job.Stdout = progressClearer{job.Stdout, progress}
	if c.document == "" {
		_, err := c.audit(cmd, job, progress)
		return err
	}
	portfolio, err := newPortfolioOutput(c.document, job.Output, job.Resume)
	if err != nil {
		return err
	}
	defer portfolio.close()
	job.Output = portfolio.results
	hasResults, err := c.audit(cmd, job, progress)
	if !hasResults {
		return err
	}
	if portfolio.scratch == "" {
		progress.Println("")
		progress.Println("The results are in " + portfolio.results + ", for readiness diff and render.")
	}
	return cmp.Or(portfolio.finish(cmd), err)
}

// audit does the job and prints its summary.
func (c *batchCommand) audit(cmd *cobra.Command, job batchrun.Job, progress *cli.Progress) (hasResults bool, err error) {
	summary, err := batchrun.Run(cmd.Context(), job)
	progress.Clear()
	if summary == nil {
		return false, err
	}
	lines := summary.Lines()
	for _, line := range lines {
		progress.Println(line)
	}
	if c.job.Output != "" && cmd.Context().Err() != nil && err != nil {
		err = fmt.Errorf("%w; to continue, run the same command with --resume", err)
	}
	return len(lines) > 0, cmp.Or(err, summary.Err())
}

func (c *batchCommand) settleOutput() error {
	if c.job.Output == "-" {
		c.job.Output = ""
	}
	c.job.Format = batchfile.JSON{}
	switch format := chooseFormat(render.Format(c.format), c.job.Output); {
	case format == render.CSV:
		c.job.Format = batchfile.NewCSV()
	// Under a name such as results.txt, a batch is JSON Lines.
	case format == render.HTML, c.format != "" && (format == render.Markdown || format == render.Text):
		c.document = format
	case strings.TrimSpace(c.format) != "" && format != render.JSON && format != "jsonl":
		return fmt.Errorf("--format %q is not one of json, csv, html, markdown, text", c.format)
	}
	if c.job.Resume && c.job.Output == "" {
		return errors.New("--resume needs the --output file to continue")
	}
	return cli.CheckDestination("--output", c.job.Output)
}

func (c *batchCommand) settleOptions() (err error) {
	opts := &c.job.Options
	if opts.Concurrency < 1 || opts.HostConcurrency < 1 || opts.HostDelay < 0 {
		return errors.New("--concurrency and --host-concurrency must be 1 or more, and --host-delay 0 or more")
	}
	if opts.Now, err = cli.ParseNow(c.now); err != nil {
		return err
	}
	if opts.Header, err = c.network.Header(); err != nil {
		return err
	}
	opts.UserAgent, opts.Limits, opts.Resolver = c.network.UserAgent, c.network.Limits, net.DefaultResolver
	// No URL is passed on as typed: a list may be anyone's.
	guard, err := c.network.HTTPOptions()
	opts.NewFetcher = func(string) (fetch.Fetcher, error) { return fetch.NewHTTP(guard), nil }
	return err
}

// A progressClearer removes the line of progress before each write.
type progressClearer struct {
	io.Writer
	progress *cli.Progress
}

func (w progressClearer) Write(p []byte) (int, error) {
	if cli.Columns(w.Writer) > 0 {
		w.progress.Clear()
	}
	return w.Writer.Write(p)
}
