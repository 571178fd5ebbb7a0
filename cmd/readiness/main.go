// Command readiness tells how ready a website is for AI agents.
//
//	readiness audit https://example.com
//	readiness audit ./public --min-score 70
//
// It exits with 0 if the work was done and every gate was met, 1 if a gate was
// missed, and 2 if the work could not be done. Run "readiness help" for the rest.
package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
)

func main() { cli.Main(newRoot()) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "readiness",
		Short: "Tell how ready a website is for AI agents",
		Long: `Tell how ready a website is for AI agents.

Reports go to standard output; progress and errors go to standard error.
Exit codes: 0 done and gates met, 1 a gate missed, 2 the work could not be done.`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q; to audit a site, run: readiness audit URL (see readiness --help)", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.AddCommand(newAudit(), newIndexAI(), newBatch(), newDiff(), newRender(), newChecks(), newExplain(), newMCP(), newMarkdown(), newGenerate(), newServe())
	return root
}
