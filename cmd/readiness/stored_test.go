package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSARIFNamesAFoldersFilesAsTheRepositoryHasThem(t *testing.T) {
	repository := t.TempDir()
	if err := os.CopyFS(filepath.Join(repository, "web", "public"), os.DirFS(demo)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(repository, "web"))
	expect := func(folder string, args ...string) {
		t.Helper()
		stored := command(t, "", append(args, "--format", "json")...).stdout
		log := command(t, stored, "render", "-", "--format", "sarif").stdout
		if n := strings.Count(log, `"uri": "`+folder+"/"); n == 0 || n != strings.Count(log, `"uri"`) || !strings.Contains(log, folder+`/index.html"`) {
			t.Errorf("%v: want every location in %s:\n%s", args, folder, log)
		}
		if strings.Contains(stored, filepath.ToSlash(repository)) || strings.Contains(log, "primaryLocationLineHash") {
			t.Errorf("%v: the report has the machine's paths, or a hash of its own for a file", args)
		}
	}
	expect("public", "audit", "./public/")
	if err := os.Mkdir(filepath.Join(repository, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	expect("web/public", "audit", "public", "--pages", "all")
	expect("web/public", "audit", filepath.Join(repository, "web", "public"), "--base-url", "https://host.example/project/")
	expect("web/public", "indexai", "public")
}

func TestRenderAndDiffTakeABatch(t *testing.T) {
	line := func(name string) string {
		report := command(t, "", "audit", "--replay", casesDir+"instant/"+name+".txtar", "--format", "json").stdout
		return strings.ReplaceAll(report, "\n", "") + "\n"
	}
	const failure = `{"url":"down.example","line":2,"error":"did not answer"}` + "\n"
	good := line("site-perfect-100")
	old := filepath.Join(t.TempDir(), "old.jsonl")
	if err := os.WriteFile(old, []byte(good+failure), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		stdin, line string
		code        int
		says        string
	}{
		{"", "render " + old + " -f html", 0, "<h1>2 sites"},
		{failure, "render -", 0, "1 with an outage"},
		{good, "render -", 0, "Discovery"},
		{"", "render " + old + " -f sarif", 2, "text, html, markdown or csv"},
		{"", "render " + old + " --min-score 5", 2, "gates need one report"},
		{good, "diff " + old + " -", 0, "1 unchanged"},
		{strings.Replace(good, `"overall": 100`, `"overall": 90`, 1) + failure, "diff " + old + " -", 1, "1 site got worse"},
		{good + "oops", "diff " + old + " -", 2, "the new results: result 2"},
	} {
		if got := command(t, tc.stdin, strings.Fields(tc.line)...); got.code != tc.code || !strings.Contains(got.stdout+got.stderr, tc.says) {
			t.Errorf("%s: want exit %d with %q, got %+v", tc.line, tc.code, tc.says, got)
		}
	}
}
