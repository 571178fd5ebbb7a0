package render

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

// A style is the parameters of an ANSI colour sequence.
type style string

const (
	plain style = ""
	bold  style = "1"
	faint style = "2"
)

func (t tone) style() style {
	switch t {
	case good:
		return "32"
	case fair:
		return "33"
	case poor:
		return "31"
	}
	return plain
}

func (t tone) strong() style { return style(strings.TrimSuffix("1;"+string(t.style()), ";")) }

// A span is text in one style.
type span struct {
	style style
	text  string
}

// A terminal lays out lines of text. Everything that it is given is escaped.
type terminal struct {
	Options
	lines []string
}

func newTerminal(opts Options) *terminal {
	if opts.Width <= 0 {
		opts.Width = 100
	}
	opts.Width = min(max(opts.Width, 40), 120)
	return &terminal{Options: opts}
}

func (t *terminal) String() string { return strings.Trim(strings.Join(t.lines, "\n"), "\n") + "\n" }

func (t *terminal) gap() { t.lines = append(t.lines, "") }

// line writes spans on one line.
func (t *terminal) line(spans ...span) {
	var b strings.Builder
	for _, s := range spans {
		text := safetext.Terminal(s.text)
		if styled := s.style != plain && text != ""; styled && t.Color {
			text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
		}
		b.WriteString(text)
	}
	t.lines = append(t.lines, escapeCICommands(strings.TrimRight(b.String(), " ")))
}

// escapeCICommands escapes what the runners of GitHub Actions, Azure Pipelines and TeamCity
// would obey as a command in a job's output.
func escapeCICommands(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `\x3a:`, 1)
	}
	for _, command := range []string{"#[", "#vso[", "#teamcity["} {
		line = strings.ReplaceAll(line, "#"+command, `#\x23`+command[1:])
	}
	return line
}

// longestWord, in bytes, is the most that may overrun a line, so that a URL stays whole.
const longestWord = 200

// wrap writes text after a lead, with further lines indented to match. Unless the
// output is verbose, it cuts the text at maxLines; 0 means no limit.
func (t *terminal) wrap(maxLines int, text span, lead ...span) {
	indent := 0
	for _, s := range lead {
		indent += utf8.RuneCountInString(safetext.Terminal(s.text))
	}
	indent = min(indent, t.Width/2)
	room := t.Width - indent
	lines := prose.Wrap(safetext.Terminal(text.text), room)
	if maxLines > 1 {
		maxLines = max(maxLines, maxLines*100/t.Width) // a narrow terminal gets more lines for the same words
	}
	if !t.Verbose && maxLines > 0 {
		lines = cutLines(lines, maxLines, room)
	}
	for _, line := range lines {
		t.line(append(lead, span{text.style, line})...)
		lead = []span{margin(indent)}
	}
}

// cutLines keeps to maxLines, and ends the last with an ellipsis if there were more.
func cutLines(lines []string, maxLines, width int) []string {
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], lines[maxLines-1]+" "+lines[maxLines])
	}
	for i, line := range lines {
		mayOverrun := i < maxLines-1 && len(line) <= longestWord
		if utf8.RuneCountInString(line) > width && !mayOverrun {
			lines[i] = safetext.Clip(line, width-1)
		}
	}
	return lines
}

// say writes text, if there is any, at an indent.
func (t *terminal) say(indent, maxLines int, s style, text string) {
	if text != "" {
		t.wrap(maxLines, span{s, text}, margin(indent))
	}
}

func (t *terminal) heading(title, verdict string) {
	t.gap()
	t.wrap(0, span{plain, verdict}, span{bold, title}, margin(2))
}

// gauge writes a name, a bar and a figure.
func (t *terminal) gauge(name string, nameWidth int, share *int, value string) {
	full, empty := bar(share, min(20, t.Width-nameWidth-9))
	if share == nil {
		empty = margin(utf8.RuneCountInString(empty)).text // an empty bar would read as 0
	}
	t.line(margin(2), span{plain, padded(name, nameWidth+2)}, span{percentTone(share).style(), full}, span{faint, empty},
		margin(5-utf8.RuneCountInString(value)), span{plain, value})
}

