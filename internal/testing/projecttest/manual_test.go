package projecttest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/frontend/catalog"
	"github.com/readiness/readiness/internal/text/mdsafe"
)

// files returns the content of each file in the project with that extension, by path.
func files(t *testing.T, extension string) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "site"):
			return filepath.SkipDir
		case filepath.Ext(path) == extension && !entry.IsDir():
			found[path] = read(t, path)
		}
		return nil
	}))
	return found
}

var (
	spaces = regexp.MustCompile(`\s+`)
	sample = regexp.MustCompile("(?s)```(go|txtar)\n(.*?)```")
	link   = regexp.MustCompile(`[^\\]\]\(([^)#:]+)(#[^)]*)?\)`)
	code   = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
)

// TestSamplesAreTestedCode finds each sample in a file that the tests compile or
// run. Only a first line that imports the root package may be added.
func TestSamplesAreTestedCode(t *testing.T) {
	sources := map[string]string{}
	for _, language := range []string{"go", "txtar"} {
		var all strings.Builder
		for _, text := range files(t, "."+language) {
			all.WriteString(text)
		}
		sources[language] = spaces.ReplaceAllString(all.String(), " ")
	}
	count := 0
	for path, text := range files(t, ".md") {
		for _, match := range sample.FindAllStringSubmatch(text, -1) {
			count++
			body := strings.TrimPrefix(match[2], "import \""+modulePath+"\"\n")
			if !strings.Contains(sources[match[1]], strings.TrimSpace(spaces.ReplaceAllString(body, " "))) {
				t.Errorf("%s has a sample that is in no %s file:\n%s", path, match[1], body)
			}
		}
	}
	if count == 0 {
		t.Error("no samples were found")
	}
}

func TestLinksLeadSomewhereAndEveryPageIsListed(t *testing.T) {
	pages := files(t, ".md")
	for path, text := range pages {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, "x"), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s links to %s: %v", path, match[1], err)
			}
		}
		if filepath.Base(filepath.Dir(path)) == "docs" && !strings.Contains(pages[filepath.Join(root, "README.md")], "(docs/"+filepath.Base(path)+")") {
			t.Errorf("the README does not list %s", path)
		}
	}
}

const checksIntro = `# Checks

<!-- Generated from each check's Info: READINESS_UPDATE=1 go test ./internal/testing/projecttest -->

` + "`readiness explain ID`" + ` prints any of these. Only the checks with a weight count in the
[score](scoring.md). The [legibility rubric](legibility.md) and the [rules of index-ai](index-ai.md)
have pages of their own.
`

func TestChecksPageIsCurrent(t *testing.T) {
	entries, err := catalog.Find(nil)
	must(t, err)
	var page strings.Builder
	page.WriteString(checksIntro)
	for i, e := range entries {
		if i == 0 || e.Group != entries[i-1].Group {
			fmt.Fprintf(&page, "\n## %s\n", e.Group)
		}
		fmt.Fprintf(&page, "\n### %s %s\n\n%s\n\n- Rule: %s\n- Fix: %s\n- Source: %s (%s)\n",
			e.ID, mdsafe.Text(e.Title), mdsafe.Text(e.Why), mdsafe.Text(e.Rule), mdsafe.Text(e.Fix), mdsafe.Text(e.Source), e.Scoring())
	}
	name := filepath.Join(root, "docs", "checks.md")
	if os.Getenv("READINESS_UPDATE") == "1" {
		write(t, name, page.String())
	}
	if strings.ReplaceAll(read(t, name), "\r\n", "\n") != page.String() {
		t.Error("docs/checks.md is out of date; run READINESS_UPDATE=1 go test ./internal/testing/projecttest -run ChecksPage")
	}
}
