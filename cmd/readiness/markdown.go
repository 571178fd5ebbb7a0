package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/markdown"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/render"
)

type markdownCommand struct {
	source cli.Source
	output outputFlags
}

func newMarkdown() *cobra.Command {
	var c markdownCommand
	cmd := &cobra.Command{
		Use:   "markdown URL|FILE",
		Short: "Print a page's main content as Markdown",
		Long:  `Print a page's main content as Markdown. The file "-" is standard input.`,
		Example: `  readiness markdown example.com/pricing
  readiness markdown saved.html --base-url https://example.com/pricing --format text`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && c.source.Replay != "" {
				return nil
			}
			return cli.Args("one URL or file")(cmd, args)
		},
		RunE: c.run,
	}
	c.source.Register(cmd)
	cmd.Flags().StringVar(&c.source.BaseURL, "base-url", "", "the public `URL` that a file or a preview stands for")
	c.output.register(cmd, []render.Format{render.Markdown, render.Text})
	_ = cmd.Flags().MarkHidden("verbose") // there is nothing more to show
	return cmd
}

func (c *markdownCommand) run(cmd *cobra.Command, args []string) error {
	if c.output.format == "" && strings.EqualFold(filepath.Ext(c.output.file), ".txt") {
		c.output.format = render.Text
	}
	if err := cmp.Or(c.output.settle(), c.source.Spares(c.output.file)); err != nil {
		return err
	}
	p, err := c.read(cmd, strings.Join(args, ""))
	if err != nil {
		return err
	}
	content, err := markdown.Extract(cmd.Context(), p)
	if err != nil {
		return err
	}
	write := content.Markdown
	if c.output.format == render.Text {
		write = content.Text
	}
	text := write()
	if content.Limit() != "" {
		cmd.PrintErrf("readiness: the page could not be converted whole: %s\n", content.Limit())
	} else if text == "" {
		cmd.PrintErrln("readiness: the page has no content; if scripts draw it, agents that run none see nothing either")
	}
	return cli.Write(cmd, c.output.file, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (c *markdownCommand) read(cmd *cobra.Command, typed string) (*page.Page, error) {
	if typed == "-" {
		return cli.ParsePage(cmd.Context(), "standard input", cmd.InOrStdin(), c.source.BaseURL)
	}
	info, err := os.Stat(typed)
	switch {
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; give one page, or use readiness generate for them all", typed)
	case err != nil && cli.NamesFile(typed):
		return nil, fmt.Errorf("there is no file %s", typed)
	case err != nil:
		return c.fetch(cmd.Context(), typed)
	}
	file, err := os.Open(typed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return cli.ParsePage(cmd.Context(), typed, file, c.source.BaseURL)
}

func (c *markdownCommand) fetch(ctx context.Context, typed string) (_ *page.Page, err error) {
	target, err := c.source.Open(typed)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	return target.Page(ctx)
}
