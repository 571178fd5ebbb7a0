// Command axo tells whether an AI agent can build on a service at the first
// attempt. See docs/axo.md, or run "axo help".
package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/cmd/internal/cli"
)

func main() { cli.Main(newRoot()) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "axo",
		Short: "Tell whether an AI agent can build on a service at the first attempt",
		Long: `Tell whether an AI agent, given only a service's root URL, can build on it at the first attempt.

Exit codes: 0 done, 1 below --min-score, 2 could not be done.`,
		Example: "  axo surface https://example.com\n  axo run https://example.com --model anthropic/NAME",
	}
	root.AddCommand(newSurface(), newRun(), newRegrade(), newRank())
	return root
}

// output holds the flags that say where a report goes.
type output struct {
	format format
	name   string
}

func (o *output) register(cmd *cobra.Command) {
	o.format = format(axo.Text)
	cmd.Flags().VarP(&o.format, "format", "f", "write text, json, markdown or html; without it, the extension of --output decides")
	cmd.Flags().StringVarP(&o.name, "output", "o", "", "write the report to `FILE`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("format") {
			_ = o.format.Set(strings.TrimPrefix(filepath.Ext(o.name), ".")) // any other extension means text
		}
		return cli.CheckDestination("--output", o.name)
	}
}

type report interface {
	Write(io.Writer, axo.Format) error
}

func (o *output) write(cmd *cobra.Command, r report) error {
	return cli.Write(cmd, o.name, func(w io.Writer) error { return r.Write(w, axo.Format(o.format)) })
}

type format axo.Format

func (f *format) String() string { return string(*f) }
func (*format) Type() string     { return "FORMAT" }

func (f *format) Set(text string) error {
	switch chosen := axo.Format(strings.ToLower(text)); chosen {
	case axo.Text, axo.JSON, axo.Markdown, axo.HTML:
		*f = format(chosen)
	case "md":
		*f = format(axo.Markdown)
	default:
		return errors.New("give text, json, markdown or html")
	}
	return nil
}
