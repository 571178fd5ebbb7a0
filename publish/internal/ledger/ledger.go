// Package ledger records which files of a site were generated, so that a later run can
// tell them from the owner's. A file that has been edited since is the owner's.
package ledger

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/text/textfile"
)

// Path is where the ledger stands among the files. It is published with them, so that
// a run on the live site knows them too.
const Path = ".well-known/readiness-files.json"

const version = 1

// A Ledger is the stored record. The nil Ledger is empty.
type Ledger struct {
	Version   int       `json:"readiness_files"`
	Generated time.Time `json:"generated"`
	// Files has the hashes that each path may have: two while it is being replaced.
	Files map[string][]string `json:"files"`
	Pages []Page              `json:"pages"`
}

// A Page is what was said of a page, kept for a run that cannot read it.
type Page struct {
	URL         string    `json:"url"`
	Type        string    `json:"type"`
	Title       string    `json:"title"`
	Description string    `json:"description"`
	Summary     string    `json:"summary"`
	Language    string    `json:"language,omitempty"`
	Parent      string    `json:"parent,omitempty"`
	Updated     time.Time `json:"updated,omitzero"`
}

// New returns an empty Ledger.
func New(generated time.Time) *Ledger {
	return &Ledger{Version: version, Generated: generated, Files: map[string][]string{}, Pages: []Page{}}
}

// Parse reads a stored Ledger.
func Parse(text string) (*Ledger, error) {
	var l Ledger
	switch err := json.Unmarshal([]byte(textfile.Decode(text)), &l); {
	case l.Version > version:
		return nil, fmt.Errorf("%s has version %d, and this release reads up to %d; upgrade readiness", Path, l.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s, the list of generated files, is damaged: %w; restore it, or delete it and them", Path, err)
	case l.Version < 1 || l.Files == nil:
		return nil, fmt.Errorf("%s is not a list of generated files; restore it, or delete it and them", Path)
	}
	return &l, nil
}

// Read returns the Ledger in a folder, or nil if it has none.
func Read(folder fs.FS) (*Ledger, error) {
	data, err := fs.ReadFile(folder, Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(string(data))
}

// Add records a generated file.
func (l *Ledger) Add(path, content string) { l.Files[path] = []string{hash(content)} }

// Admit records the files of another Ledger beside those of l.
func (l *Ledger) Admit(other *Ledger) {
	for path, sums := range other.Files {
		l.Files[path] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Files[path], sums))))
	}
}

// Holds reports whether a file is as it was generated.
func (l *Ledger) Holds(path, content string) bool {
	return l != nil && len(l.Files[path]) > 0 && slices.Contains(l.Files[path], hash(content))
}

// hash passes over the line ends, which Git changes on Windows.
func hash(content string) string {
	digest := sha256.New()
	pieces := bufio.NewWriterSize(digest, 1024) // spares a copy of llms-full.txt
	_, _ = pieces.WriteString(strings.ReplaceAll(content, "\r\n", "\n"))
	_ = pieces.Flush() // a hash does not fail
	return hex.EncodeToString(digest.Sum(nil))
}

// String returns the Ledger as it is stored.
func (l *Ledger) String() string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(l) // only a year past 9999 can fail, and no date is in the future
	return b.String()
}
