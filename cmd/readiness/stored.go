package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/internal/cli"
	"github.com/readiness/readiness/internal/prose"
	"github.com/readiness/readiness/render"
)

// readReport reads a stored JSON report, from standard input if name is "-".
func readReport(cmd *cobra.Command, name string) (*readiness.Report, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	report, err := readiness.ReadReport(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return report, nil
}

func newRender() *cobra.Command {
	var output outputFlags
	var gate gateFlags
	cmd := &cobra.Command{
		Use:     "render REPORT|-",
		Short:   "Write a stored JSON report in another format, and apply gates to it",
		Example: "  readiness render report.json --output report.html",
		Args:    cli.Args("one JSON report"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(output.settle(), gate.load(cmd)); err != nil {
				return err
			}
			report, err := readReport(cmd, args[0])
			if err != nil {
				return err
			}
			if err := output.report(cmd, report); err != nil {
				return err
			}
			return gate.judge(report)
		},
	}
	output.register(cmd, reportFormats)
	gate.register(cmd)
	return cmd
}

func newDiff() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Compare two JSON reports by check id; exit 1 on a regression",
		Long:    "Compare two JSON reports by check id; exit 1 on a regression.\n\nInconclusive changes are listed and fail nothing. For a gate that an outage cannot pass,\nuse: readiness render NEW --baseline OLD",
		Example: "  readiness diff production.json preview.json --format markdown",
		Args:    cli.Args("the old JSON report", "the new one"),
		RunE: func(cmd *cobra.Command, args []string) error {
			before, oldErr := readReport(cmd, args[0])
			after, newErr := readReport(cmd, args[1])
			if err := cmp.Or(output.settle(), oldErr, newErr); err != nil {
				return err
			}
			diff := readiness.Compare(before, after)
			err := output.write(cmd, func(w io.Writer, opts render.Options) error { return render.Diff(w, diff, output.format, opts) })
			if err == nil && len(diff.Regressions) > 0 {
				return cli.Missed{prose.Count(len(diff.Regressions), "regression")}
			}
			return err
		},
	}
	output.register(cmd, diffFormats)
	return cmd
}