func margin(n int) span { return span{plain, strings.Repeat(" ", max(n, 0))} }

// padded fills text out to a width, and always ends it with a space.
func padded(text string, width int) string {
	return text + margin(max(width-utf8.RuneCountInString(text), 1)).text
}

func (t *terminal) caveats(list []caveat) {
	for _, c := range list {
		t.gap()
		t.wrap(0, span{plain, c.Text}, span{fair.strong(), c.Label + ": "})
		for _, cause := range c.Causes {
			t.say(2, 2, plain, cause)
		}
	}
}

// detail is the indent of what stands under an entry's name.
const detail = 8

func label(e entry) []span {
	return []span{margin(2), {e.Tone().strong(), padded(strings.ToUpper(e.Label()), detail-2)}}
}

// entry writes a result with its message, evidence and fix.
func (t *terminal) entry(e entry) {
	name, tags := span{bold, e.Name()}, span{plain, strings.Join(e.Tags(), ", ")}
	if e.Critical {
		tags.style = poor.style()
	}
	if tags.text != "" && detail+utf8.RuneCountInString(name.text+tags.text)+2 <= t.Width {
		t.line(append(label(e), name, margin(2), tags)...)
	} else {
		t.wrap(1, name, label(e)...)
		t.say(detail, 0, tags.style, tags.text)
	}
	t.say(detail, 3, plain, e.Message)
	for _, line := range e.evidenceLines(t.Verbose) {
		t.wrap(2, span{faint, line}, margin(detail), span{faint, "See: "})
	}
	if len(e.Findings) > 0 && t.Verbose {
		for _, line := range e.pageLines() {
			t.wrap(0, span{faint, line}, margin(detail), span{faint, "In:  "})
		}
	} else if len(e.Findings) > 0 {
		t.wrap(2, span{plain, e.Groups()}, margin(detail), span{bold, "In:  "})
	}
	if e.Fix != "" {
		t.wrap(4, span{plain, e.Fix}, margin(detail), span{bold, "Fix: "})
	}
	if t.Verbose && e.Example != "" {
		t.code(detail+5, e.Example)
	}
}

func (t *terminal) code(indent int, text string) {
	for line := range strings.Lines(printable(text)) {
		t.line(margin(indent), span{faint, strings.TrimSuffix(line, "\n")})
	}
}

// brief writes a result on one line.
func (t *terminal) brief(e entry) {
	name := e.ID
	if tags := e.Tags(); len(tags) > 0 {
		name += " (" + strings.Join(tags, ", ") + ")"
	}
	if len(e.Findings) > 0 {
		name += " in " + e.Findings[0].Group + strings.TrimSuffix(" +"+prose.Thousands(len(e.Findings)-1), " +0") + ":"
	}
	t.wrap(1, span{plain, name + " " + cmp.Or(e.Message, e.Title)}, label(e)...)
}

// entries writes results in full while they fit in about maxLines, and the rest on a
// line each. The first result and critical ones are always in full, unless they are echoes.
func (t *terminal) entries(list []entry, maxLines int) {
	end := len(t.lines) + maxLines
	for i, e := range list {
		if e.echo && !t.Verbose {
			t.brief(e)
			continue
		}
		start := len(t.lines)
		t.entry(e)
		always := t.Verbose || i == 0 || e.Critical
		if fits := len(t.lines)+len(list)-i-1 <= end; !always && !fits {
			t.lines = t.lines[:start]
			for _, rest := range list[i:] {
				t.brief(rest)
			}
			return
		}
	}
}

// folds writes a line for each quiet list, or all of its results if verbose.
func (t *terminal) folds(folds []fold) {
	for _, f := range folds {
		if !t.Verbose {
			t.wrap(0, span{faint, ids(f.Entries)}, margin(2), span{faint, f.Label + ": "})
			continue
		}
		for _, e := range f.Entries {
			t.entry(e)
		}
	}
}

// printable escapes all that could steer a display, but keeps lines apart. Tabs
// become spaces.
func printable(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = safetext.Terminal(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
