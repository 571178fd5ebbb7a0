package batchrun

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/cmd/readiness/internal/batchfile"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/score"
)

func scored(overall, level int, failed ...string) batchfile.Entry {
	return batchfile.Entry{Audited: true, Score: score.Score{Overall: &overall, Level: &level}, Failed: failed}
}

func TestSummary(t *testing.T) {
	doubtful := scored(99, 2, "X-02")
	doubtful.Score.Inconclusive = true
	s := newSummary(readiness.Gate{})
	for _, e := range []batchfile.Entry{scored(19, 0, "X-02", "X-03", "X-01"), scored(20, 0, "X-02"), scored(39, 1), scored(100, 2), doubtful, {}} {
		s.add(e)
	}
	s.earlier, s.took = 2, 8*time.Second
	got, _, _ := strings.Cut(strings.Join(s.Lines(), "\n"), "\nLevels")
	want := `6 sites: 5 audited, 1 not; 2 from before; 4 in 8s, 0.5 sites/s
Left out of the scores and levels as inconclusive: 1

Scores: lowest 19, median 29.5, mean 44.5, highest 100
  0-19     1   25%  #####
  20-39    2   50%  ##########
  40-59    0    0%
  60-79    0    0%
  80-100   1   25%  #####
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, want := range []string{"Level 0  2   50%", "Level 2  1   25%", "failures\n  X-02     3   60%\n  X-01     1   20%\n  X-03     1   20%"} {
		if got := strings.Join(s.Lines(), "\n"); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestAGateVouchesForEverySite(t *testing.T) {
	doubtful := scored(99, 2)
	doubtful.Score.Inconclusive = true
	for _, tc := range []struct {
		gate   readiness.Gate
		second batchfile.Entry
		want   int
	}{
		{readiness.Gate{}, batchfile.Entry{}, cli.ExitOK},
		{readiness.Gate{MinScore: 50, MinLevel: 1}, scored(50, 1), cli.ExitOK},
		{readiness.Gate{MinScore: 50}, scored(49, 1), cli.ExitMissed},
		{readiness.Gate{MinLevel: 1}, scored(90, 0), cli.ExitMissed},
		{readiness.Gate{MinScore: 50}, doubtful, cli.ExitFailed},
		{readiness.Gate{MinScore: 50}, batchfile.Entry{}, cli.ExitFailed},
	} {
		s, got := newSummary(tc.gate), cli.ExitOK
		s.add(scored(80, 2))
		s.add(tc.second)
		if err := s.Err(); errors.As(err, new(cli.Missed)) {
			got = cli.ExitMissed
		} else if err != nil {
			got = cli.ExitFailed
		}
		if got != tc.want {
			t.Errorf("%+v: got %v", tc, s.Err())
		}
	}
}

func TestTimeLeftGoesByThisRunsRate(t *testing.T) {
	var p progress
	p.skipped.Store(400)
	p.made.Store(100)
	if got, want := p.line(20*time.Second), "500 done, 5.0 sites/s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	p.total.Store(1000)
	p.failed.Store(3)
	if got, want := p.line(20*time.Second), "[##########----------] 500/1000, 5.0 sites/s, 1m40s left, 3 not audited"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

type silent struct{}

func (silent) Update(string)  {}
func (silent) Println(string) {}

func TestAnOutputThatFailsStopsTheBatch(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	job := Job{List: strings.NewReader(strings.Repeat("a.example\n", 100)), Format: batchfile.JSON{}, Stdout: closed, Display: silent{}}
	job.Options.Fetcher = fetch.FS("https://a.example", os.DirFS("../../../../examples/site"))
	if summary, err := Run(t.Context(), job); !errors.Is(err, io.ErrClosedPipe) || summary.results != 0 {
		t.Errorf("got %v, %v", summary.Lines(), err)
	}
}
