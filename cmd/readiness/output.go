package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/render"
)

var (
	reportFormats = []render.Format{render.Text, render.JSON, render.HTML, render.Markdown, render.SARIF, render.JUnit, render.CSV, render.Badge, render.Prompt}
	diffFormats   = []render.Format{render.Text, render.JSON, render.Markdown}
	// formatsByExtension gives the format of an --output with no --format.
	formatsByExtension = map[string]render.Format{
		".json": render.JSON, ".html": render.HTML, ".htm": render.HTML, ".md": render.Markdown, ".markdown": render.Markdown,
		".sarif": render.SARIF, ".xml": render.JUnit, ".csv": render.CSV, ".svg": render.Badge,
	}
)

// outputFlags say in which format, and where, a command writes.
type outputFlags struct {
	allowed []render.Format
	format  render.Format
	file    string
	verbose bool
}

func (o *outputFlags) register(cmd *cobra.Command, allowed []render.Format) {
	o.allowed = allowed
	flags := cmd.Flags()
	flags.StringVarP((*string)(&o.format), "format", "f", "", "write `FORMAT`: "+o.choices()+" (default: by the extension of --output, else "+string(allowed[0])+")")
	flags.StringVarP(&o.file, "output", "o", "", "write to `FILE` and not to standard output")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "show everything: passes, all evidence and examples")
}

func (o *outputFlags) choices() string {
	names := make([]string, len(o.allowed))
	for i, format := range o.allowed {
		names[i] = string(format)
	}
	return strings.Join(names, ", ")
}

// settle checks the flags before any work is done, and fills in the format.
func (o *outputFlags) settle() error {
	o.format = cmp.Or(chooseFormat(o.format, o.file), o.allowed[0])
	if !slices.Contains(o.allowed, o.format) {
		return fmt.Errorf("the format %q is not one of %s; choose with --format", o.format, o.choices())
	}
	return cli.CheckDestination("--output", o.file)
}

// chooseFormat returns the format that was typed, by its name or its extension, else that of
// the file, else "".
func chooseFormat(typed render.Format, file string) render.Format {
	name := strings.ToLower(strings.TrimSpace(string(typed)))
	return cmp.Or(formatsByExtension["."+name], render.Format(name), formatsByExtension[strings.ToLower(filepath.Ext(file))])
}

func (o *outputFlags) write(cmd *cobra.Command, write func(io.Writer, render.Options) error) error {
	opts := render.Options{Verbose: o.verbose}
	if o.file == "" || o.file == "-" {
		opts.Color, opts.Width = cli.Colored(cmd.OutOrStdout()), cli.Columns(cmd.OutOrStdout())
	}
	return cli.Write(cmd, o.file, func(w io.Writer) error { return write(w, opts) })
}

func (o *outputFlags) report(cmd *cobra.Command, r *readiness.Report) error {
	return o.write(cmd, func(w io.Writer, opts render.Options) error { return render.Report(w, r, o.format, opts) })
}

func (o *outputFlags) validation(cmd *cobra.Command, report *indexai.Report) error {
	return o.write(cmd, func(w io.Writer, opts render.Options) error { return render.IndexAI(w, report, o.format, opts) })
}
