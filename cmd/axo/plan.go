package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/cmd/internal/cli"
)

// planning holds the flags that part writing the tasks from running them.
type planning struct {
	stop bool
	from string
}

func (p *planning) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&p.stop, "plan", false, "stop after writing the tasks; show them with an estimate of the tokens, and save them to edit")
	cmd.Flags().StringVar(&p.from, "from-plan", "", "run the tasks of a `FILE` that --plan saved")
	cmd.MarkFlagsMutuallyExclusive("plan", "min-score")
}

func (p *planning) load(opts *axo.Options, output string) (err error) {
	if p.from == "" {
		return nil
	}
	if opts.Draft, err = axo.LoadDraft(p.from); err != nil {
		return fmt.Errorf("--from-plan: %w", err)
	}
	plan, _ := os.Stat(p.from)
	if report, _ := os.Stat(output); os.SameFile(plan, report) {
		return errors.New("--output would replace the file of --from-plan")
	}
	return nil
}

// prepare shows the tasks, and saves them as JSON unless they are shown as that.
func prepare(cmd *cobra.Command, url string, opts axo.Options, out *output) error {
	draft, err := axo.Prepare(cmd.Context(), url, opts)
	if err != nil {
		return err
	}
	if err := out.write(cmd, draft); err != nil || axo.Format(out.format) == axo.JSON || opts.Draft != nil || len(draft.Plan.Tasks) == 0 {
		return err
	}
	// An earlier plan may hold its owner's edits.
	name := "axo-plan.json"
	for n := 2; exists(name); n++ {
		name = fmt.Sprintf("axo-plan-%d.json", n)
	}
	if err := cli.Write(cmd, name, func(w io.Writer) error { return draft.Write(w, axo.JSON) }); err != nil {
		return err
	}
	cli.NewProgress(cmd).Println(fmt.Sprintf("the tasks are saved in %s; edit them if you like, and put --from-plan %[1]s in the place of --plan", name))
	return nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
