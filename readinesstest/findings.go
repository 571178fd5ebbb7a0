package readinesstest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/internal/text/idmatch"
	"github.com/readiness/readiness/internal/text/safetext"
)

// NoFindings fails the test if a whole-site audit has a warning or a failure, on any page,
// of a check with one of these ids or starts of ids. With none given, any finding counts.
// It also fails if the report is of one page, if the given page is missing, or if an outage
// hid some pages.
func NoFindings(tb testing.TB, r *readiness.Report, ids ...string) {
	tb.Helper()
	if r.Site == nil {
		tb.Error(onePage)
		return
	}
	if len(ids) == 0 {
		ids = r.Site.Checks
	}
	watched, err := idmatch.Expand(ids, r.Site.Checks)
	if err != nil {
		tb.Errorf("of the checks that judged pages, %v", err)
	}
	if r.Site.Inconclusive {
		tb.Errorf("some pages could not be judged: %s", safetext.Terminal(strings.Join(hiddenPages(r.Site), "; ")))
	}
	for _, f := range r.Site.Findings {
		if watched[f.ID] {
			tb.Error(explainFinding(f) + grounds(f.Evidence, f.Fix))
		}
	}
}

const onePage = "the report is of one page; ask for more with Options.Pages, or --pages"

func hiddenPages(site *readiness.SiteReport) []string {
	const most = 5
	causes := slices.Clone(site.Notes)
	for _, p := range site.Pages {
		if p.Inconclusive && len(causes) < most {
			causes = append(causes, p.URL+": "+p.Problem)
		}
	}
	return causes
}

func explainFinding(f readiness.Finding) string {
	return safetext.Terminal(fmt.Sprintf("%s is %s in %s, first at %s: %s", f.ID, f.Status, f.Group, f.URLs[0], f.Message))
}

// siteKeys start the lines of a case that are about many pages.
var siteKeys = []string{"finding", "no-finding", "group"}

// unmetInSite returns how the report falls short of one such line, or "".
func unmetInSite(r *readiness.Report, key string, words []string) string {
	switch {
	case r.Site == nil:
		return onePage
	case key == "group":
		return wantGroup(r.Site, words)
	case key == "finding" && len(words) != 3 || key == "no-finding" && len(words) != 1:
		return `write "finding: ID STATUS N" or "no-finding: ID"`
	case !slices.Contains(r.Site.Checks, words[0]):
		return "no check of that id judged pages"
	}
	count, want := 0, "0"
	if key == "finding" {
		want = words[2]
	}
	var found []string
	for _, f := range r.Site.Findings {
		if f.ID != words[0] {
			continue
		}
		if found = append(found, explainFinding(f)); key == "no-finding" || string(f.Status) == words[1] {
			count += f.Count
		}
	}
	if strconv.Itoa(count) != want {
		return strings.Join(append([]string{"got " + strconv.Itoa(count)}, found...), "\n")
	}
	return ""
}

func wantGroup(site *readiness.SiteReport, urls []string) string {
	first := slices.IndexFunc(site.Pages, func(p readiness.PageResult) bool { return p.URL == urls[0] })
	if first < 0 {
		return urls[0] + " was not audited"
	}
	var got []string
	for _, p := range site.Pages {
		if p.Group == site.Pages[first].Group {
			got = append(got, p.URL)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(urls))) {
		return safetext.Terminal(fmt.Sprintf("the group %s has %s", site.Pages[first].Group, strings.Join(got, " ")))
	}
	return ""
}
