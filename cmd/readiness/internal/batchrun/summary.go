package batchrun

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/cmd/readiness/internal/batchfile"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/score"
)

const commonest = 10

// A Summary tallies results in constant memory, and the same in any order.
type Summary struct {
	gate    readiness.Gate
	took    time.Duration
	earlier int // of the results, those from an earlier run

	results, audited, inconclusive int
	missed, unjudged               int
	// An outage can raise a score, so these three leave out inconclusive ones.
	scores   [101]int
	levels   map[int]int
	scorings map[string]bool

	failures map[string]int // by check id
}

func newSummary(gate readiness.Gate) *Summary {
	return &Summary{gate: gate, levels: map[int]int{}, scorings: map[string]bool{}, failures: map[string]int{}}
}

// add counts an entry, and returns why an audited site does not meet the gate.
func (s *Summary) add(e batchfile.Entry) (verdict string) {
	if s.results++; !e.Audited {
		return ""
	}
	s.audited++
	for _, id := range e.Failed {
		s.failures[id]++
	}
	if e.Score.Inconclusive {
		s.inconclusive++
	} else {
		s.addScore(e.Score)
	}
	if !s.gated() {
		return ""
	}
	switch missed, err := s.gate.Missed(&readiness.Report{Score: e.Score}); {
	case err != nil:
		s.unjudged++
		return err.Error()
	case len(missed) > 0:
		s.missed++
		said := make([]string, len(missed))
		for i, miss := range missed {
			said[i] = miss.Message
		}
		return strings.Join(said, "; ")
	}
	return ""
}

func (s *Summary) addScore(got score.Score) {
	if got.Overall != nil {
		s.scores[min(max(*got.Overall, 0), 100)]++
	}
	if got.Level != nil {
		s.levels[*got.Level]++
	}
	if got.Partial {
		got.Version += " (partial)"
	}
	s.scorings[got.Version] = true
}

func (s *Summary) gated() bool { return s.gate.MinScore > 0 || s.gate.MinLevel > 0 }

// Err is the verdict on a batch that ran to its end. Without a gate, it is enough
// that some site was audited. A gate vouches for every site, so one that it cannot
// judge is an error, and otherwise a miss is a cli.Missed.
func (s *Summary) Err() error {
	missed := cli.Missed{fmt.Sprintf("%d of %s missed the gate", s.missed, prose.Count(s.results, "site"))}
	switch open := s.unjudged + s.results - s.audited; {
	case s.audited == 0:
		return errors.New("no site could be audited")
	case s.gated() && open > 0:
		return fmt.Errorf("%s, and %d could not be judged: not audited, or with no conclusive score", missed[0], open)
	case s.missed > 0:
		return missed
	}
	return nil
}

// Lines returns the summary as text.
func (s *Summary) Lines() []string {
	if s.results == 0 {
		return nil
	}
	first := fmt.Sprintf("%s: %d audited, %d not", prose.Count(s.results, "site"), s.audited, s.results-s.audited)
	if s.earlier > 0 {
		first += fmt.Sprintf("; %d from before", s.earlier)
	}
	if made := s.results - s.earlier; made > 0 && s.took > 0 {
		first += fmt.Sprintf("; %d in %s, %s", made, s.took.Round(10*time.Millisecond), rate(int64(made), s.took))
	}
	lines := []string{first}
	if s.inconclusive > 0 {
		lines = append(lines, fmt.Sprintf("Left out of the scores and levels as inconclusive: %d", s.inconclusive))
	}
	if len(s.scorings) > 1 {
		lines = append(lines, "These scores do not compare, as the options changed: "+prose.List(slices.Sorted(maps.Keys(s.scorings))))
	}
	return slices.Concat(lines, s.scoreLines(), s.levelLines(), s.failureLines())
}

func (s *Summary) scoreLines() []string {
	var bands [5]int
	count, sum := 0, 0
	for value, n := range s.scores {
		count, sum = count+n, sum+value*n
		bands[min(value/20, 4)] += n
	}
	if count == 0 {
		return nil
	}
	// nth returns the nth lowest score, from 1.
	nth := func(n int) int {
		return slices.IndexFunc(s.scores[:], func(here int) bool { n -= here; return n <= 0 })
	}
	lines := []string{"", fmt.Sprintf("Scores: lowest %d, median %g, mean %.1f, highest %d",
		nth(1), float64(nth((count+1)/2)+nth(count/2+1))/2, float64(sum)/float64(count), nth(count))}
	for i, name := range [...]string{"0-19", "20-39", "40-59", "60-79", "80-100"} {
		lines = append(lines, s.share(name, bands[i], count, strings.Repeat("#", (barWidth*bands[i]+count-1)/count)))
	}
	return lines
}

func (s *Summary) levelLines() []string {
	count := 0
	for _, n := range s.levels {
		count += n
	}
	if count == 0 {
		return nil
	}
	lines := []string{"", "Levels"}
	for i, level := range score.Default().Levels {
		lines = append(lines, s.share(fmt.Sprint("Level ", i), s.levels[i], count, level.Name))
	}
	return lines
}

func (s *Summary) failureLines() []string {
	if len(s.failures) == 0 {
		return nil
	}
	ids := slices.SortedFunc(maps.Keys(s.failures), func(a, b string) int {
		return cmp.Or(s.failures[b]-s.failures[a], strings.Compare(a, b))
	})
	titles := map[string]string{}
	for _, info := range readiness.Checks() {
		titles[info.ID] = info.Title
	}
	lines := []string{"", "Commonest failures"}
	for _, id := range ids[:min(len(ids), commonest)] {
		lines = append(lines, s.share(id, s.failures[id], s.audited, titles[id]))
	}
	return lines
}

func (s *Summary) share(name string, n, of int, remark string) string {
	width := len(fmt.Sprint(s.results))
	return strings.TrimRight(fmt.Sprintf("  %-8s %*d %4d%%  %s", name, width, n, (200*n+of)/(2*of), remark), " ")
}
