package layout

import (
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
)

const pageStart = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
:root { color-scheme: light dark; --line: #8885; --good: light-dark(#14692e, #6fdd8b); --bad: light-dark(#b3261e, #ff9a91); --neither: light-dark(#7a5700, #e6c060) }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { border-bottom: 1px solid var(--line); margin-top: 2rem }
.table { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid var(--line); padding: .3rem 1.2rem .3rem 0; text-align: left; vertical-align: top }
details { border-left: 3px solid var(--line); margin: .5rem 0; padding-left: .8rem }
summary { cursor: pointer }
pre { background: #8882; font-size: .85rem; max-height: 24rem; overflow: auto; padding: .6rem; white-space: pre-wrap; overflow-wrap: anywhere }
.good { color: var(--good) } .bad { color: var(--bad) } .neither { color: var(--neither) }
</style>
<main>
%s</main>
</html>
`

// A Tone colours a verdict.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Neither Tone = "neither"
)

// An HTML is a Document that is one page, with no script and no link.
type HTML struct {
	title string
	out   strings.Builder
}

func escape(text string) string {
	return html.EscapeString(safetext.Terminal(strings.Join(strings.Fields(text), " ")))
}

// Flush is that of [Document].
func (d *HTML) Flush(w io.Writer) error {
	_, err := fmt.Fprintf(w, pageStart, d.title, d.out.String())
	return err
}

// Heading is that of [Document].
func (d *HTML) Heading(level int, text string) {
	if level == 1 {
		d.title = escape(text)
	}
	d.elements(fmt.Sprint("h", level), text)
}

func (d *HTML) elements(name string, texts ...string) {
	for _, text := range texts {
		fmt.Fprintf(&d.out, "<%s>%s</%[1]s>\n", name, escape(text))
	}
}

// Paragraph is that of [Document].
func (d *HTML) Paragraph(text string) {
	if text != "" {
		d.elements("p", text)
	}
}

// List is that of [Document].
func (d *HTML) List(items ...string) {
	if len(items) > 0 {
		d.out.WriteString("<ul>\n")
		d.elements("li", items...)
		d.out.WriteString("</ul>\n")
	}
}

// LongList is that of [Document].
func (d *HTML) LongList(items []string, total int) {
	shown := min(len(items), shownItems)
	if d.List(items[:shown]...); total > shown {
		d.Fold("", "", fmt.Sprintf("and %d more", total-shown), false, func() { d.List(items[shown:]...) })
	}
}

// Table is that of [Document].
func (d *HTML) Table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	d.out.WriteString("<div class=\"table\"><table>\n<tr>")
	d.elements("th", header...)
	for _, row := range rows {
		d.out.WriteString("<tr>")
		d.elements("td", row...)
	}
	d.out.WriteString("</table></div>\n")
}

// Fold adds what content adds, under a line that opens and closes it.
func (d *HTML) Fold(tone Tone, verdict, summary string, open bool, content func()) {
	start := "<details>"
	if open {
		start = "<details open>"
	}
	fmt.Fprintf(&d.out, "%s<summary><b class=\"%s\">%s</b> %s</summary>\n", start, tone, escape(verdict), escape(summary))
	content()
	d.out.WriteString("</details>\n")
}

// Verbatim adds text with its lines kept, unless it is empty.
func (d *HTML) Verbatim(text string) {
	if text == "" {
		return
	}
	d.out.WriteString("<pre tabindex=\"0\">")
	for line := range strings.Lines(strings.ReplaceAll(text, "\t", "    ")) {
		d.out.WriteString(html.EscapeString(safetext.Terminal(strings.TrimRight(line, "\r\n"))) + "\n")
	}
	d.out.WriteString("</pre>\n")
}
