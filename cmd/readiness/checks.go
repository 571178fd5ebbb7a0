package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/frontend/catalog"
	"github.com/readiness/readiness/render"
)

var catalogFormats = []render.Format{render.Text, render.JSON}

func newChecks() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:     "checks [ID...]",
		Short:   "List the built-in checks, or those whose ids start as given",
		Example: "  readiness checks\n  readiness checks DSC IAI-L1",
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeCatalog(cmd, &output, args, output.verbose)
		},
	}
	output.register(cmd, catalogFormats)
	cmd.Flags().Lookup("verbose").Usage = "explain each check in full"
	return cmd
}

func newExplain() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:     "explain ID",
		Short:   "Say what a check asks, why, and how to meet it",
		Example: "  readiness explain DSC-04",
		Args:    cli.Args("one check id, such as DSC-04"),
		RunE:    func(cmd *cobra.Command, args []string) error { return writeCatalog(cmd, &output, args, true) },
	}
	output.register(cmd, catalogFormats)
	_ = cmd.Flags().MarkHidden("verbose") // there is nothing more to show
	return cmd
}

func writeCatalog(cmd *cobra.Command, output *outputFlags, patterns []string, inFull bool) error {
	if err := output.settle(); err != nil {
		return err
	}
	entries, err := catalog.Find(patterns)
	if err != nil {
		return fmt.Errorf("%w; see readiness checks", err)
	}
	return output.write(cmd, func(w io.Writer, opts render.Options) error {
		switch {
		case output.format == render.JSON:
			return catalog.WriteJSON(w, entries)
		case inFull:
			return catalog.WriteDetails(w, entries, opts.Width)
		}
		return catalog.WriteList(w, entries)
	})
}
