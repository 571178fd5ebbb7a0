package publish_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/publish"
)

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))(t)
}

func TestWritingIntoTheBuildFolderAgainAndAgain(t *testing.T) {
	dir := shop().save(t)
	write(t, dir, inPlace(dir))
	wantLevel2b(t, fetch.FS(origin, os.DirFS(dir)))
	byTheClock := inPlace(dir)
	byTheClock.Now = time.Time{}
	for _, opts := range []publish.Options{inPlace(dir), byTheClock} {
		if changes := write(t, dir, opts); !changes.None() {
			t.Errorf("nothing changed, but %+v", changes)
		}
	}

	put(t, dir, "about.html", html("Who we are", ""))
	put(t, dir, "products/stool/index.md", "# Edited by hand\n")
	must(0, os.Remove(filepath.Join(dir, "products/table/index.html")))(t)
	before := load(t, dir)
	view := must(publish.Generate(t.Context(), origin, inPlace(dir)))(t)
	foreseen := must(view.Compare(dir))(t)
	if diff := cmp.Diff(before, load(t, dir)); diff != "" {
		t.Errorf("Compare wrote:\n%s", diff)
	}
	changes := must(view.Write(dir))(t)
	if !cmp.Equal(foreseen, changes) || !slices.Equal(changes.Removed, []string{"products/table/index.md"}) {
		t.Errorf("foresaw %+v, and did %+v", foreseen, changes)
	}
	after := load(t, dir)
	wantText(t, after["about.md"]+after["products/stool/index.md"], "# Who we are", "# Edited by hand")
	wantText(t, after["llms.txt"]+after["sitemap.xml"], "!table/")
	wantLevel2b(t, fetch.FS(origin, os.DirFS(dir)))
}

func TestFilesThatWerePublishedBeforeAreNotTakenForTheSitesOwn(t *testing.T) {
	s := shop()
	for name, content := range filesOf(s.generate(t)) {
		s[name] = content
	}
	s["about.html"] = html("Who we are", "")
	view := s.generate(t)
	if wantText(t, filesOf(view)["about.md"], "Who we are"); len(view.Kept) > 0 {
		t.Error(view.Kept)
	}
}

func TestAPageThatCannotBeReadHasNotGone(t *testing.T) {
	dir := t.TempDir()
	opts := options(fetch.Handler(origin, shop()))
	opts.Out = os.DirFS(dir)
	write(t, dir, opts)
	// It also has the only links to the products.
	opts.Fetcher = fetch.Handler(origin, with(shop(), map[string]http.HandlerFunc{"/products/": status(500)}))
	if changes := write(t, dir, opts); !changes.None() {
		t.Errorf("%+v", changes)
	}
}

func TestNothingElseIsOverwrittenAndNothingWrittenOutside(t *testing.T) {
	outside := site{"victim.md": "theirs"}.save(t)
	dir := site{"llms.txt": "# By hand\n", "about.md": "# By hand\n"}.save(t)
	if os.Symlink(outside, filepath.Join(dir, "products")) != nil || os.Symlink(filepath.Join(outside, "victim.md"), filepath.Join(dir, "index.md")) != nil {
		t.Skip("symbolic links cannot be made here")
	}
	before := load(t, dir)
	if _, err := shop().generate(t).Write(dir); err == nil || !cmp.Equal(before, load(t, dir)) {
		t.Errorf("a view that knew nothing of the folder was written: %v", err)
	}
	root := must(os.OpenRoot(dir))(t)
	defer root.Close()
	opts := options(fetch.FS(origin, shop().fs()))
	opts.Out = root.FS()
	write(t, dir, opts)
	after := load(t, dir)
	wantText(t, after["agent-index.json"], `"content_chars":10,`, "!products")
	if after["llms.txt"] != before["llms.txt"] || after["about.md"] != before["about.md"] || !cmp.Equal(load(t, outside), site{"victim.md": "theirs"}) {
		t.Errorf("inside %v, outside %v", after, load(t, outside))
	}
}

func TestALedgerCannotRemoveAPageAndADamagedOneStopsTheRun(t *testing.T) {
	const ledger, emptyHash = ".well-known/readiness-files.json", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	s := shop()
	s["app.js"], s[ledger] = "", `{"readiness_files":1,"files":{"app.js":["`+emptyHash+`"],"../x.md":["`+emptyHash+`"]}}`
	dir := s.save(t)
	if changes := write(t, dir, inPlace(dir)); len(changes.Removed) > 0 {
		t.Error(changes.Removed)
	}
	for content, want := range map[string]string{`{"readiness_files":1,"fi`: "is damaged", `{"readiness_files":2}`: "upgrade", `{}`: "is not a list"} {
		put(t, dir, ledger, content)
		if _, err := publish.Generate(t.Context(), origin, inPlace(dir)); err == nil {
			t.Errorf("%s was accepted", content)
		} else {
			wantText(t, err.Error(), want)
		}
	}
}

// The folder was written by the first release that had the command, and never changes.
func TestAStoredFolderIsStillKnownAsOurs(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS("../testdata/compat/generated-v1")))(t)
	opts := options(fetch.Handler(origin, with(site{"index.html": html("Furniture", "", "/new"), "new.html": html("New", ""), "products/index.html": html("Goods", "")},
		map[string]http.HandlerFunc{"/about": status(500)})))
	opts.Out = os.DirFS(dir)
	changes := write(t, dir, opts)
	if !slices.Equal(changes.Removed, []string{"products/stool/index.md", "products/table/index.md"}) || !slices.Contains(changes.Changed, "products/index.md") {
		t.Errorf("%+v", changes)
	}
	wantText(t, load(t, dir)["llms.txt"], "[About us](https://shop.example/about.md): This is all about")
}
