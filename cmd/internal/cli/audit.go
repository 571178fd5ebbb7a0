package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/weburl"
)

// Audit audits the target. The report of a folder names its files.
func (t *Target) Audit(ctx context.Context, opts readiness.Options) (*readiness.Report, error) {
	if t.Pageless {
		return nil, fmt.Errorf("there is no index.html in %s; give the folder that the site's build writes", t.dir)
	}
	opts.Fetcher, opts.UserAgent, opts.Header, opts.Limits = t.Fetcher, t.UserAgent, t.Header, t.Limits
	opts.Now, opts.Resolver = t.Now, t.resolver()
	report, err := readiness.Audit(ctx, t.URL, opts)
	if report != nil && t.Folder {
		report.Folder = &readiness.Folder{Path: repositoryPath(t.dir), Files: t.filesOf(report)}
	}
	return report, err
}

// Validate is Audit for index-ai alone.
func (t *Target) Validate(ctx context.Context, opts indexai.Options) (*indexai.Report, error) {
	opts.Fetcher, opts.UserAgent, opts.Header, opts.Limits = t.Fetcher, t.UserAgent, t.Header, t.Limits
	opts.Now, opts.Resolver = t.Now, t.resolver()
	report, err := indexai.Validate(ctx, t.URL, opts)
	if report != nil && t.Folder {
		report.Files = t.filesOf(&readiness.Report{FinalURL: report.URL, IndexAI: report})
	}
	return report, err
}

func (t *Target) resolver() indexai.Resolver {
	if t.Live {
		return net.DefaultResolver
	}
	return nil
}

// filesOf finds the folder's file for each URL that a report names.
func (t *Target) filesOf(r *readiness.Report) map[string]string {
	files, folder := map[string]string{}, repositoryPath(t.dir)
	site, _ := url.Parse(r.FinalURL)
	for _, address := range namedURLs(r) {
		u, err := url.Parse(address)
		if err != nil || site == nil || weburl.Origin(u) != weburl.Origin(site) {
			continue
		}
		if file := fileAt(t.files, strings.Trim(u.Path, "/")); file != "" {
			if m, isMounted := t.files.(mounted); isMounted {
				file = strings.TrimPrefix(file, m.at+"/")
			}
			files[address] = path.Join(folder, file)
		}
	}
	return files
}

// namedURLs returns the addresses at which a report places its results.
func namedURLs(r *readiness.Report) []string {
	addresses := []string{r.FinalURL}
	add := func(evidence []check.Evidence) {
		for _, e := range evidence {
			addresses = append(addresses, e.URL)
		}
	}
	for _, result := range r.Checks {
		add(result.Evidence)
	}
	for _, f := range cmp.Or(r.Site, new(readiness.SiteReport)).Findings {
		add(f.Evidence)
		addresses = append(addresses, f.URLs...)
	}
	for _, f := range cmp.Or(r.IndexAI, new(indexai.Report)).Findings {
		for _, instance := range f.Instances {
			addresses = append(addresses, instance.URL)
		}
	}
	return addresses
}

// repositoryPath returns a folder's path from the root of its Git repository, else from the
// working directory, else its own name. A report is shared, so holds no more of the machine's paths.
func repositoryPath(dir string) string {
	dir, _ = filepath.Abs(dir)
	top, _ := os.Getwd()
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, ".git")); err == nil {
			top = above
			break
		}
	}
	if name, err := filepath.Rel(top, dir); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return filepath.Base(dir)
}
