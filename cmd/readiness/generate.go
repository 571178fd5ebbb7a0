package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/publish"
)

type generateCommand struct {
	source         cli.Source
	opts           publish.Options
	out, steps     string
	host           publish.Host
	check, verbose bool
}

func newGenerate() *cobra.Command {
	var c generateCommand
	cmd := &cobra.Command{
		Use:   "generate URL|DIR --out DIR",
		Short: "Write a site's Markdown, llms.txt and index-ai files",
		Long: `Write a site's Markdown, llms.txt and index-ai files, and audit the result.

--out may be the build folder itself. Only files that this command wrote are ever
replaced or removed.`,
		Example: `  readiness generate ./public --out ./public --training no
  readiness generate example.com --out agent-files --training no --steps next-steps.md`,
		Args: siteArgument(&c.source),
		RunE: c.run,
	}
	registerSource(cmd, &c.source)
	registerPublishing(cmd, &c.opts)
	flags := cmd.Flags()
	flags.Lookup("now").Usage = "stamp the files as generated at `TIME`, such as 2026-10-01T00:00:00Z"
	flags.StringVarP(&c.out, "out", "o", "", "write the files into `DIR`, which stands for the site's URL (required)")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "output" { // as the other commands spell -o
			return "out"
		}
		return pflag.NormalizedName(name)
	})
	flags.BoolVar(&c.check, "check", false, "write nothing, and exit 1 if anything would change")
	flags.StringVar(&c.steps, "steps", "", "save the next steps to `FILE` as Markdown, instead of printing them")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "name every file that changes, and every page left out")
	flags.Func("host", "give the headers for `HOST`: _headers, nginx, caddy, apache or vercel (default: the one in use, else all)", func(value string) error {
		c.host = publish.Host(strings.ToLower(strings.TrimSpace(value)))
		if c.host == "netlify" || c.host == "cloudflare" {
			c.host = publish.HeadersFile
		} else if !slices.Contains(publish.Hosts(), c.host) {
			return errors.New("give _headers (Netlify, Cloudflare Pages), nginx, caddy, apache or vercel")
		}
		return nil
	})
	return cmd
}

func (c *generateCommand) run(cmd *cobra.Command, args []string) (err error) {
	if c.out == "" {
		return errors.New("give --out DIR, the folder for the files; it may be the build folder itself")
	}
	typed := strings.Join(args, "")
	c.source.BaseURL = cmp.Or(c.source.BaseURL, cli.BaseFromSitemap(cmd.Context(), typed))
	target, err := c.source.OpenSiteOrFolder(cmd.Context(), typed)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	if target.Pageless {
		return fmt.Errorf("%s has no index.html; give the folder that the site is built into", typed)
	}
	if err := cmp.Or(cli.CheckDestination("--steps", c.steps), c.source.Spares(c.steps), checkStepsFile(c.steps), settleTraining(cmd, &c.opts.Usage)); err != nil {
		return err
	}
	switch out, err := os.OpenRoot(c.out); {
	case err == nil:
		defer out.Close()
		c.opts.Out = out.FS()
	case !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("--out: %w", err)
	}
	view, err := c.generate(cmd, target)
	if err != nil {
		return err
	}
	if target.Folder && c.source.BaseURL == "" && target.URL == cli.DefaultFolderOrigin+"/" {
		view.Notes = append(view.Notes, "The folder does not say where it is published, so the files link to "+target.URL+". Give --base-url before you publish them.")
	}
	if c.check {
		return c.compare(cmd, view)
	}
	return c.write(cmd, view)
}

func (c *generateCommand) generate(cmd *cobra.Command, target *cli.Target) (*publish.View, error) {
	progress := cli.NewProgress(cmd)
	defer progress.Clear()
	opts := c.opts
	opts.Fetcher, opts.UserAgent, opts.Header, opts.Limits, opts.Now = target.Fetcher, target.UserAgent, target.Header, target.Limits, target.Now
	if c.source.Now == "" && c.source.Replay == "" {
		opts.Now = time.Time{} // so that files which have not changed keep their stamp
	}
	opts.Pages.Progress = progress.Pages(target.URL, cmp.Or(opts.Pages.Max, readiness.AllPages))
	view, err := publish.Generate(cmd.Context(), target.URL, opts)
	switch {
	case errors.Is(err, publish.ErrUndated):
		return nil, errUndated
	case errors.Is(err, publish.ErrUnread):
		return nil, fmt.Errorf("%w\nnothing was written", err)
	}
	return view, err
}

func (c *generateCommand) compare(cmd *cobra.Command, view *publish.View) error {
	changes, err := view.Compare(c.out)
	if err != nil {
		return fmt.Errorf("--out %s: %w", c.out, err)
	}
	summary := generateSummary{view: view, out: c.out, changes: changes, dry: true, verbose: c.verbose}
	if err := cli.Write(cmd, "", summary.write); err != nil || changes.None() {
		return err
	}
	count := len(changes.Added) + len(changes.Changed) + len(changes.Removed)
	return cli.Missed{fmt.Sprintf("%s in %s would change; run the command without --check", prose.Count(count, "file"), c.out)}
}

func (c *generateCommand) write(cmd *cobra.Command, view *publish.View) error {
	// The audit goes first, since the folder may be the site.
	proof, err := view.Audit(cmd.Context())
	if err != nil {
		return fmt.Errorf("auditing the site: %w\nnothing was written", err)
	}
	summary := generateSummary{view: view, out: c.out, proof: proof, verbose: c.verbose, stepsFile: c.steps}
	if summary.changes, err = view.Write(c.out); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	summary.steps = view.Steps(proof.After, c.host)
	if err = checkStepsFile(c.steps); err == nil && c.steps != "" { // it may name a file just written
		err = cli.Write(cmd, c.steps, func(w io.Writer) error { return writeSteps(w, view, summary.steps) })
	}
	if err != nil {
		summary.stepsFile = ""
	}
	return cmp.Or(err, cli.Write(cmd, "", summary.write))
}

// checkStepsFile refuses a file that holds anything but the steps of an earlier run.
func checkStepsFile(name string) error {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to lose
	}
	held, err := os.ReadFile(name)
	if err == nil && !strings.HasPrefix(textfile.Decode(string(held)), stepsHeading) {
		err = fmt.Errorf("%s holds something other than next steps; give another name, or delete it", name)
	}
	if err != nil {
		return fmt.Errorf("--steps: %w", err)
	}
	return nil
}
