package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/axo"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/llm/anthropic"
	"github.com/readiness/readiness/llm/openai"
)

const modelAdvice = "give --model anthropic/NAME with ANTHROPIC_API_KEY set, or --model openai/NAME with OPENAI_API_KEY set " +
	"(for Ollama, llama.cpp or vLLM set OPENAI_BASE_URL, such as http://localhost:11434/v1, and give the server a context of 64000 tokens, as with OLLAMA_CONTEXT_LENGTH)"

// grading holds the flags of the commands that use models.
type grading struct {
	models   []string
	judge    string
	minScore float64
}

func (g *grading) register(cmd *cobra.Command, opts *axo.Options) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&g.models, "model", "m", nil, "use `PROVIDER/NAME`, where PROVIDER is anthropic or openai; may be repeated (default $AXO_MODEL)")
	flags.StringVar(&g.judge, "judge", "", "grade with `PROVIDER/NAME` (default the first model)")
	flags.Float64Var(&g.minScore, "min-score", 0, "exit 1 if the score is below `N`, and 2 if the result is partial")
	flags.IntVar(&opts.Parallel, "parallel", 0, "work on `N` attempts at once (default 4, or 1 if tasks may write)")
	flags.IntVar(&opts.Budget.Tokens, "max-tokens", 0, "stop after about `N` tokens in all (default 10000000)")
}

// apply puts the models and the reporting of progress into opts.
func (g *grading) apply(opts *axo.Options, progress *cli.Progress, needsRunner bool) (err error) {
	if !(g.minScore >= 0 && g.minScore <= 100) {
		return errors.New("--min-score must be from 0 to 100")
	}
	names := g.models
	if len(names) == 0 {
		names = strings.FieldsFunc(os.Getenv("AXO_MODEL"), func(r rune) bool { return r == ',' || r == ' ' })
	}
	if len(names) == 0 && (needsRunner || g.judge == "") {
		return errors.New("no model is configured: " + modelAdvice + `. "axo surface URL" needs no model`)
	}
	for _, name := range names {
		model, err := openModel(name)
		if err != nil {
			return err
		}
		opts.Models = append(opts.Models, model)
	}
	if g.judge != "" {
		opts.Judge, err = openModel(g.judge)
	}
	opts.Progress = func(e axo.Event) { progress.Println(describe(e)) }
	return err
}

func openModel(name string) (model axo.Model, err error) {
	model.Name = strings.TrimSpace(name)
	switch provider, own, _ := strings.Cut(model.Name, "/"); {
	case own != "" && provider == "anthropic":
		model.LLM, err = anthropic.New(own, anthropic.Options{})
	case own != "" && provider == "openai":
		model.LLM, err = openai.New(own, openai.Options{})
	default:
		err = fmt.Errorf("the model %q is not understood: %s", name, modelAdvice)
	}
	return model, err
}

func describe(e axo.Event) string {
	a := e.Attempt
	if a == nil {
		return string(e.Stage)
	}
	own, all := a.Usage, e.Usage
	return fmt.Sprintf("[%d/%d] %s %s %s: %s, %d tokens (%d in all)", e.Done, e.Total, a.Task, e.Mode, e.Model,
		strings.TrimSpace(strings.ReplaceAll(string(a.Status), "_", " ")+" "+string(a.Category)),
		own.Input+own.Output+own.CacheRead+own.CacheWrite, all.Input+all.Output+all.CacheRead+all.CacheWrite)
}

// conclude writes the result, and holds it against the gate.
func (g *grading) conclude(cmd *cobra.Command, out *output, r *axo.Result) error {
	if err := out.write(cmd, r); err != nil {
		return err
	}
	switch {
	case r.Score == nil:
		return errors.New("no attempt could be graded; the report's notes say why")
	case r.Partial && cmd.Flags().Changed("min-score"):
		return errors.New("the result is partial, so --min-score cannot be judged; run again to finish it")
	case r.Score.Overall < g.minScore:
		return cli.Missed{fmt.Sprintf("the score is %.1f, below --min-score %g", r.Score.Overall, g.minScore)}
	}
	return nil
}
