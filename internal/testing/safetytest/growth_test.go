package safetytest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/page"
)

// Ten times the input may cost ten times as much, and quadratic work costs a
// hundred. These factors lie between, with room for buffers that double.
const (
	mostMemoryGrowth = 20
	mostCPUGrowth    = 30
	// attempts is how often an excess must be measured before it is believed.
	attempts = 5
)

// superlinear measures a site at two sizes, a factor of ten apart, and says how it
// breaks a promise, or "". Load can spoil one measurement, but not all in a row.
func superlinear(small, large func() effort) (fault string) {
	for range attempts {
		a, b := small(), large()
		if b.allocated <= mostMemoryGrowth*a.allocated && b.cpu <= mostCPUGrowth*a.cpu && b.written <= promisedReportBytes {
			return ""
		}
		fault = fmt.Sprintf("%v; at ten times the size, %v", a, b)
	}
	return fault
}

// A trial is one of the project's cases with a few places in it to grow together,
// since work multiplies where a long value meets many others.
type trial struct {
	name, text string
	pumps      []pump
	crawls     bool
}

func newTrial(tb testing.TB, cases []string, seed uint64) trial {
	random := rand.New(rand.NewPCG(seed, 0))
	name := cases[random.IntN(len(cases))]
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	t := trial{name: fmt.Sprint("seed ", seed, ", ", filepath.Base(name)), text: string(data), crawls: seed%4 == 3 || strings.Contains(string(data), "--pages")}
	pumps := pumpsIn(t.text, random)
	for range min(3, len(pumps)) {
		p := pumps[random.IntN(len(pumps))]
		t.pumps, t.name = append(t.pumps, p), t.name+", "+p.name
	}
	return t
}

// at returns the measuring of the trial at a size, or nil if the pumps broke the fixture.
func (t trial) at(tb testing.TB, size int) func() effort {
	replay, err := fixture.Parse(t.name, []byte(pumped(t.text, t.pumps, size)))
	if err != nil || replay.URL == "" {
		return nil
	}
	opts := readiness.Options{Fetcher: replay, Browser: mirror{}}
	if t.crawls {
		opts.Pages.Sample = true
	}
	return func() effort { return effortOf(tb, replay.URL, opts) }
}

// A mirror is a browser that shows each page as it was served, so that VIS-01 has work to do.
type mirror struct{}

func (mirror) Render(ctx context.Context, _ *fetch.Session, served fetch.Reply) (page.Rendering, error) {
	p, err := page.Parse(ctx, served.Body, served.Header.Get("Content-Type"), served.URL)
	if err != nil {
		return page.Rendering{}, err
	}
	return page.Rendering{URL: served.URL, HTML: served.Body, Text: p.Text()}, nil
}

func projectCases(tb testing.TB) []string {
	cases, err := filepath.Glob("../../../testdata/cases/*/*.txtar")
	if err != nil || len(cases) == 0 {
		tb.Fatalf("no cases: %v", err)
	}
	return cases
}

// The cases give every check each of its statuses, so a new check is covered as soon as it has them.
func TestCostGrowsLinearlyWhateverGrows(t *testing.T) {
	const size = 20 << 10
	seeds, err := strconv.ParseUint(os.Getenv("READINESS_SOAK"), 10, 32)
	if err != nil {
		seeds = 80
	}
	if testing.Short() {
		seeds = 5
	}
	cases, measured := projectCases(t), uint64(0)
	for seed := range seeds {
		trial := newTrial(t, cases, seed)
		small, large := trial.at(t, size), trial.at(t, 10*size)
		if small == nil || large == nil {
			continue
		}
		measured++
		if fault := superlinear(small, large); fault != "" {
			t.Errorf("%s: %s", trial.name, fault)
		}
	}
	if measured < seeds/3 {
		t.Errorf("only %d of %d trials could be measured", measured, seeds)
	}
}
