package publish

import (
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
)

// A Step is something for the site's owner to do, which adding a file cannot.
type Step struct {
	Title string
	// Text says where Code goes, and why.
	Text string
	// Code is in Language, such as "html". Both are "" if there is nothing to paste.
	Language, Code string
}

// Steps returns what is left to do once the files are published.
//
// The JSON-LD comes from report, which is [Proof.After] or nil. The headers are those
// for host, or if that is "", for the host that the site's replies show, or else for all.
func (v *View) Steps(report *readiness.Report, host Host) []Step {
	var steps []Step
	if v.isSubPath() {
		root := weburl.Origin(weburl.ParseFull(v.URL)) + "/"
		steps = append(steps, Step{Title: "Lead to the site from the root of its host", Text: fmt.Sprintf(
			"The files stand under %s, but agents look for robots.txt, llms.txt and %s at %s. Copy the last two there if the root is yours and has none, or link to this llms.txt from its own. "+
				"Otherwise only the link tags below lead to them.", v.URL, manifestPath, root)})
	}
	steps = append(steps, v.linkStep(), v.pointerStep())
	if _, written := v.file(robotsPath); !written {
		steps = append(steps, v.robotsStep()...)
	}
	steps = append(steps, v.ownFileSteps()...)
	if report != nil && report.Plan != nil && report.Plan.JSONLD != "" {
		steps = append(steps, Step{
			"Describe the site in JSON-LD", `Put this in the head of the homepage. Fill in each value that starts with "TODO:", or delete it if it does not apply.`,
			"html", strings.TrimSpace(report.Plan.JSONLD) + "\n",
		})
	}
	return append(steps, v.headerSteps(host)...)
}

func (v *View) linkStep() Step {
	example := v.Pages[len(v.Pages)/2]
	return Step{
		Title:    "Announce the files in each page's head",
		Text:     "The first tag is for " + example.URL + ". Give each page its own: /a/ has /a/index.md, and /a and /a.html have /a.md. Leave it off the pages that were left out.",
		Language: "html", Code: fmt.Sprintf(`<link rel="alternate" type="text/markdown" href="%s">
<link rel="describedby" href="%s">
<link rel="agent-manifest" type="application/json" href="%s">
`, html.EscapeString(example.MarkdownURL), html.EscapeString(v.URL+llmsPath), html.EscapeString(v.URL+manifestPath)),
	}
}

func (v *View) pointerStep() Step {
	return Step{
		Title: "Link to llms.txt in each page's body", Text: "Put this near the top, outside nav. Many agents are given a page's text without its head or headers. It may be hidden with a style sheet.",
		Language: "html", Code: fmt.Sprintf(`<a href="%s">All pages as Markdown</a>`+"\n", html.EscapeString(v.URL+llmsPath)),
	}
}

func (v *View) robotsStep() []Step {
	step := Step{Title: "Add to robots.txt", Text: "Put these lines in " + weburl.Origin(weburl.ParseFull(v.URL)) + "/robots.txt.", Language: "text", Code: v.robotsPointers()}
	if signal := v.contentSignal(); signal != "" && len(signalsOf(v.robots, nil)) == 0 {
		if v.isSubPath() {
			signal = strings.Replace(signal, ": ", ": "+weburl.ParseFull(v.URL).EscapedPath()+" ", 1)
		}
		step.Text += ` Content-Signal goes under "User-agent: *".`
		step.Code = signal + step.Code
	}
	if step.Code == "" {
		return nil
	}
	return []Step{step}
}

// ownFileSteps says how to tie the site's own files to the new ones.
func (v *View) ownFileSteps() (steps []Step) {
	var own indexai.Manifest
	for _, path := range []string{aliasPath, manifestPath} {
		_ = json.Unmarshal([]byte(v.own[path]), &own) // the audit reports one that cannot be read
	}
	if (v.keeps(manifestPath) || v.keeps(aliasPath)) && own.Access.AgentIndex == "" {
		steps = append(steps, Step{"Declare the index in your manifest", "The site's own manifest was kept. It reaches level 2b once it has this.",
			"json", fmt.Sprintf(`"access": {"agent_index": %q}`+"\n", v.URL+indexPath)})
	}
	kept := slices.DeleteFunc([]string{llmsPath, llmsFullPath, indexPath}, func(path string) bool { return !v.keeps(path) })
	if len(kept) > 0 {
		steps = append(steps, Step{Title: "Keep your own " + prose.List(kept) + " current", Text: "A file of the site's own is never replaced. Delete it to have one generated that lists every page."})
	}
	return steps
}
