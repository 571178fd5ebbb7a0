package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/frontend/auditflags"
	"github.com/readiness/readiness/internal/text/idmatch"
	"github.com/readiness/readiness/internal/text/safetext"
)

// gateFlags build a readiness.Gate.
type gateFlags struct {
	readiness.Gate
	baseline string
}

func (g *gateFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&g.MinScore, "min-score", 0, "exit 1 if the score is below `N`")
	flags.IntVar(&g.MinLevel, "min-level", 0, "exit 1 if the level is below `N`")
	auditflags.IDs(flags, &g.FailOn, "fail-on", "exit 1 if a check with one of these `IDS` or starts of ids fails, on any page")
	flags.StringVar(&g.baseline, "baseline", "", "exit 1 if a check is worse than in the JSON `REPORT`")
	auditflags.IDs(flags, &g.Waive, "waive", "spare these `IDS` in --fail-on and --baseline; the score stays as it is")
}

// load reads the baseline first, since --output may be about to replace it.
func (g *gateFlags) load(cmd *cobra.Command) (err error) {
	if g.MinScore < 0 || g.MinScore > 100 || g.MinLevel < 0 {
		return errors.New("--min-score must be from 0 to 100, and --min-level 0 or more")
	}
	if g.baseline != "" {
		if g.Baseline, err = readReport(cmd, g.baseline); err != nil {
			return fmt.Errorf("--baseline: %w", err)
		}
	}
	return nil
}

func (g *gateFlags) asked() bool {
	return g.MinScore > 0 || g.MinLevel > 0 || len(g.FailOn) > 0 || g.Baseline != nil
}

// warnOfIdle says which of --fail-on could not have failed, as SIT-06 cannot on one page.
func (g *gateFlags) warnOfIdle(cmd *cobra.Command, report *readiness.Report) {
	var ran []string
	for _, result := range report.Checks {
		ran = append(ran, result.ID)
	}
	for _, pattern := range g.FailOn {
		named, _ := idmatch.Expand([]string{pattern}, ran) // one that names nothing is the gate's to refuse
		idle, why := 0, ""
		for _, result := range report.Checks {
			judgedPages := report.Site != nil && slices.Contains(report.Site.Checks, result.ID)
			if named[result.ID] && result.Status == check.NA && !result.Inconclusive && !judgedPages {
				idle, why = idle+1, result.Message
			}
		}
		if idle > 0 && idle == len(named) {
			cmd.PrintErrf("readiness: warning: --fail-on %s had nothing to judge. %s\n", pattern, safetext.Terminal(why))
		}
	}
}

func (g *gateFlags) judge(cmd *cobra.Command, report *readiness.Report) error {
	g.warnOfIdle(cmd, report)
	misses, err := g.Missed(report)
	var missed cli.Missed
	for _, miss := range misses {
		missed = append(missed, miss.String())
	}
	switch {
	case err != nil && len(missed) > 0:
		return fmt.Errorf("%s\n%w", missed.Error(), err)
	case len(missed) > 0:
		return missed
	}
	return err
}
