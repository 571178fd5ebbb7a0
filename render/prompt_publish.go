package render

import (
	"slices"

	"github.com/readiness/readiness"
)

// Generated reports whether `readiness generate` makes the entry's fix.
func (e entry) Generated() bool {
	return severity(e) > 0 && slices.Contains([]string{"AGI-01", "AGI-03", "SIT-03", "SIT-04"}, e.ID)
}

const serveAdvice = "`readiness serve` stands in front of a folder or a running server and adds Markdown, llms.txt and index-ai, with their headers and an MCP server, " +
	"and the Go package `publish` does so as middleware. That changes how the site is hosted, so ask the owner first."

// generate says how to have the files for agents written. folder may be nil.
func (b *brief) generate(folder *readiness.Folder, address string) {
	b.say("`readiness generate` writes a Markdown version of each page, llms.txt, and index-ai up to level 2b, and prints what is left to do. " +
		"Make it a step after the build, so that the files stay true to the pages. It replaces no file that it did not write, so mend or remove those first. " +
		"Ask the owner whether the content may be used for training, and give their answer, yes or no, in place of ANSWER.")
	if folder != nil {
		b.command("readiness", "generate", "./"+folder.Path, "--out", "./"+folder.Path, "--base-url", address, "--training", "ANSWER")
		return
	}
	b.say("Give the folder that the site is built into. If there is none, give the site's URL, and as `--out` its folder of static files.")
	b.command("readiness", "generate", "FOLDER", "--out", "FOLDER", "--base-url", address, "--training", "ANSWER")
}
