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
	{"."},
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

func TestTheRootPackageLinksFewModules(t *testing.T) {
	modules := strings.Fields(output(t, root, nil, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", "."))
	modules = slices.Compact(slices.Sorted(slices.Values(modules)))
	if len(modules) == 0 || len(modules) > 8 {
		t.Errorf("want 1 to 8 modules, got %v", modules)
	}
	for _, module := range modules {
		for _, heavy := range []string{"modelcontextprotocol", "kin-openapi", "anthropic", "go-openai", "cobra"} {
			if strings.Contains(module, heavy) {
				t.Errorf("the root package links %s", module)
			}
		}
	}
}
