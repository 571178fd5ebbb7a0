package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/page"
)

// The errors of [New]. Test for them with [errors.Is].
var (
	// ErrNotFound means that there is no Chromium to run.
	ErrNotFound = errors.New("found no Chromium")
	// ErrSandbox means that Chromium cannot have its sandbox here. Where only starting
	// it shows that, the error comes from [Chromium.Render].
	ErrSandbox = errors.New("the browser's sandbox cannot start")
)

const sandboxAdvice = "for a site that you trust, --browser-no-sandbox (browser.Options.NoSandbox) runs without it"

// Options configure a [Chromium]. The zero value finds one and keeps its sandbox.
type Options struct {
	// Path names the program. If it is empty, Chromium, Chrome and Edge are looked for.
	Path string
	// NoSandbox runs without the sandbox, which cannot start for root and in some
	// containers. A page that exploits a flaw in Chromium then has your user's rights.
	NoSandbox bool
}

// A Chromium renders pages, two at a time. It is safe for concurrent use, and holds
// no process between calls.
type Chromium struct {
	opts  Options
	slots chan struct{}
	busy  sync.RWMutex // each Render holds it for reading
}

// New finds Chromium without starting it. The error is [ErrNotFound] or [ErrSandbox].
func New(opts Options) (*Chromium, error) {
	var err error
	if opts.Path, err = find(opts.Path); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 && !opts.NoSandbox {
		return nil, fmt.Errorf("%w for root: run as another user, or %s", ErrSandbox, sandboxAdvice)
	}
	return &Chromium{opts: opts, slots: make(chan struct{}, 2)}, nil
}

func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrNotFound, err)
		}
		return found, nil
	}
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
	switch runtime.GOOS {
	case "darwin":
		names = append(names, "/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	case "windows":
		names = append(names, os.Getenv("ProgramFiles")+`\Google\Chrome\Application\chrome.exe`, os.Getenv("ProgramFiles(x86)")+`\Microsoft\Edge\Application\msedge.exe`)
	}
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%w: install Chromium or Chrome, or name the program with --browser-path (browser.Options.Path)", ErrNotFound)
}

// Render runs the scripts of a page that the session has served, and returns what shows
// once it has settled. Nothing is clicked or scrolled.
//
// The page may load for the session's Limits.Request, and is then taken as it is. If
// Chromium has not answered after twice that, or crashes, the error says so. Either way
// its processes and files are gone when Render returns.
func (c *Chromium) Render(ctx context.Context, session *fetch.Session, served fetch.Reply) (page.Rendering, error) {
	c.busy.RLock()
	defer c.busy.RUnlock()
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return page.Rendering{}, ctx.Err()
	}
	allowed := 2 * session.Limits().Request
	if end, ok := session.Context().Deadline(); ok {
		left := time.Until(end)
		allowed = min(allowed, left-min(left/4, 2*time.Second)) // so that the audit hears why
	}
	limited, cancel := context.WithTimeoutCause(ctx, allowed, errHung)
	defer cancel()
	rendering, err := c.inNewProcess(limited, func(t *tab) (page.Rendering, error) {
		return t.render(newRelay(session, served), allowed/2)
	})
	if ctx.Err() != nil {
		return page.Rendering{}, ctx.Err()
	}
	return rendering, err
}

// Wait returns once no call of Render is left. A cancelled audit does not wait for
// Chromium's files to be removed, so call Wait before the program exits.
func (c *Chromium) Wait() {
	c.busy.Lock()
	defer c.busy.Unlock()
}
