package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/cmd/readiness/internal/mcpserver"
)

func newMCP() *cobra.Command {
	var source cli.Source
	var dir string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools audit, explain, markdown and diff to a coding agent",
		Long: `Serve the tools audit, explain, markdown and diff to a coding agent, over MCP on standard
input and output.

A model chooses what to audit. So private addresses, localhost among them, need
--allow-private, and folders and stored reports must lie under --root.`,
		Example: "  claude mcp add readiness -- readiness mcp --root .",
		Args:    cli.Args(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := source.HTTPOptions(); err != nil {
				return err
			}
			var root *os.Root
			if dir != "" {
				absolute, err := filepath.Abs(dir)
				if err == nil {
					root, err = os.OpenRoot(absolute)
				}
				if err != nil {
					return fmt.Errorf("--root: %w", err)
				}
				defer root.Close()
			}
			input, closes := cmd.InOrStdin().(io.ReadCloser)
			if !closes {
				input = io.NopCloser(cmd.InOrStdin())
			}
			err := mcpserver.New(cmd.Root().Version, source, root).Run(cmd.Context(), &mcp.IOTransport{Reader: input, Writer: keptOpen{cmd.OutOrStdout()}})
			if cmd.Context().Err() != nil {
				return nil // a signal is one of the two ways in which a client ends its server
			}
			return err
		},
	}
	// There is no --header: it would go to whichever site the model chose.
	source.RegisterReach(cmd)
	cmd.Flags().StringVar(&dir, "root", "", "let the tools read build folders and stored reports under `DIR`")
	return cmd
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
