package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/render"
)

type diffCommand struct{ output outputFlags }

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two JSON reports, or two batches; exit 1 on a regression",
		Long: `Compare two JSON reports by check id; exit 1 on a regression. Given the JSON Lines of two
batches, say which sites got better or worse; exit 1 if any got worse.

Inconclusive changes are listed and fail nothing. For a gate that an outage cannot pass,
use: readiness render NEW --baseline OLD`,
		Example: "  readiness diff production.json preview.json --format markdown\n  readiness diff november.jsonl december.jsonl",
		Args:    cli.Args("the old JSON report", "the new one"),
		RunE:    c.run,
	}
	c.output.register(cmd, diffFormats)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.output.settle(); err != nil {
		return err
	}
	before, err := openStored(cmd, args[0])
	if err != nil {
		return err
	}
	defer before.Close()
	after, err := openStored(cmd, args[1])
	if err != nil {
		return err
	}
	defer after.Close()
	if before.isBatch || after.isBatch {
		return c.batches(cmd, before, after)
	}
	return c.reports(cmd, before, after)
}

func (c *diffCommand) reports(cmd *cobra.Command, before, after *storedFile) error {
	was, oldErr := decodeReport(before.name, before)
	now, newErr := decodeReport(after.name, after)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return err
	}
	diff := readiness.Compare(was, now)
	err := c.output.write(cmd, func(w io.Writer, opts render.Options) error { return render.Diff(w, diff, c.output.format, opts) })
	if err == nil && len(diff.Regressions) > 0 {
		return cli.Missed{prose.Count(len(diff.Regressions), "regression")}
	}
	return err
}

func (c *diffCommand) batches(cmd *cobra.Command, before, after *storedFile) error {
	var worse int
	err := c.output.write(cmd, func(w io.Writer, opts render.Options) (err error) {
		worse, err = render.PortfolioDiff(w, before, after, c.output.format, opts)
		return err
	})
	if err == nil && worse > 0 {
		return cli.Missed{prose.Count(worse, "site") + " got worse"}
	}
	return err
}
