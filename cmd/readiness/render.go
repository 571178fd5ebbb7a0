package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/render"
)

type renderCommand struct {
	output outputFlags
	gate   gateFlags
}

func newRender() *cobra.Command {
	var c renderCommand
	cmd := &cobra.Command{
		Use:   "render REPORT|-",
		Short: "Write a stored JSON report, or a batch's results, in another format",
		Long: `Write a stored JSON report in another format, and apply gates to it.

The JSON Lines of a batch give a portfolio, as text, html, markdown or csv.`,
		Example: "  readiness render report.json --output report.html\n  readiness render clients.jsonl --output clients.html",
		Args:    cli.Args("one JSON report"),
		RunE:    c.run,
	}
	c.output.register(cmd, reportFormats)
	c.gate.register(cmd)
	return cmd
}

func (c *renderCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.output.settle(), c.gate.load(cmd)); err != nil {
		return err
	}
	file, err := openStored(cmd, args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	if file.isBatch {
		return c.portfolio(cmd, file)
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	report, err := decodeReport(file.name, bytes.NewReader(data))
	if err != nil {
		validation := decodeValidation(data)
		if validation == nil {
			return err
		}
		if c.gate.asked() {
			return fmt.Errorf("%s is a report of index-ai alone, and gates need that of an audit", file.name)
		}
		return c.output.validation(cmd, validation)
	}
	if err := c.output.report(cmd, report); err != nil {
		return err
	}
	return c.gate.judge(cmd, report)
}

func (c *renderCommand) portfolio(cmd *cobra.Command, file *storedFile) error {
	if c.gate.asked() {
		return fmt.Errorf("%s holds a batch's results, and gates need one report; readiness batch has gates of its own", file.name)
	}
	return c.output.write(cmd, func(w io.Writer, opts render.Options) error {
		if err := render.Portfolio(w, file, c.output.format, opts); err != nil {
			return fmt.Errorf("%s: %w", file.name, err)
		}
		return nil
	})
}
