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
	"golang.org/x/mod/sumdb/dirhash"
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
		t.Skip("builds the module again")
	}
	tree, err := filepath.Abs(root)
	must(t, err)
	repo := filepath.Join(t.TempDir(), "repo")
	must(t, zip.Unzip(repo, release, publish(t, tree, t.TempDir())))
	must(t, os.RemoveAll(filepath.Join(repo, ".git"))) // in a linked work tree it is a file, which a zip keeps
	proxy := t.TempDir()
	archive := publish(t, repo, proxy)

	output(t, tree, nil, "go", "list", "-deps", "./cmd/readiness") // fills the cache as a build would
	cache := fileURL(filepath.Join(output(t, tree, nil, "go", "env", "GOMODCACHE"), "cache", "download"))
	// With -trimpath, what was compiled from one module cache serves another.
	env := func(more ...string) []string {
		return append(more, "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOSUMDB=off", "GOWORK=off", "GOTOOLCHAIN=local")
	}

	t.Run("module zip", func(t *testing.T) {
		bin := consume(t, tree, env("GOPROXY="+fileURL(proxy)+","+cache, "GOPRIVATE=", "GONOPROXY=none"))
		t.Run("workflow", func(t *testing.T) { runWorkflow(t, bin, tree) })
	})
	t.Run("git gives the same module", func(t *testing.T) {
		if _, err := exec.LookPath("git"); err != nil {
			t.Skip("there is no git")
		}
		config := filepath.Join(t.TempDir(), "gitconfig")
		write(t, config, "[user]\nname = test\nemail = test@site.example\n[protocol]\nallow = never\n[protocol \"file\"]\nallow = always\n"+
			"[url \""+fileURL(repo)+"\"]\ninsteadOf = https://"+modulePath+"\n")
		env := env("GIT_CONFIG_GLOBAL="+config, "GIT_CONFIG_NOSYSTEM=1", "GOPROXY="+cache, "GONOPROXY="+modulePath)
		for _, step := range []string{"init -q", "add -f .", "commit -qm release", "tag " + release.Version} {
			output(t, repo, env, "git", strings.Fields(step)...)
		}
		want, err := dirhash.HashZip(archive, dirhash.Hash1)
		must(t, err)
		if got := output(t, t.TempDir(), env, "go", "mod", "download", "-json", release.String()); !strings.Contains(got, want) {
			t.Errorf("want the sum %s, got %s", want, got)
		}
	})
}

var release = module.Version{Path: modulePath, Version: "v1.0.0"}

// publish puts the module in tree into a file proxy, and returns the path of its zip.
func publish(t *testing.T, tree, proxy string) string {
	t.Helper()
	var archive bytes.Buffer
	must(t, zip.CreateFromDir(&archive, release, tree))
	name := filepath.Join(proxy, modulePath, "@v", release.Version)
	write(t, filepath.Join(filepath.Dir(name), "list"), release.Version+"\n")
	write(t, name+".info", `{"Version": "`+release.Version+`"}`)
	write(t, name+".mod", read(t, filepath.Join(tree, "go.mod")))
	write(t, name+".zip", archive.String())
	return name + ".zip"
}

// consume builds a program that imports the module, installs the command, and
// audits with both. It returns the command's path.
func consume(t *testing.T, tree string, env []string) string {
	t.Helper()
	dir, site := t.TempDir(), filepath.Join(tree, "examples", "site")
	write(t, filepath.Join(dir, "go.mod"), "module consumer.example\n\ngo 1.26.0\n\nrequire "+modulePath+" "+release.Version+"\n")
	write(t, filepath.Join(dir, "main.go"), consumerSource)
	if got := output(t, dir, env, "go", "run", "-mod=mod", ".", site); got != "Discoverable" {
		t.Errorf("the program printed %q", got)
	}
	output(t, dir, append(env, "GOBIN="+dir), "go", "install", "-ldflags=-s -w", modulePath+"/cmd/readiness@"+release.Version)
	bin := filepath.Join(dir, "readiness")
	got := output(t, dir, nil, bin, "audit", site) + output(t, dir, nil, bin, "--version")
	if !strings.Contains(got, "Discoverable") || !strings.HasSuffix(got, release.Version) {
		t.Errorf("the command printed %q", got)
	}
	return bin
}
