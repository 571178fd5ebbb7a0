package batchrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/cmd/readiness/internal/batchfile"
)

// keepFlags notes the flags of a file's first results, and holds later runs to them.
func (r *run) keepFlags(out *batchfile.Writer) {
	flags := r.decidingFlags()
	if r.summary.earlier == 0 {
		out.NoteFlags(flags)
	} else if earlier, known := out.Flags(); known && earlier != flags {
		r.Display.Println(fmt.Sprintf("warning: the flags have changed, so new results may not compare with those in %s. Before: %s. Now: %s.",
			r.Output, cmp.Or(earlier, "none"), cmp.Or(flags, "none")))
	}
}

// decidingFlags spells the flags that can change a result, in one way however they
// were typed. Of a header it gives only the name.
func (j *Job) decidingFlags() string {
	o := j.Options
	var flags []string
	add := func(name string, set bool, value any) {
		if set {
			flags = append(flags, strings.TrimSpace(fmt.Sprint("--", name, " ", value)))
		}
	}
	list := func(name string, values []string) {
		add(name, len(values) > 0, strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), ","))
	}
	ids := func(name string, values []string) {
		list(name, strings.Fields(strings.ToUpper(strings.Join(values, " "))))
	}
	ids("only", o.Only)
	ids("skip", o.Skip)
	ids("skip-criterion", slices.Collect(maps.Keys(o.Legibility.Skip)))
	add("pages", o.Pages.Sample, "sample")
	add("pages", o.Pages.Max > 0, o.Pages.Max)
	list("include", o.Pages.Include)
	list("exclude", o.Pages.Exclude)
	list("start", o.Pages.Start)
	add("ignore-robots", o.Pages.IgnoreRobots, "")
	add("localized", o.Localized, "")
	add("kind", o.Kind != "", o.Kind)
	add("audience", o.Legibility.Audience != "", o.Legibility.Audience)
	add("now", !o.Now.IsZero(), o.Now.UTC().Format(time.RFC3339))
	add("user-agent", o.UserAgent != "", o.UserAgent)
	add("header", len(o.Header) > 0, strings.Join(slices.Sorted(maps.Keys(o.Header)), ","))
	add("timeout", o.Limits.Total > 0, o.Limits.Total)
	add("request-timeout", o.Limits.Request > 0, o.Limits.Request)
	add("column", j.Column != "", j.Column)
	return strings.Join(flags, " ")
}
