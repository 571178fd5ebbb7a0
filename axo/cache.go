package axo

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/readiness/readiness/internal/system/atomicfile"

	"github.com/readiness/readiness/axo/internal/discover"
)

// methodVersion is raised when a change to prompts or rules makes stored results
// unfit for reuse.
const methodVersion = 2

// A cache names the two files of one service under one set of settings. An
// unfinished run never replaces a finished one. The zero cache keeps nothing.
type cache struct {
	finished, unfinished string
	force                bool
}

func openCache(root *url.URL, opts Options) (cache, error) {
	if opts.CacheDir == "" {
		return cache{}, nil
	}
	// Traces hold the workspace's data.
	if err := os.MkdirAll(opts.CacheDir, 0o700); err != nil {
		return cache{}, fmt.Errorf("making the folder for results: %w", err)
	}
	key, err := settingsKey(root, opts)
	if err != nil {
		return cache{}, err
	}
	slug := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, serviceName(root))
	stem := filepath.Join(opts.CacheDir, slug[:min(len(slug), 80)]+"-"+key)
	return cache{finished: stem + ".json", unfinished: stem + ".partial.json", force: opts.Force}, nil
}

// settingsKey digests whatever can change a verdict. Another credential may mean
// another workspace, so it counts, but is stretched against guessing.
func settingsKey(root *url.URL, o Options) (string, error) {
	var secrets []byte
	if len(o.Credentials)+len(o.Header) > 0 {
		var err error
		if secrets, err = pbkdf2.Key(sha256.New, fmt.Sprintf("%q %q", o.Credentials, o.Header), []byte("axo result for "+root.String()), 20_000, 16); err != nil {
			return "", err
		}
	}
	o.Budget.Tokens = 0 // so that a larger budget can finish a run
	var tasks string
	if o.Draft != nil {
		tasks = hashTasks(ownTasks(o.Draft.Plan.Tasks))
	}
	return discover.Hash(
		fmt.Sprint(methodVersion, o.Seeds, o.Tasks, o.AllowWrites, o.AllowRegistration, o.Budget), root.String(), string(secrets), tasks,
		fmt.Sprintf("%q %q %q %q %q", convert(o.Models, func(m Model) string { return m.Name }), o.Judge.Name, o.AllowHosts, o.Programs, o.UserAgent),
	)[:16], nil
}

// latest returns the unfinished run if there is one, or else the finished one, and
// notes on files that could not be used.
func (c cache) latest() (*Result, []string) {
	if c.force || c.finished == "" {
		return nil, nil
	}
	var notes []string
	for _, name := range []string{c.unfinished, c.finished} {
		r, err := Load(name)
		if err == nil {
			return r, notes
		}
		if !errors.Is(err, fs.ErrNotExist) {
			notes = append(notes, "the stored "+filepath.Base(name)+" could not be read, and was not used")
		}
	}
	return nil, notes
}

func (c cache) store(r *Result) error {
	if c.finished == "" {
		return nil
	}
	name := c.finished
	if r.Partial {
		name = c.unfinished
	}
	if err := atomicfile.Write(name, func(w io.Writer) error { return r.Write(w, JSON) }); err != nil {
		return fmt.Errorf("the result could not be stored: %w", err)
	}
	if !r.Partial {
		_ = os.Remove(c.unfinished) // there may be none
	}
	return nil
}
