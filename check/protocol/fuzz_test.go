package protocol

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
)

// FuzzReaders gives one text to every reader: as the value of a robots.txt
// line, as XML, as YAML, and as each kind of JSON document.
func FuzzReaders(f *testing.F) {
	names, _ := filepath.Glob("../../testdata/cases/protocol/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if _, body, _ := strings.Cut(string(file.Data), "\n\n"); body != "" && !strings.HasPrefix(body, "<!doctype") {
				f.Add(body)
			}
		}
	}
	f.Add(`/a train-ai=n;x="1", search= y, ai-train=no`)
	f.Fuzz(func(t *testing.T, text string) {
		file := check.File{Reply: fetch.Reply{URL: "https://site.example/file", Body: text}}
		var servers mcpReview
		var catalog ardReview
		var api apiReview
		var r review
		r.readPreferences(check.Evidence{}, "Content-Signal", text, new(statements))
		r.readPreferences(check.Evidence{}, "Content-Usage", text, new(statements))
		r.readLicence(file)
		r.readTerms(file)
		converted, err := parseYAML(t.Context(), file.URL, file.Body)
		api.readYAML(file, converted, err)
		if root, err := jsondoc.Parse(file.URL, text); err == nil {
			r.readLinkset(root.Get("linkset"), nil)
			r.readAgentCard(root, false)
			r.readUCP(root.Get("ucp"), ucpLatest)
			r.readUCPProfile(file, root)
			r.readFirstUCP(root.Get("ucp"))
			r.readACP(root, acpLatest)
			r.readSkills(t.Context(), root.Get("skills"), false)
			r.leniently(func() { r.readPaidList(root) })
			for key := range root.Get("keys").Items() {
				r.readKey(key)
			}
			servers.readCard(root)
			servers.readDraft(root)
			catalog.read(root, catalog.Fail)
			api.readDescription(root)
		}
		for _, r := range []review{r, servers.review, catalog.review, api.review} {
			result := r.result("It", "None.")
			if (result.Status == fail) != (r.Errors > 0) || len(result.Evidence) > maxEvidence || len(result.Message) > 4096 {
				t.Errorf("%d errors gave %+v", r.Errors, result)
			}
		}
	})
}
