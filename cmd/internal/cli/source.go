package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/internal/format/date"
)

// Source holds the flags that say where one site's replies come from.
type Source struct {
	Network
	Replay, Record string
	Now            string
	// BaseURL is set by commands that take folders and previews.
	BaseURL string
}

// Register adds the flags, but for BaseURL's, to a command.
func (s *Source) Register(cmd *cobra.Command) {
	s.Network.Register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&s.Replay, "replay", "", "answer every request from a HAR or txtar `FILE`")
	flags.StringVar(&s.Record, "record", "", "save every exchange to `FILE`, as HAR, or as txtar if it ends in .txtar")
	flags.StringVar(&s.Now, "now", "", "judge dates as at `TIME`, such as 2026-10-01T00:00:00Z")
}

// A Target is a site that is ready to be read.
type Target struct {
	// URL is the one to pass to the library.
	URL string
	Now time.Time
	// Options holds the Fetcher, user agent, headers and limits.
	fetch.Options
	// Live means that the replies are the real site's and are not being recorded,
	// so that look-ups which no recording holds, such as DNS, may be made.
	Live bool
	// Folder means that the site is a folder, and Pageless that it has no page for URL.
	Folder, Pageless bool

	dir      string // of a folder
	files    fs.FS
	recorder *fixture.Recorder
	record   string
	release  func() error
}

// Open prepares the site at typed, which may be empty if a fixture names its own.
func (s *Source) Open(typed string) (*Target, error) {
	return s.open(typed, func(t *Target) error { return s.connect(t, typed) })
}

func (s *Source) open(typed string, connect func(*Target) error) (*Target, error) {
	header, err := s.Header()
	if err = cmp.Or(err, CheckDestination("--record", s.Record)); err != nil {
		return nil, err
	}
	t := &Target{URL: typed, Options: fetch.Options{UserAgent: s.UserAgent, Header: header, Limits: s.Limits}, record: s.Record}
	if t.Now, err = ParseNow(s.Now); err != nil {
		return nil, err
	}
	if s.Replay != "" {
		connect = s.replay
	}
	if err := connect(t); err != nil {
		return nil, err
	}
	if t.Now.IsZero() {
		t.Now = time.Now().UTC().Truncate(time.Second)
	}
	if s.Record != "" {
		t.recorder = fixture.NewRecorder(t.Fetcher)
		t.Fetcher, t.Live = t.recorder, false
	}
	return t, nil
}

// Spares refuses an output file that is also the recording being read or written.
func (s *Source) Spares(output string) error {
	for flag, name := range map[string]string{"--replay": s.Replay, "--record": s.Record} {
		a, errA := filepath.Abs(name)
		b, errB := filepath.Abs(output)
		if name != "" && errA == nil && errB == nil && a == b {
			return fmt.Errorf("--output would overwrite the recording %s of %s; give another name", name, flag)
		}
	}
	return nil
}

// ParseNow reads the value of --now. An empty one is the zero time.
func ParseNow(text string) (time.Time, error) {
	now, ok := date.Parse(text)
	if !ok && text != "" {
		return now, fmt.Errorf("--now %q is not a time; give one such as 2026-10-01T00:00:00Z", text)
	}
	return now, nil
}

func (s *Source) replay(t *Target) error {
	recording, err := fixture.Open(s.Replay)
	if err != nil {
		return fmt.Errorf("--replay: %w", err)
	}
	if t.URL = cmp.Or(t.URL, recording.URL); t.URL == "" {
		return fmt.Errorf("%s names no URL of its own; give the one to read from it", s.Replay)
	}
	if t.Now.IsZero() {
		t.Now = recording.Now
	}
	t.Fetcher = recording
	// A preview was recorded under its public origin.
	if s.BaseURL != "" {
		t.URL, err = rebase(t.URL, s.BaseURL)
	}
	return err
}

// connect allows those of trusted that are on loopback.
func (s *Source) connect(t *Target, trusted ...string) error {
	if strings.TrimSpace(t.URL) == "" {
		return errors.New("give the site's URL, such as https://example.com")
	}
	opts, err := s.HTTPOptions(trusted...)
	if err != nil {
		return err
	}
	guarded := fetch.NewHTTP(opts)
	t.Fetcher, t.Live, t.release = guarded, true, guarded.Close
	if s.BaseURL != "" {
		return t.preview(s.BaseURL)
	}
	return nil
}

// Close saves the recording, if one was asked for, and ends the connections. Call
// it whether or not the work succeeded: a failure is worth replaying too.
func (t *Target) Close() error {
	var err error
	if t.recorder != nil {
		if err = t.recorder.Save(t.record, fixture.Info{URL: t.URL, Now: t.Now}); err != nil {
			err = fmt.Errorf("--record: %w", err)
		}
	}
	if t.release != nil {
		err = errors.Join(err, t.release())
	}
	return err
}
