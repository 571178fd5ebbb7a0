package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/frontend/auditflags"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/llm"
	"github.com/readiness/readiness/llm/openai"
)

type auditCommand struct {
	source   cli.Source
	output   outputFlags
	gate     gateFlags
	browser  browserFlags
	opts     readiness.Options
	snapshot bool
	model    string
}

func newAudit() *cobra.Command {
	var c auditCommand
	cmd := &cobra.Command{
		Use:   "audit URL|DIR",
		Short: "Audit a site, or a static site's build folder",
		Example: `  readiness audit example.com
  readiness audit example.com --pages sample
  readiness audit ./public --pages all --min-score 70 --fail-on DSC
  readiness audit localhost:3000 --base-url https://example.com
  readiness audit example.com --record site.har --output report.html`,
		Args: siteArgument(&c.source),
		RunE: c.run,
	}
	registerSource(cmd, &c.source)
	c.output.register(cmd, reportFormats)
	c.gate.register(cmd)
	c.browser.register(cmd)
	auditflags.Register(cmd.Flags(), &c.opts)
	cmd.Flags().BoolVar(&c.snapshot, "snapshot", false, "ask the model of --model one question about the site")
	cmd.Flags().StringVar(&c.model, "model", "", "the snapshot's model, as `openai/NAME`, at $OPENAI_BASE_URL with $OPENAI_API_KEY")
	return cmd
}

func registerSource(cmd *cobra.Command, source *cli.Source) {
	source.Register(cmd)
	cmd.Flags().StringVar(&source.BaseURL, "base-url", "", "the public `URL` that a folder or a preview stands for")
}

// siteArgument requires the site, unless a recording can name it.
func siteArgument(source *cli.Source) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && source.Replay != "" {
			return nil
		}
		return cli.Args("one URL or folder")(cmd, args)
	}
}

func (c *auditCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(c.output.settle(), c.source.Spares(c.output.file), c.gate.load(cmd), c.chooseModel(), c.browser.open(&c.opts)); err != nil {
		return err
	}
	defer c.browser.close()
	target, err := c.source.OpenSiteOrFolder(cmd.Context(), strings.Join(args, ""))
	if err != nil {
		return err
	}
	progress := cli.NewProgress(cmd)
	progress.Update("Auditing " + target.URL)
	opts := c.opts
	if pages := visit.Pages(opts.Pages); pages.Many() {
		opts.Pages.Progress = progress.Pages(target.URL, pages.Limit())
	} else {
		opts.Progress = func(done, total int) {
			progress.Update(fmt.Sprintf("Auditing %s: %d of %d checks", target.URL, done, total))
		}
	}
	report, err := target.Audit(cmd.Context(), opts)
	progress.Clear()
	closeErr := target.Close()
	if report == nil {
		return errors.Join(err, closeErr)
	}
	if err != nil {
		err = fmt.Errorf("%w; the report has the %s read so far", err, prose.Count(report.Site.Audited, "page"))
	}
	// The report is written even if its recording could not be.
	if err := errors.Join(c.output.report(cmd, report), closeErr, err); err != nil {
		return err
	}
	return c.gate.judge(cmd, report)
}

func (c *auditCommand) chooseModel() error {
	if !c.snapshot {
		if c.model != "" {
			return errors.New("--model is for the snapshot; add --snapshot")
		}
		return nil
	}
	name := cmp.Or(c.model, os.Getenv("READINESS_MODEL"))
	if name == "" || strings.HasPrefix(name, "anthropic/") {
		return errors.New("--snapshot needs a model at an OpenAI-compatible endpoint: give --model openai/NAME or set READINESS_MODEL, and set OPENAI_API_KEY or OPENAI_BASE_URL")
	}
	model, err := openai.New(strings.TrimPrefix(name, "openai/"), openai.Options{MaxRetries: 1})
	if err != nil {
		// A snapshot that cannot be taken says why in the report, and fails nothing.
		model = llm.Func(func(context.Context, *llm.Request) (*llm.Response, error) { return nil, err })
	}
	c.opts.SnapshotModel = model
	return nil
}
