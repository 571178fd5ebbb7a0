// Package llmstxt reads llms.txt files, as llmstxt.org describes them.
package llmstxt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

// Bounds on what a hostile file can cost.
const (
	maxLinks    = 20_000
	maxProblems = 100
	maxTitle    = 4096
)

// A File is what an llms.txt says. All its text is the site's own.
type File struct {
	Title      string // the H1, the only part that the format requires
	TitleLine  int
	HasSummary bool      // a blockquote stands above the sections
	BaseURL    string    // from a "Base URL:" line
	Manifest   Link      // from the first "Agent-Manifest:" line; Line is 0 without one
	Sections   int       // how many H2 headings there are
	Links      []Link    // every Markdown link outside code, and each item that is a bare URL
	Problems   []Problem // the first 100, in the file's order; a missing title shows in TitleLine alone
	Limit      string    // empty, or the limit that kept the rest from being read
}

// A Link is a link and where it stands.
type Link struct {
	Name string
	URL  string // Ref resolved against the base URL or the file's; empty if Ref is no URL
	Ref  string // as written
	Line int
}

// A Problem is a departure from the format.
type Problem struct {
	Line   int // 0 for a fault of the whole file
	Reason string
}

// Parse reads the llms.txt that was served from url. It never fails, and takes
// time linear in the body's size. If ctx ends first, the File's Limit says so.
func Parse(ctx context.Context, body, url string) File {
	var p parser
	text := strings.ToValidUTF8(textfile.Decode(body), "\uFFFD")
	if !utf8.ValidString(body) {
		p.note(0, "the file is not UTF-8; save it as UTF-8")
	}
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	text, p.line = cutFrontMatter(text)
	for text != "" && p.Limit == "" && ctx.Err() == nil {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		p.line++
		p.read(strings.TrimSpace(line), text)
	}
	if p.fence != "" || p.inComment {
		p.note(p.skipLine, "this code block or comment is never closed, so it hides the rest of the file")
	}
	if p.resolve(ctx, url); ctx.Err() != nil {
		p.Limit = "the time for reading it ran out"
	}
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return a.Line - b.Line })
	p.Problems = p.Problems[:min(len(p.Problems), maxProblems)]
	return p.File
}

type parser struct {
	File
	line      int
	firstLine int    // the first that holds anything
	fence     string // the run that opened the code block being read
	inComment bool
	skipLine  int  // where that block or comment opened
	underline bool // the next line underlines a heading
}

// read takes one line; rest is the text after it.
func (p *parser) read(line, rest string) {
	if line == "" || p.skip(line) {
		return
	}
	if p.firstLine == 0 {
		p.firstLine = p.line
	}
	item, isItem := cutBullet(line)
	level, text := heading(line)
	if level == 0 && !isItem && line[0] != '>' {
		level = underlined(rest)
		p.underline = level > 0
	}
	switch {
	case level == 1:
		p.title(text)
	case level == 2:
		p.Sections++
	case line[0] == '#' && level == 0 && len(line)-len(strings.TrimLeft(line, "#")) <= 2:
		p.note(p.line, `not a heading: a space must follow the "#"`)
	case line[0] == '>':
		p.HasSummary = p.HasSummary || p.Sections == 0 && strings.TrimSpace(line[1:]) != ""
	case p.field(item):
	case isItem:
		p.item(item)
		return
	}
	for link := range inlineLinks(line) {
		p.addLink(link)
	}
}

// skip reports whether line is code, a comment or a heading's underline.
func (p *parser) skip(line string) bool {
	switch {
	case p.underline:
		p.underline = false
	case p.fence != "":
		if strings.HasPrefix(line, p.fence) && strings.Trim(line, p.fence[:1]) == "" {
			p.fence = ""
		}
	case p.inComment:
		p.inComment = !strings.Contains(line, "-->")
	case strings.HasPrefix(line, "<!--"):
		p.inComment, p.skipLine = !strings.Contains(line, "-->"), p.line
	default:
		p.fence, p.skipLine = opensFence(line), p.line
		return p.fence != ""
	}
	return true
}

func (p *parser) title(text string) {
	switch {
	case text == "":
		p.note(p.line, "the heading is empty")
	case p.TitleLine > 0:
		p.note(p.line, `a second title: sections start with "## "`)
	default:
		p.Title, p.TitleLine = safetext.Excerpt(text, maxTitle), p.line
		if p.firstLine < p.line {
			p.note(p.firstLine, "text comes before the title")
		}
	}
}

// field takes a "Base URL:" or "Agent-Manifest:" line, and reports whether it was one.
func (p *parser) field(text string) bool {
	key, value, _ := strings.Cut(text, ":")
	switch key = strings.Trim(key, "*_` "); {
	case strings.EqualFold(key, "Agent-Manifest"):
		if ref := address(value); p.Manifest.Line == 0 && ref != "" {
			p.Manifest = Link{Name: key, Ref: ref, Line: p.line}
		}
	case strings.EqualFold(key, "Base URL") && p.Sections == 0 && p.BaseURL == "":
		if ref := address(value); isAbsolute(ref) {
			p.BaseURL = ref
		} else {
			p.note(p.line, "the base URL is not an absolute http or https URL")
		}
	default:
		return false
	}
	return true
}

func (p *parser) item(text string) {
	linked := false
	for link := range inlineLinks(text) {
		linked = true
		p.addLink(link)
	}
	if linked {
		return
	}
	if link, ok := bareLink(text); ok {
		p.addLink(link)
	}
	if p.Sections > 0 {
		p.note(p.line, `the item is not of the form "- [name](url): notes"`)
	}
}

func (p *parser) addLink(link Link) {
	if len(p.Links) == maxLinks {
		p.Limit = fmt.Sprintf("more than %d links", maxLinks)
		return
	}
	link.Line = p.line
	if len(p.Links) == cap(p.Links) { // append's small steps would leave four times the list as garbage
		p.Links = slices.Grow(p.Links, min(len(p.Links)+1, maxLinks-len(p.Links)))
	}
	p.Links = append(p.Links, link)
}

func (p *parser) note(line int, reason string) {
	if len(p.Problems) < maxProblems {
		p.Problems = append(p.Problems, Problem{line, reason})
	}
}
