package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/render"
)

// readStored reads a file, or standard input if name is "-".
func readStored(cmd *cobra.Command, name string) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(cmd.InOrStdin())
	}
	return os.ReadFile(name)
}

func readReport(cmd *cobra.Command, name string) (*readiness.Report, error) {
	data, err := readStored(cmd, name)
	if err != nil {
		return nil, err
	}
	return decodeReport(name, data)
}

func decodeReport(name string, data []byte) (*readiness.Report, error) {
	report, err := readiness.ReadReport(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return report, nil
}

// decodeValidation returns the report of the indexai command, or nil if data is not one.
func decodeValidation(data []byte) *indexai.Report {
	var report indexai.Report
	text := textfile.Decode(string(data))
	if json.Unmarshal([]byte(text), &report) != nil || report.Findings == nil || report.Evaluated == nil {
		return nil
	}
	return &report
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
			data, err := readStored(cmd, args[0])
			if err != nil {
				return err
			}
			report, err := decodeReport(args[0], data)
			if err != nil {
				validation := decodeValidation(data)
				if validation == nil {
					return err
				}
				if gate.asked() {
					return fmt.Errorf("%s is a report of index-ai alone, and gates need that of an audit", args[0])
				}
				return output.validation(cmd, validation)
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
