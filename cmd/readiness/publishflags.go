package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/format/date"
	"github.com/readiness/readiness/internal/frontend/auditflags"
	"github.com/readiness/readiness/publish"
)

// registerPublishing adds the flags that generate and serve share.
func registerPublishing(cmd *cobra.Command, opts *publish.Options) {
	flags := cmd.Flags()
	permission := func(into *indexai.Permission, name, usage string) {
		flags.Func(name, "`yes|no`: "+usage, func(value string) (err error) {
			*into, err = parsePermission(value)
			return err
		})
	}
	permission(&opts.Usage.Training, "training", "whether the content may be used to train models (required)")
	permission(&opts.Usage.Search, "search", "whether it may be indexed for search (default: as the site says)")
	permission(&opts.Usage.Summarization, "summarization", "whether it may be summarised (default: as the site says)")
	permission(&opts.Usage.AgentNavigation, "agent-navigation", "whether agents may browse it for a person (default: as the site says)")
	permission(&opts.Usage.Citation, "citation", "whether it may be cited (default: unstated)")
	permission(&opts.Usage.CommercialReuse, "commercial-reuse", "whether it may be reused commercially (default: unstated)")
	flags.Func("updated", "the `TIME` of the last real edit, for pages without a date of their own", func(value string) error {
		var ok bool
		if opts.Updated, ok = date.Parse(value); !ok {
			return errors.New("give a time such as 2026-10-01 or 2026-10-01T09:30:00Z")
		}
		return nil
	})
	flags.StringVar(&opts.Name, "name", "", "the site's `NAME` (default: what its pages say)")
	flags.StringVar(&opts.Description, "description", "", "a `SENTENCE` about the site (default: the homepage's)")
	flags.Func("pages", "read `all|N` pages (default: all for generate, 10000 for serve)", func(value string) error {
		if auditflags.SetPages(&opts.Pages, value) != nil || opts.Pages.Sample {
			return fmt.Errorf("give all, or a number from 1 to %d", readiness.AllPages)
		}
		return nil
	})
	auditflags.RegisterChoice(flags, &opts.Pages)
}

func parsePermission(text string) (indexai.Permission, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "yes", "y", "true":
		return indexai.Allowed, nil
	case "no", "n", "false":
		return indexai.Denied, nil
	case "ask", string(indexai.OnRequest):
		return indexai.OnRequest, nil
	}
	return "", errors.New("give yes or no, or ask if it needs your permission")
}

// settleTraining asks a person at a terminal what --training did not say.
func settleTraining(cmd *cobra.Command, usage *indexai.UsagePreferences) error {
	if usage.Training != "" {
		return nil
	}
	if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		usage.Training = askTraining(in, cmd.ErrOrStderr())
	}
	if usage.Training == "" {
		return fmt.Errorf("give --training yes or --training no: the manifest states it, and %w", publish.ErrTraining)
	}
	return nil
}

// askTraining asks until it is answered, or the input ends.
func askTraining(in io.Reader, out io.Writer) indexai.Permission {
	for lines := bufio.NewScanner(in); ; {
		fmt.Fprint(out, "May this site's content be used to train AI models? (yes/no) ")
		if !lines.Scan() {
			fmt.Fprintln(out)
			return ""
		}
		if answer, err := parsePermission(lines.Text()); err == nil {
			return answer
		}
	}
}

// errUndated words publish.ErrUndated for the command.
var errUndated = fmt.Errorf(`%w; give the time of the last edit, as in --updated 2026-10-01 or --updated "$(git log -1 --format=%%cI)"`, publish.ErrUndated)
