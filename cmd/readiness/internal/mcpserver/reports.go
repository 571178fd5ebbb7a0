package mcpserver

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/frontend/auditflags"
)

// maxKept is how many reports can be asked for again.
const maxKept = 16

var reportID = regexp.MustCompile(`^report-\d+$`)

// An audited is a report with the settings that gave it, which are zero for a stored one.
type audited struct {
	id       string
	report   *readiness.Report
	settings settings
}

// reports are the latest audits of one server.
type reports struct {
	mu     sync.Mutex
	count  int
	latest [maxKept]audited
}

func (r *reports) keep(report *readiness.Report, with settings) audited {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count++
	r.latest[r.count%maxKept] = audited{"report-" + strconv.Itoa(r.count), report, with}
	return r.latest[r.count%maxKept]
}

func (r *reports) find(id string) (audited, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range r.latest {
		if a.id == id {
			return a, nil
		}
	}
	return audited{}, fmt.Errorf("there is no %s: only the last %d of this server's reports are kept; audit the site again", id, maxKept)
}

// settings are the options of an audit that a model may choose.
type settings struct {
	Pages     pageCount `json:"pages,omitempty" jsonschema:"how much of the site to read: sample (a few pages of every template), all, or a number; by default the one page"`
	Include   []string  `json:"include,omitempty" jsonschema:"with pages, read only paths that match one of these patterns, such as /products/*"`
	Exclude   []string  `json:"exclude,omitempty" jsonschema:"with pages, leave out paths that match one of these patterns"`
	Only      []string  `json:"only,omitempty" jsonschema:"run only the checks with these ids or starts of ids, such as DSC or SEM-01"`
	Skip      []string  `json:"skip,omitempty" jsonschema:"leave out the checks with these ids or starts of ids"`
	Kind      string    `json:"kind,omitempty" jsonschema:"shop, service, docs, publisher or public; by default it is detected"`
	Localized bool      `json:"localized,omitempty" jsonschema:"accept pricing and action keywords in the page's own language"`
	BaseURL   string    `json:"base_url,omitempty" jsonschema:"the public URL that a folder or a preview stands for"`
}

// A pageCount is a word or a number, and a model may send the number as one.
type pageCount string

func (c *pageCount) UnmarshalJSON(data []byte) error {
	*c = pageCount(strings.Trim(string(data), `"`))
	return nil
}

// options reads the settings as the command reads its flags.
func (s settings) options() (opts readiness.Options, err error) {
	var flags []string
	for _, flag := range []struct {
		name   string
		values []string
	}{{"pages", []string{string(s.Pages)}}, {"include", s.Include}, {"exclude", s.Exclude}, {"only", s.Only}, {"skip", s.Skip}, {"kind", []string{s.Kind}}} {
		for _, value := range flag.values {
			if value != "" {
				flags = append(flags, "--"+flag.name+"="+value)
			}
		}
	}
	opts.Localized = s.Localized
	err = auditflags.Parse(flags, &opts)
	return opts, err
}

// report returns the report that target names, or audits the site that it names.
func (s *server) report(ctx context.Context, p *progress, target string, with settings) (audited, error) {
	var report *readiness.Report
	var err error
	switch target = strings.TrimSpace(target); {
	case reportID.MatchString(target):
		return s.kept.find(target)
	case strings.EqualFold(filepath.Ext(target), ".json") && !strings.Contains(target, "://"):
		report, err = s.readStored(target)
	default:
		report, err = s.auditSite(ctx, p, target, with)
	}
	if err != nil {
		return audited{}, err
	}
	return s.kept.keep(report, with), nil
}

func (s *server) readStored(typed string) (*readiness.Report, error) {
	file, err := s.open(typed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readiness.ReadReport(file)
}

func (s *server) auditSite(ctx context.Context, p *progress, typed string, with settings) (report *readiness.Report, err error) {
	opts, err := with.options()
	if err != nil {
		return nil, err
	}
	opts.Progress = func(done, total int) { p.step(ctx, fmt.Sprintf("%d of %d checks", done, total)) }
	opts.Pages.Progress = func(done, found int) { p.step(ctx, fmt.Sprintf("%d of %d pages", done, found)) }
	err = s.withSite(ctx, typed, with.BaseURL, func(target *cli.Target) error {
		report, err = target.Audit(ctx, opts)
		return err
	})
	return report, err
}
