package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"syscall"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/visit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/publish/internal/ledger"
	"github.com/readiness/readiness/publish/internal/twin"
)

// siteFiles tells the files that a site has of its own from those generated before.
type siteFiles struct {
	out  fs.FS
	live bool

	session *fetch.Session
	base    string
	missing visit.Missing
	// written is the ledger in out or of the last view, and served the one on the site.
	written, served *ledger.Ledger
	before          *View

	// own has the site's own among rootPaths, and hidden the URLs of generated ones.
	own    map[string]string
	hidden sync.Map
}

// withoutGenerated returns the site as it is without the files generated before, whose
// links and dates must not feed the next ones.
func (s *siteFiles) withoutGenerated(next fetch.Fetcher) fetch.Fetcher {
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if _, hidden := s.hidden.Load(req.URL.String()); hidden {
			return &fetch.Response{Status: http.StatusNotFound}, nil
		}
		return next.Fetch(ctx, req)
	})
}

// open reads the ledgers, and looks for each of rootPaths.
func (s *siteFiles) open(ctx context.Context, session *fetch.Session, base string, before *View) (err error) {
	s.session, s.base, s.before = session, base, before
	if before != nil {
		s.written = before.ledger
	} else if s.out != nil {
		if s.written, err = ledger.Read(s.out); err != nil {
			return err
		}
	}
	s.missing.Reply, _ = session.Do(ctx, visit.MissingQuery(strings.TrimSuffix(base, "/"), session.Limits()))
	if text, found, err := s.get(ctx, base+ledger.Path); err != nil {
		return err
	} else if found {
		s.served, _ = ledger.Parse(text) // one that cannot be read vouches for nothing
	}
	var team task.Team
	var mu sync.Mutex
	failures := make([]error, len(rootPaths))
	for i, path := range rootPaths {
		team.Go(func() {
			content, found, err := s.find(ctx, path)
			mu.Lock()
			defer mu.Unlock()
			if failures[i] = err; found {
				s.own[path] = content
			}
		})
	}
	team.Wait()
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

// errTaken is for a path in the output folder that can be neither read nor written.
var errTaken = errors.New("is in the way in the output folder")

// find returns the site's own file at a path, if it has one.
func (s *siteFiles) find(ctx context.Context, path string) (content string, found bool, err error) {
	address := s.base + twin.Escape(path)
	content, found, err = s.get(ctx, address)
	// A Handler serves whatever Markdown the site has, so must describe that.
	if found && s.isGenerated(path, content) && (!s.live || !twin.Is(path)) {
		if found = false; !twin.Is(path) {
			s.hidden.Store(address, true)
		}
	}
	if s.out == nil {
		return content, found, err
	}
	switch local, exists, failure := readRegular(s.out, path); {
	case failure != nil && !found:
		return "", false, fmt.Errorf("%s %w: %w", path, errTaken, failure)
	case exists && !s.written.Holds(path, local):
		return local, true, nil
	}
	return content, found, err
}

func (s *siteFiles) has(path string) bool {
	_, own := s.own[path]
	return own
}

func (s *siteFiles) isGenerated(path, content string) bool {
	return s.served.Holds(path, content) || !s.live && s.written.Holds(path, content)
}

// readRegular reads a file, and follows no link to it.
func readRegular(folder fs.FS, path string) (content string, exists bool, err error) {
	info, err := fs.Lstat(folder, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case errors.Is(err, syscall.ENOTDIR):
		return "", false, errors.New("a file stands where its folder would")
	case err != nil:
		return "", false, err
	case !info.Mode().IsRegular():
		return "", false, errors.New("it is a folder or a link")
	}
	data, err := fs.ReadFile(folder, path)
	return string(data), err == nil, err
}

// get returns the text file that the site serves at an address. The error is for an
// outage, after which it is not known whether there is one.
func (s *siteFiles) get(ctx context.Context, address string) (content string, found bool, err error) {
	reply, err := s.session.Do(ctx, fetch.Query{URL: address, MaxBytes: s.session.Limits().SitemapBytes, Allow: visit.NeverAct, Unshared: true})
	switch {
	case errors.Is(err, fetch.ErrRedirects), errors.Is(err, visit.ErrCouldAct), errors.Is(err, fetch.ErrBlocked):
		return "", false, nil
	case err != nil:
		return "", false, fmt.Errorf("%w: %w", ErrUnread, err)
	case visit.IsBusy(reply.Status) && reply.Status != s.missing.Status:
		return "", false, fmt.Errorf("%w: %s %s", ErrUnread, address, visit.Answered(reply.Status))
	case reply.Status == http.StatusOK && visit.BrokeOff(reply):
		return "", false, fmt.Errorf("%w: %w", ErrUnread, reply.Cut)
	}
	isCatchAll := s.missing.CatchesAll() && (s.missing.SameBytes(reply) || s.missing.SameButForPath(reply.Body, weburl.Path(address)))
	return reply.Body, reply.Status == http.StatusOK && !isCatchAll && !sniff.IsHTML(reply.Body) && strings.TrimSpace(reply.Body) != "", nil
}

// pagesBefore returns the pages that were last published.
func (s *siteFiles) pagesBefore() []ledger.Page {
	if s.written != nil {
		return s.written.Pages
	} else if s.served != nil {
		return s.served.Pages
	}
	return nil
}

// generatedBefore returns the file that was last generated at a path, if it is still there.
func (s *siteFiles) generatedBefore(ctx context.Context, path string) (content string, found bool) {
	if s.before != nil {
		f, found := s.before.file(path)
		return f.Content, found
	}
	if s.out != nil {
		content, found, _ = readRegular(s.out, path)
	}
	if !found {
		content, found, _ = s.get(ctx, s.base+twin.Escape(path))
	}
	return content, found && s.isGenerated(path, content)
}
