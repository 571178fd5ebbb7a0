package projecttest

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const consumerSource = `package main

import (
	"context"
	"fmt"
	"os"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/fetch"
)

func main() {
	const url = "https://ropewalk.example/"
	report, err := readiness.Audit(context.Background(), url, readiness.Options{Fetcher: fetch.FS(url, os.DirFS(os.Args[1]))})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Score.LevelName)
}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o666))
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func fileURL(dir string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}).String()
}

// TestOtherModulesCanUseThisOne publishes the work tree twice, as a module zip in a
// file proxy and as a git repository. The dependencies come from this machine's
// module cache, read as a proxy, so nothing reaches the network.
func TestOtherModulesCanUseThisOne(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the module twice over")
	}
	tree, err := filepath.Abs(root)
	must(t, err)
	release := module.Version{Path: modulePath, Version: "v1.0.0"}
	var archive bytes.Buffer
	must(t, zip.CreateFromDir(&archive, release, tree))
	proxy := t.TempDir()
	versions := filepath.Join(proxy, modulePath, "@v")
	write(t, filepath.Join(versions, "list"), "v1.0.0\n")
	write(t, filepath.Join(versions, "v1.0.0.info"), `{"Version": "v1.0.0"}`)
	write(t, filepath.Join(versions, "v1.0.0.mod"), read(t, filepath.Join(tree, "go.mod")))
	write(t, filepath.Join(versions, "v1.0.0.zip"), archive.String())

	output(t, tree, nil, "go", "list", "-deps", "./cmd/readiness") // fills the cache as a build would
	cache := fileURL(filepath.Join(output(t, tree, nil, "go", "env", "GOMODCACHE"), "cache", "download"))
	env := []string{"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -mod=mod", "GOSUMDB=off", "GOWORK=off", "GOTOOLCHAIN=local"}

	t.Run("module zip", func(t *testing.T) {
		bin := consume(t, tree, "v1.0.0", append(env, "GOPROXY="+fileURL(proxy)+","+cache, "GOPRIVATE=", "GONOPROXY=none"))
		runWorkflow(t, bin, tree)
	})
	t.Run("git", func(t *testing.T) {
		if _, err := exec.LookPath("git"); err != nil {
			t.Skip("there is no git")
		}
		repo := filepath.Join(t.TempDir(), "repo")
		must(t, zip.Unzip(repo, release, filepath.Join(versions, "v1.0.0.zip")))
		config := filepath.Join(t.TempDir(), "gitconfig")
		write(t, config, "[user]\nname = test\nemail = test@site.example\n[protocol]\nallow = never\n[protocol \"file\"]\nallow = always\n"+
			"[url \""+fileURL(repo)+"\"]\ninsteadOf = https://"+modulePath+"\n")
		env := append(env, "GIT_CONFIG_GLOBAL="+config, "GIT_CONFIG_NOSYSTEM=1", "GOPROXY="+cache, "GONOPROXY="+modulePath)
		for _, step := range []string{"init -q", "add .", "commit -qm release", "tag v1.0.1"} {
			output(t, repo, env, "git", strings.Fields(step)...)
		}
		consume(t, tree, "v1.0.1", env)
	})
}

// consume builds a program that imports the module, installs the command, and
// audits with both. It returns the command's path.
func consume(t *testing.T, tree, version string, env []string) string {
	t.Helper()
	dir, site := t.TempDir(), filepath.Join(tree, "examples", "site")
	write(t, filepath.Join(dir, "go.mod"), "module consumer.example\n\ngo 1.26.0\n\nrequire "+modulePath+" "+version+"\n")
	write(t, filepath.Join(dir, "main.go"), consumerSource)
	if got := output(t, dir, env, "go", "run", ".", site); got != "Discoverable" {
		t.Errorf("the program printed %q", got)
	}
	output(t, dir, append(env, "GOBIN="+dir, "GOFLAGS=-modcacherw"), "go", "install", modulePath+"/cmd/readiness@"+version)
	bin := filepath.Join(dir, "readiness")
	if got := output(t, dir, nil, bin, "audit", site) + output(t, dir, nil, bin, "--version"); !strings.Contains(got, "Discoverable") || !strings.HasSuffix(got, version) {
		t.Errorf("the command printed %q", got)
	}
	return bin
}

// runWorkflow runs the example workflow's own commands on the demo site.
func runWorkflow(t *testing.T, bin, tree string) {
	t.Helper()
	dir := t.TempDir()
	variables := map[string]string{"SITE": filepath.Join(tree, "examples", "site"), "GITHUB_STEP_SUMMARY": "summary"}
	for line := range strings.Lines(read(t, filepath.Join(tree, "examples", "ci", "readiness.yml"))) {
		if _, command, ok := strings.Cut(line, "- run: readiness "); ok {
			args := strings.Fields(command)
			for i, arg := range args {
				args[i] = os.Expand(arg, func(name string) string { return variables[name] })
			}
			output(t, dir, nil, bin, args...)
		}
	}
	for name, want := range map[string]string{"summary": "FCT-03", "report.sarif": "2.1.0"} {
		if !strings.Contains(read(t, filepath.Join(dir, name)), want) {
			t.Errorf("the workflow's %s lacks %q", name, want)
		}
	}
}
