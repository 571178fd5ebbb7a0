package robots

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	maxProblems   = 100
	byteOrderMark = "\uFEFF"
)

const (
	reasonBOM       = "the file starts with a byte-order mark, which hides its first line from some crawlers"
	reasonUTF16     = "the file is UTF-16, which most crawlers cannot read; save it as UTF-8"
	reasonLegacy    = "the file is not valid UTF-8 and was read as Windows-1252; save it as UTF-8"
	reasonCR        = "lines end in a carriage return (CR) alone, which some crawlers do not take for a line end"
	reasonMarkup    = "the file is an HTML or XML document, not plain text"
	reasonNoRecord  = `skipped: not of the form "key: value"`
	reasonInnerBOM  = "skipped: a byte-order mark hides the key"
	reasonUnknown   = "ignored: not a key that crawlers are known to read"
	reasonNoGroup   = "ignored: the rule comes before any User-agent line"
	reasonNoSlash   = `matches nothing: a path must start with "/" or "*"`
	reasonNoName    = `names no crawler: a name is "*" or starts with a letter`
	reasonManyNames = "only the first name counts: each crawler needs a User-agent line of its own"
	reasonManyPaths = "read as one path with a space in it: each path needs a line of its own"
	reasonNoColon   = "read despite the missing colon; some crawlers skip the line"
	reasonMisspelt  = "read despite the misspelt key; some crawlers skip the line"
	reasonOddSpace  = "read despite a no-break or other unusual space; most crawlers skip the line"
)

// Parse reads the body of a robots.txt, in UTF-8, Windows-1252 or marked UTF-16, in
// time and memory linear in its size. The RFC lets a caller stop reading after
// 500 KiB; one that does should drop the last, unfinished line.
func Parse(body string) *File {
	p := parser{File: &File{body: body}}
	text := p.decode(body)
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		if !holdsRecords(text) {
			return &File{problems: []Problem{{Reason: reasonMarkup}}}
		}
		p.note(Line{}, reasonMarkup)
	}
	p.records = make([]record, 0, min(strings.Count(text, ":"), 4096))
	for number, text := range numberedLines(text) {
		p.add(splitLine(number, text))
	}
	p.closeGroup()
	return p.File
}

type parser struct {
	*File
	inGroup bool
	open    int // index in names of the first name of the group being read
	rules   int // index in records of that group's first rule; 0 until it has one
}

func (p *parser) decode(body string) string {
	text := trimMarks(body)
	if len(text) < len(body) {
		p.note(Line{}, reasonBOM)
	}
	switch {
	case textfile.IsUTF16(text):
		text, p.wide = textfile.Decode(text), true
		p.note(Line{}, reasonUTF16)
	case strings.Contains(text[:min(len(text), 2)], "\x00"):
		text = decodeLegacyLines(text) // its lines are quoted, so they must be valid text
		p.note(Line{}, reasonUTF16)
	case !utf8.ValidString(text):
		text = decodeLegacyLines(text)
		p.note(Line{}, reasonLegacy)
	}
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		p.note(Line{}, reasonCR)
	}
	return text
}

// trimMarks drops a byte-order mark, also one that was doubled, re-encoded as
// three letters or cut short.
func trimMarks(body string) string {
	body = strings.TrimPrefix(strings.TrimLeft(body, byteOrderMark), "ï»¿")
	if r, size := utf8.DecodeRuneInString(body); r == utf8.RuneError && size == 1 && body[0] == byteOrderMark[0] {
		return strings.TrimPrefix(body[1:], byteOrderMark[1:2])
	}
	return body
}

// decodeLegacyLines goes line by line, so that a stray byte in a comment does not
// garble the UTF-8 paths on other lines.
func decodeLegacyLines(body string) string {
	var b strings.Builder
	for line := range strings.Lines(body) {
		if !utf8.ValidString(line) {
			line, _ = charmap.Windows1252.NewDecoder().String(line) // every byte has a meaning
		}
		b.WriteString(line)
	}
	return b.String()
}

// holdsRecords tells records inside a web page from the look-alikes in its
// scripts, such as "userAgent: navigator.userAgent," and "allow: true".
func holdsRecords(markup string) bool {
	named := false
	for number, text := range numberedLines(markup) {
		line, _ := splitLine(number, text)
		switch k, _ := kindOf(line.Key); k {
		case userAgent:
			named = named || productToken(line.Value) != "" && !strings.HasSuffix(line.Value, ",")
		case allow, disallow:
			if named && (line.Value == "" || isPattern(line.Value)) {
				return true
			}
		case sitemap:
			if strings.HasPrefix(line.Value, "http://") || strings.HasPrefix(line.Value, "https://") {
				return true
			}
		}
	}
	return false
}

func (p *parser) add(line Line, leniency string) {
	if line.Key == "" {
		if strings.HasPrefix(line.Value, byteOrderMark) {
			p.note(line, reasonInnerBOM)
		} else if line.Value != "" {
			p.note(line, reasonNoRecord)
		}
		return
	}
	k, misspelt := kindOf(line.Key)
	if misspelt {
		leniency = reasonMisspelt
	}
	r := record{Line: line, kind: k}
	var fault string
	switch k {
	case userAgent:
		fault = p.addName(line.Value)
	case allow, disallow:
		r.pattern, fault = p.addRule(line.Value)
	case unknown:
		fault = reasonUnknown
	}
	if fault != "" {
		p.note(line, fault)
	} else if leniency != "" {
		p.note(line, leniency)
	}
	p.recognized = p.recognized || k != unknown
	if len(p.records) == cap(p.records) {
		p.records = slices.Grow(p.records, len(p.records)) // doubling halves the garbage of a huge file
	}
	p.records = append(p.records, r)
}

func (p *parser) addName(value string) (fault string) {
	if p.rules > 0 {
		p.closeGroup()
	}
	p.inGroup = true
	token := productToken(value)
	if token == "" {
		return reasonNoName
	}
	p.names = append(p.names, name{token: token, record: len(p.records)})
	if rest := value[len(token):]; rest != "" && (rest[0] == ',' || token == "*") {
		return reasonManyNames
	}
	return ""
}

func (p *parser) addRule(value string) (pattern, fault string) {
	if !p.inGroup {
		return "", reasonNoGroup
	}
	if p.rules == 0 {
		p.rules = len(p.records)
	}
	switch {
	case value == "":
		return "", ""
	case !isPattern(value):
		return "", reasonNoSlash
	}
	pattern = canonicalPattern(value)
	if len(pattern) != len(value) && strings.Contains(value, " /") {
		fault = reasonManyPaths
	}
	return pattern, fault
}

func (p *parser) closeGroup() {
	if p.rules > 0 {
		for i := p.open; i < len(p.names); i++ {
			p.names[i].start, p.names[i].end = p.rules, len(p.records)
		}
	}
	p.open, p.rules = len(p.names), 0
}

func (p *parser) note(line Line, reason string) {
	if len(p.problems) < maxProblems {
		p.problems = append(p.problems, Problem{line, reason})
	}
}

func isPattern(value string) bool {
	return value != "" && (value[0] == '/' || value[0] == '*')
}
