package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/frontend/auditflags"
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
	auditflags.IDs(flags, &g.FailOn, "fail-on", "exit 1 if a check with one of these `IDS` or starts of ids fails")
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

func (g *gateFlags) judge(report *readiness.Report) error {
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
