package projecttest

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const (
	root       = "../../.."
	modulePath = "github.com/readiness/readiness"
)

// output runs a program in dir, with further environment, and returns what it printed.
func output(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// rows lists the folders from the top down, as docs/architecture.md does. A package
// is in the row of the nearest listed folder above it, so a helper under x/internal
// is in the row of x.
var rows = [][]string{
	{"examples", "internal/testing"},
	{"cmd"},
	{"render", "readinesstest", "axo", "publish", "internal/frontend"},
	{".", "internal/advice"},
	{"check/instant", "check/capability", "check/legibility", "check/protocol", "check/truth", "check/sitewide", "check/visual", "check/profile", "check/internal"},
	{"check"},
	{"indexai", "fetch/fixture", "markdown", "browser", "llm/anthropic", "llm/openai", "llm/internal"},
	{"internal/visit"},
	{"page", "robots", "sitemap", "jsonld", "score", "fetch", "llm"},
	{"internal/weburl", "internal/format", "internal/text", "internal/secret", "internal/system"},
}

// rowOf returns the row of one of our packages, or -1 for another module's.
func rowOf(t *testing.T, importPath string) int {
	t.Helper()
	rest, ours := strings.CutPrefix(importPath, modulePath)
	if !ours {
		return -1
	}
	for folder := path.Clean("." + rest); ; {
		if row := slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, folder) }); row >= 0 {
			return row
		}
		if folder = path.Dir(folder); folder == "." {
			t.Errorf("the package %s is in no row", importPath)
			return -1
		}
	}
}

func TestNoPackageReachesARowAboveItsOwn(t *testing.T) {
	for line := range strings.Lines(output(t, root, nil, "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")) {
		paths := strings.Fields(line)
		own := rowOf(t, paths[0])
		for _, dep := range paths[1:] {
			if row := rowOf(t, dep); row >= 0 && row < own {
				t.Errorf("%s depends on %s", paths[0], dep)
			}
		}
	}
}

// modulesOf returns the outside modules that go list finds with these arguments.
func modulesOf(t *testing.T, args ...string) []string {
	t.Helper()
	args = append([]string{"list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}"}, args...)
	return slices.Compact(slices.Sorted(strings.FieldsSeq(output(t, root, nil, "go", args...))))
}

func TestTheRootPackageLinksFewModules(t *testing.T) {
	if modules := modulesOf(t, "."); len(modules) == 0 || len(modules) > 9 {
		t.Errorf("want 1 to 9 modules, got %v", modules)
	}
}

// An importer's go.sum lists what the root package links, and also what the tests of
// each of our packages among those import.
func TestNoSDKReachesAnImportersGoSum(t *testing.T) {
	linked := strings.Fields(output(t, root, nil, "go", "list", "-deps", "-f", "{{with .Module}}{{if .Main}}{{$.ImportPath}}{{end}}{{end}}", "."))
	light := []string{
		"github.com/PuerkitoBio/goquery", "github.com/andybalholm/brotli", "github.com/andybalholm/cascadia", "github.com/klauspost/compress",
		"github.com/temoto/robotstxt", "go.yaml.in/yaml/v4", "golang.org/x/net", "golang.org/x/sync", "golang.org/x/text",
		"github.com/google/go-cmp", "github.com/spf13/pflag", "go.uber.org/goleak", "golang.org/x/tools", "pgregory.net/rapid", // in tests alone
	}
	for _, module := range modulesOf(t, append([]string{"-test"}, linked...)...) {
		if !slices.Contains(light, module) {
			t.Errorf("%s is imported by the root package, by one that it links, or by their tests; move such a test to internal/testing/sdktest", module)
		}
	}
}
