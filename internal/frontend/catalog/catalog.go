// Package catalog describes the built-in checks and the rules of index-ai, for the
// command and the manual.
package catalog

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/idmatch"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/score"
)

// An Entry is a check with its place in the default scoring model.
type Entry struct {
	check.Info
	// Group is the name of the check's layer, or else of its family.
	Group string `json:"group"`
	// Weight is 0 for a check that is not scored.
	Weight   int               `json:"weight"`
	Critical score.Criticality `json:"critical,omitempty"`
}

var families = map[string]string{"CAP": "Capabilities", "MLI": "Legibility", "PRO": "Agent protocols", "IAI": "index-ai"}

// Find returns the entries that the patterns name. With none it returns every
// check, but not the many rules of index-ai.
func Find(patterns []string) ([]Entry, error) {
	entries := checks()
	if len(patterns) == 0 {
		return entries, nil
	}
	for _, rule := range indexai.Rules() {
		why := "A site that breaks it gets a " + string(rule.Severity) + "."
		if rule.Denies != "" {
			why = "A site that breaks it fails, and cannot reach level " + string(rule.Denies) + "."
		}
		entries = append(entries, Entry{Group: families["IAI"], Info: check.Info{
			ID: rule.ID, Title: rule.Title, Rule: rule.Passes, Why: why, Fix: rule.Fix,
			Source: "index-ai 1.0, by Jordach Makaya", Statuses: []check.Status{check.Pass, check.Status(rule.Severity)},
		}})
	}
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	named, err := idmatch.Expand(patterns, ids)
	return slices.DeleteFunc(entries, func(e Entry) bool { return !named[e.ID] }), err
}

func checks() (entries []Entry) {
	model := score.Default()
	for _, info := range readiness.Checks() {
		family, _, _ := strings.Cut(info.ID, "-")
		entry := Entry{Info: info, Group: families[family]}
		for _, layer := range model.Layers {
			if i := slices.IndexFunc(layer.Checks, func(c score.Check) bool { return c.ID == info.ID }); i >= 0 {
				entry.Group, entry.Weight, entry.Critical = layer.Name, layer.Checks[i].Weight, layer.Checks[i].Critical
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// Scoring says what the check is worth, as in "weight 3, critical".
func (e Entry) Scoring() string {
	if e.Weight == 0 {
		return "not scored"
	}
	critical := map[score.Criticality]string{score.OnFail: ", critical", score.WhenSevere: ", can be critical"}
	return fmt.Sprintf("weight %d%s", e.Weight, critical[e.Critical])
}

// WriteJSON writes the entries as an array.
func WriteJSON(w io.Writer, entries []Entry) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(entries)
}

// WriteList writes a line an entry.
func WriteList(w io.Writer, entries []Entry) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.ID, e.Title, e.Group, e.Scoring())
	}
	return table.Flush()
}

// WriteDetails writes all that is known of each entry, wrapped to a width.
func WriteDetails(w io.Writer, entries []Entry, width int) error {
	if width <= 0 || width > 100 {
		width = 100
	}
	var b strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&b, "\n%s  %s (%s, %s)\n", e.ID, e.Title, e.Group, e.Scoring())
		for _, part := range [][2]string{{"Rule", e.Rule}, {"Why", e.Why}, {"Fix", e.Fix}, {"Source", e.Source}} {
			fmt.Fprintf(&b, "  %-7s %s\n", part[0], strings.Join(prose.Wrap(part[1], width-10), "\n"+strings.Repeat(" ", 10)))
		}
	}
	_, err := io.WriteString(w, strings.TrimPrefix(b.String(), "\n"))
	return err
}
