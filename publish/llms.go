package publish

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/mdsafe"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	// maxListChars keeps a list under the 50,000 characters at which agents' tools cut it.
	maxListChars = 48_000
	// nestedFolder holds the lists that llms.txt has no room for, as llms/1/llms.txt.
	nestedFolder = "llms/"
)

// A section is a heading and the lines under it.
type section struct {
	title string
	items []item
}

// An item is a line that links to a page, or to a list of so many.
type item struct {
	line        string
	first, last string // titles
	pages       int
}

func (s section) String() string {
	var b strings.Builder
	b.WriteString("\n## " + mdsafe.Text(s.title) + "\n\n")
	for _, it := range s.items {
		b.WriteString(it.line)
	}
	return b.String()
}

func linkLine(name, address, description string) string {
	return "- [" + mdsafe.Text(name) + "](" + mdsafe.Destination(address) + "): " + mdsafe.Text(description) + "\n"
}

// sections returns the pages by section, the main one first.
func (v *View) sections() []section {
	sections, places := []section{{title: mainSection}}, map[string]int{mainSection: 0}
	for _, p := range v.Pages {
		at, known := places[p.Section]
		if !known {
			at, places[p.Section], sections = len(sections), len(sections), append(sections, section{title: p.Section})
		}
		sections[at].items = append(sections[at].items, item{linkLine(p.Title, p.MarkdownURL, p.Description), p.Title, p.Title, 1})
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.items) == 0 })
}

func (v *View) llmsTop() string {
	return "# " + mdsafe.Text(v.Name) + "\n\n> " + mdsafe.Text(v.Description) + "\n"
}

// llmsFiles returns llms.txt, and the nested lists into which its longest sections go
// if it would be too long.
func (v *View) llmsFiles() (files []File) {
	top := v.llmsTop()
	if v.hasManifest() {
		top += "\nAgent-Manifest: " + v.URL + manifestPath + "\n"
	}
	sections := v.sections()
	chars := func(s section) int { return utf8.RuneCountInString(s.String()) }
	sizes, total := make([]int, len(sections)), utf8.RuneCountInString(top)
	for i, s := range sections {
		sizes[i] = chars(s)
		total += sizes[i]
	}
	for total > maxListChars {
		const worthAFile = 2000
		longest := slices.Index(sizes, slices.Max(sizes))
		if sizes[longest] < worthAFile { // too many sections, and none is long
			all := section{title: mainSection}
			for _, s := range sections {
				all.items = append(all.items, s.items...)
			}
			sections, sizes, longest = []section{all}, []int{total - utf8.RuneCountInString(top)}, 0
		}
		sections[longest].items = v.nest(sections[longest], &files)
		total, sizes[longest] = total-sizes[longest]+chars(sections[longest]), chars(sections[longest])
	}
	for _, s := range sections {
		top += s.String()
	}
	return append(files, File{llmsPath, top})
}

// nest moves a section's lines into new files, and returns the lines that link to those.
func (v *View) nest(s section, files *[]File) (links []item) {
	top := "# " + mdsafe.Text(v.Name+": "+s.title) + "\n\n> Part of [the list of all pages](" + mdsafe.Destination(v.URL+llmsPath) + ").\n"
	for rest := s.items; len(rest) > 0; {
		part, link := section{title: s.title}, item{first: rest[0].first}
		room := maxListChars - utf8.RuneCountInString(top+part.String())
		for len(rest) > 0 {
			if room -= utf8.RuneCountInString(rest[0].line); room < 0 && len(part.items) > 1 {
				break
			}
			link.last, link.pages = rest[0].last, link.pages+rest[0].pages
			part.items, rest = append(part.items, rest[0]), rest[1:]
		}
		path := fmt.Sprintf("%s%d/%s", nestedFolder, len(*files)+1, llmsPath)
		*files = append(*files, File{path, top + part.String()})
		link.line = linkLine(s.title, v.URL+path, fmt.Sprintf("a list of %s, from %s to %s", prose.Count(link.pages, "page"), link.first, link.last))
		links = append(links, link)
	}
	return links
}

// llmsFull returns the Markdown of all the pages, in the order of llms.txt.
func (v *View) llmsFull() string {
	places, size := map[string]int{mainSection: 1}, 0
	order := make([]*Page, len(v.Pages))
	for i := range v.Pages {
		if order[i] = &v.Pages[i]; places[order[i].Section] == 0 {
			places[order[i].Section] = len(places) + 1
		}
		size += len(order[i].Markdown) + len(order[i].URL) + 32
	}
	slices.SortStableFunc(order, func(a, b *Page) int { return places[a.Section] - places[b.Section] })
	var b strings.Builder
	b.Grow(size)
	b.WriteString(v.llmsTop())
	for _, p := range order {
		b.WriteString("\n---\n\n")
		if source := mdsafe.Destination(p.URL); !strings.Contains(p.Markdown, "]("+source+")") {
			b.WriteString("> [This page](" + source + ")\n\n")
		}
		b.WriteString(strings.TrimSpace(strings.ToValidUTF8(textfile.Decode(p.Markdown), "\uFFFD")))
		b.WriteByte('\n')
	}
	return b.String()
}
