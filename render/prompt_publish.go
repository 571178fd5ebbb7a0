package render

import "github.com/readiness/readiness"

const (
	generateCommand = "readiness generate"
	serveCommand    = "readiness serve"
)

// publishedBy has the checks whose faults a command of ours mends.
var publishedBy = map[string]string{
	"AGI-01": generateCommand, "AGI-03": generateCommand, "SIT-03": generateCommand, "SIT-04": generateCommand,
	"AGI-04": serveCommand,
}

// Command names the one that makes the entry's fix, if there is one.
func (e entry) Command() string {
	if severity(e) == 0 {
		return ""
	}
	return publishedBy[e.ID]
}

const serveAdvice = "`" + serveCommand + "` stands in front of a folder or a running server and adds those files, their headers and an MCP server, " +
	"and the Go package `publish` does so as middleware. That changes how the site is hosted, so ask the owner first."

// generate says how to have the files for agents written. folder may be nil.
func (b *brief) generate(folder *readiness.Folder, address string) {
	b.say("`" + generateCommand + "` writes a Markdown version of each page, llms.txt, and index-ai up to level 2b, and prints what is left to do. " +
		"Make it a step after the build, so that the files stay true to the pages. It replaces no file that it did not write, so mend or remove those first. " +
		"Ask the owner whether the content may be used for training, and give their answer, yes or no, in place of ANSWER.")
	if folder != nil {
		b.command("readiness", "generate", "./"+folder.Path, "--out", "./"+folder.Path, "--base-url", address, "--training", "ANSWER")
		return
	}
	b.say("Give the folder that the site is built into. If there is none, give the site's URL, and as `--out` its folder of static files.")
	b.command("readiness", "generate", "FOLDER", "--out", "FOLDER", "--base-url", address, "--training", "ANSWER")
}
