package projecttest

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	root       = "../.."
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

// rows lists the public packages from the top down, as docs/architecture.md does.
var rows = [][]string{
	{"cmd/readiness", "cmd/axo"},
	{"render", "readinesstest", "axo"},
	{""},
	{"check/instant", "check/capability", "check/legibility", "check/protocol"},
	{"check"},
	{"indexai", "fetch/fixture", "llm/anthropic", "llm/openai"},
	{"page", "robots", "sitemap", "jsonld", "score", "fetch", "llm"},
}

// rowOf returns a public package's row, or -1.
func rowOf(t *testing.T, importPath string) int {
	t.Helper()
	path, ours := strings.CutPrefix(importPath, modulePath)
	if !ours || strings.Contains(path, "/internal/") || strings.HasPrefix(path, "/examples/") {
		return -1
	}
	row := slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, strings.TrimPrefix(path, "/")) })
	if row < 0 {
		t.Errorf("the public package %s is in no row", importPath)
	}
	return row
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
