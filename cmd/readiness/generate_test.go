package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readiness/readiness/indexai"
)

// buildFolder returns a small site that says where it is published only in its sitemap.
func buildFolder(t *testing.T) string {
	page := func(title string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(`<!doctype html><html lang="en"><title>` + title + `</title><nav><a href="/oak/">Oak</a></nav><h1>` + title +
			`</h1><p>All about ` + title + `, which we saw, plane and oil by hand in our workshop.`)}
	}
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"index.html": page("Timber"), "oak/index.html": page("Oak"), ".env": {Data: []byte("KEY=1")},
		"sitemap.xml": {Data: []byte(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
			<url><loc>https://timber.example/</loc></url><url><loc>https://timber.example/oak/</loc></url></urlset>`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestGenerateFromNothingToAProof(t *testing.T) {
	dir, other := buildFolder(t), t.TempDir()
	base := "generate " + dir + " --out " + dir
	whole := base + " --training no --updated 2026-01-01"
	for _, tc := range []struct {
		line string
		code int
		says string
	}{
		{"generate " + dir, 2, "give --out"},
		{"generate ./absent --out " + other, 2, "no folder ./absent"},
		{"generate " + other + " --out " + other, 2, "no index.html"},
		{base, 2, "give --training yes or --training no"},
		{base + " --training maybe", 2, "give yes or no"},
		{base + " --training no", 2, "--updated 2026-10-01"},
		{whole + " --out " + dir + "/index.html", 2, "--out"},
		{whole + " --steps " + dir + "/index.html", 2, "holds something other than next steps"},
		{whole + " --host iis", 2, "nginx"},
		{whole + " --check", 1, "+ oak/index.md"}, // so nothing above has written
		{whole + " --steps " + dir + "/index.md", 2, "holds something other than next steps"},
		{whole + " --host nginx", 0, "Set the headers on nginx"},
		{whole + " --check", 0, "is up to date"},
		{whole + " --steps " + other + "/steps.md", 0, "next steps to " + other},
		{whole + " --steps " + other + "/steps.md", 0, "index-ai level  2b              2b"},
		{whole + " --training yes --check", 1, "~ index-ai.json"},
	} {
		if got := command(t, "", strings.Fields(tc.line)...); got.code != tc.code || !strings.Contains(got.stdout+got.stderr, tc.says) {
			t.Errorf("%s: got %+v, want exit %d and %q", tc.line, got, tc.code, tc.says)
		}
	}
	if list, _ := os.ReadFile(filepath.Join(dir, "llms.txt")); !strings.Contains(string(list), "(https://timber.example/oak/index.md)") {
		t.Errorf("llms.txt is:\n%s", list)
	}
	report := auditJSON(t, dir, "--pages", "all")
	if report.URL != "https://timber.example/" || report.IndexAI.Level != "2b" || statusOf(report, "SIT-03") != "pass" || statusOf(report, "SIT-04") != "pass" {
		t.Errorf("%s has level %s, SIT-03 %s and SIT-04 %s", report.URL, report.IndexAI.Level, statusOf(report, "SIT-03"), statusOf(report, "SIT-04"))
	}
}

func TestTheQuestionIsAskedUntilItIsAnswered(t *testing.T) {
	for typed, want := range map[string]indexai.Permission{"hm\n\n No \r\n": indexai.Denied, "y\n": indexai.Allowed, "hm\n": ""} {
		var asked strings.Builder
		if got := askTraining(strings.NewReader(typed), &asked); got != want || !strings.Contains(asked.String(), "(yes/no)") {
			t.Errorf("%q gives %q after %q", typed, got, &asked)
		}
	}
}
