package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/frontend/auditflags"
)

// headerRules are those that only a server can meet.
var headerRules = []string{"IAI-L1-15", "IAI-L2A-26", "IAI-DSC-02"}

type indexAICommand struct {
	source cli.Source
	output outputFlags
	opts   indexai.Options
	level  indexai.Level
}

func newIndexAI() *cobra.Command {
	var c indexAICommand
	cmd := &cobra.Command{
		Use:   "indexai URL|DIR",
		Short: "Validate a site against the index-ai standard; exit 1 unless it passes",
		Example: `  readiness indexai example.com --strict
  readiness indexai ./public --target-level 2b`,
		Args: siteArgument(&c.source),
		RunE: c.run,
	}
	registerSource(cmd, &c.source)
	c.output.register(cmd, reportFormats)
	cmd.Flags().Lookup("timeout").Usage = "time limit for the whole validation, such as 30s (default 30m)"
	flags := cmd.Flags()
	flags.BoolVar(&c.opts.Strict, "strict", false, "let warnings fail the site too")
	flags.BoolVar(&c.opts.StrictSecurity, "strict-security", false, "let an internal address fail the site")
	flags.StringSliceVar(&c.opts.AllowOrigins, "allow-origin", nil, "accept endpoints on these `ORIGINS` too")
	flags.IntVar(&c.opts.Sample, "sample", 0, "check only `N` endpoints, evenly spread (default: all)")
	auditflags.IDs(flags, &c.opts.Only, "only", "check only the rules with these `IDS` or starts of ids, such as IAI-L1")
	auditflags.IDs(flags, &c.opts.Skip, "skip", "leave out the rules with these `IDS` or starts of ids")
	flags.Func("target-level", "exit 1 if the site is below `LEVEL`: 1, 2a, 2b or 3", func(value string) (err error) {
		c.level, err = indexai.ParseLevel(value)
		return err
	})
	return cmd
}

func (c *indexAICommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.output.settle(), c.source.Spares(c.output.file)); err != nil {
		return err
	}
	target, err := c.source.OpenSiteOrFolder(cmd.Context(), strings.Join(args, ""))
	if err != nil {
		return err
	}
	progress := cli.NewProgress(cmd)
	progress.Update("Validating " + target.URL)
	opts := c.opts
	opts.Progress = func(done, total int) {
		progress.Update(fmt.Sprintf("Validating %s: %d of %d endpoints", target.URL, done, total))
	}
	report, err := target.Validate(cmd.Context(), opts)
	progress.Clear()
	closeErr := target.Close()
	if err == nil {
		err = c.output.validation(cmd, report)
	}
	if err := errors.Join(err, closeErr); err != nil {
		return err
	}
	if target.Folder && opts.Strict && slices.ContainsFunc(report.Findings, func(f indexai.Finding) bool { return slices.Contains(headerRules, f.ID) }) {
		cmd.PrintErrf("readiness: a folder has no response headers; to be strict about the rest, add --skip %s\n", strings.Join(headerRules, ","))
	}
	return c.judge(report)
}

func (c *indexAICommand) judge(report *indexai.Report) error {
	var missed cli.Missed
	if !report.Passed {
		missed = append(missed, "the site does not pass")
	}
	if c.level != "" && !report.Level.AtLeast(c.level) {
		missed = append(missed, fmt.Sprintf("the level is %s, below the target of %s", report.Level, c.level))
	}
	if missed == nil {
		return nil
	}
	return missed
}
