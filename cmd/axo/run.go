package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/cmd/internal/cli"
)

const defaultCacheDir = ".axo"

func newRun() *cobra.Command {
	var s service
	var g grading
	var p planning
	var out output
	cmd := &cobra.Command{
		Use:   "run URL",
		Short: "Have a model try tasks against a service, and score it",
		Long: `Have a model write tasks for a service, try each and judge the traces. This can cost millions of tokens.

Results are kept in --cache-dir. An unchanged service is not run again, and an interrupted run goes on where it stopped.
With --plan it stops once the tasks are written; edit them if you like, and run them with --from-plan.
anthropic/NAME reads ANTHROPIC_API_KEY. openai/NAME reads OPENAI_API_KEY and, for another server, OPENAI_BASE_URL.
A local model needs a context of 64000 tokens, which Ollama takes from OLLAMA_CONTEXT_LENGTH.`,
		Example: `  axo run https://example.com --model anthropic/NAME --plan
  axo run https://example.com --model anthropic/NAME --credential 'Authorization: Bearer ${KEY}'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			progress := cli.NewProgress(cmd)
			if err := g.apply(&s.opts, progress, true); err != nil {
				return err
			}
			if err := p.load(&s.opts, out.name); err != nil {
				return err
			}
			return s.visit(args, func(url string, opts axo.Options) error {
				if p.stop {
					return prepare(cmd, url, opts, &out)
				}
				result, err := axo.Evaluate(cmd.Context(), url, opts)
				if err != nil {
					return err
				}
				if opts.CacheDir != "" && result.Reused != axo.ReusedResult {
					progress.Println("the result and its traces are kept in " + opts.CacheDir)
				}
				return g.conclude(cmd, &out, result)
			})
		},
	}
	s.register(cmd)
	g.register(cmd, &s.opts)
	out.register(cmd)
	p.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&s.opts.AllowWrites, "allow-writes", false, "let tasks create, change and delete things; implies --allow-registration")
	flags.BoolVar(&s.opts.Force, "force", false, "ignore stored results and tasks")
	flags.StringVar(&s.opts.CacheDir, "cache-dir", defaultCacheDir, "keep results in `DIR`; \"\" keeps none")
	flags.Int64SliceVar(&s.opts.Seeds, "seed", nil, "run every task once with seed `N`; several give a range")
	flags.IntVar(&s.opts.Tasks, "tasks", 0, "write about `N` tasks (default 20)")
	flags.IntVar(&s.opts.Budget.TaskSteps, "task-steps", 0, "fail an attempt after `N` tool calls (default 25)")
	flags.IntVar(&s.opts.Budget.TaskTokens, "task-tokens", 0, "fail an attempt after `N` tokens (default 500000)")
	flags.DurationVar(&s.opts.Budget.TaskTime, "task-timeout", 0, "end an attempt after `DURATION` (default 10m)")
	flags.Lookup("seed").DefValue = ""
	return cmd
}

func newRegrade() *cobra.Command {
	var opts axo.Options
	var g grading
	var out output
	cmd := &cobra.Command{
		Use:   "regrade FILE",
		Short: "Judge a stored result's traces again, without touching the service",
		Args:  cli.Args("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := g.apply(&opts, cli.NewProgress(cmd), false); err != nil {
				return err
			}
			result, err := axo.Load(args[0])
			if err == nil {
				result, err = axo.Regrade(cmd.Context(), result, opts)
			}
			if err != nil {
				return err
			}
			return g.conclude(cmd, &out, result)
		},
	}
	g.register(cmd, &opts)
	out.register(cmd)
	return cmd
}

func newRank() *cobra.Command {
	var fieldFile string
	var out output
	cmd := &cobra.Command{
		Use:   "rank [FILE|DIR]...",
		Short: "Order stored results into a leaderboard (default: those in " + defaultCacheDir + ")",
		RunE: func(cmd *cobra.Command, args []string) error {
			results, err := loadResults(args)
			if err != nil {
				return err
			}
			field, err := loadField(fieldFile)
			if err != nil {
				return err
			}
			return out.write(cmd, axo.Rank(results, field))
		},
	}
	cmd.Flags().StringVar(&fieldFile, "field", "", "blend in the field records of a JSON Lines `FILE`")
	out.register(cmd)
	return cmd
}

func loadResults(names []string) ([]*axo.Result, error) {
	if _, err := os.Stat(defaultCacheDir); len(names) == 0 && !errors.Is(err, fs.ErrNotExist) {
		names = []string{defaultCacheDir}
	}
	var results []*axo.Result
	for _, name := range names {
		found := make([]*axo.Result, 1)
		info, err := os.Stat(name)
		if err == nil && info.IsDir() {
			found, err = axo.LoadDir(name)
		} else if err == nil {
			found[0], err = axo.Load(name)
		}
		if err != nil {
			return nil, err
		}
		results = append(results, found...)
	}
	if len(results) == 0 {
		return nil, errors.New(`there is no result to rank; make one with "axo run", or name its file or folder`)
	}
	return results, nil
}

func loadField(name string) ([]axo.FieldRecord, error) {
	if name == "" {
		return nil, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--field: %w", err)
	}
	defer file.Close()
	records, err := axo.ReadFieldRecords(file)
	if err == nil && len(records) == 0 {
		err = errors.New("it holds no record")
	}
	if err != nil {
		return nil, fmt.Errorf("--field: %s: %w", name, err)
	}
	return records, nil
}
