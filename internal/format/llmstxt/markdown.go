package llmstxt

import (
	"iter"
	"strings"
)

// cutFrontMatter drops a YAML block at the start, and says how many lines it had.
func cutFrontMatter(text string) (rest string, lines int) {
	if !strings.HasPrefix(text, "---") {
		return text, 0
	}
	end := 0
	for line := range strings.Lines(text) {
		end, lines = end+len(line), lines+1
		if isRule := strings.TrimSpace(line) == "---"; isRule && lines > 1 {
			return text[end:], lines
		} else if lines == 1 && !isRule || lines == 2 && !strings.Contains(line, ":") {
			break // a rule across the page
		}
	}
	return text, 0
}

// heading returns the level and text of a "#" heading, or 0 and line.
func heading(line string) (level int, text string) {
	text = strings.TrimLeft(line, "#")
	level = len(line) - len(text)
	trimmed := strings.TrimSpace(text)
	if level == 0 || level > 6 || text != "" && len(trimmed) == len(text) {
		return 0, line
	}
	if open := strings.TrimRight(trimmed, "#"); open == "" || strings.HasSuffix(open, " ") {
		trimmed = strings.TrimSpace(open)
	}
	return level, trimmed
}

// underlined returns the level of a heading whose underline starts rest, or 0.
func underlined(rest string) int {
	next, _, _ := strings.Cut(rest, "\n")
	switch next = strings.TrimSpace(next); {
	case len(next) < 2:
	case strings.Trim(next, "=") == "":
		return 1
	case strings.Trim(next, "-") == "":
		return 2
	}
	return 0
}

// opensFence returns the run of marks with which line opens a code block, if it does.
func opensFence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// cutBullet returns the text of a list item, or line and false.
func cutBullet(line string) (text string, ok bool) {
	marks, rest := "-*+", strings.TrimLeft(line, "0123456789")
	if len(rest) < len(line) {
		marks = ".)"
	}
	if rest == "" || strings.IndexByte(marks, rest[0]) < 0 {
		return line, false
	}
	if text = strings.TrimSpace(rest[1:]); len(text) == len(rest)-1 || strings.Trim(text, "-* ") == "" {
		return line, false
	}
	return text, true
}

// inlineLinks yields each [name](ref) outside code spans.
// It reads each byte once, whatever the brackets do.
func inlineLinks(text string) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		if !strings.Contains(text, "](") {
			return
		}
		opens := make([]int, 0, 32)
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case c == '\\':
				i++
			case c == '`':
				i += 1 + strings.IndexByte(text[i+1:], '`')
			case c == '[' && len(opens) < cap(opens):
				opens = append(opens, i)
			case c == ']' && len(opens) > 0:
				open := opens[len(opens)-1]
				if opens = opens[:len(opens)-1]; !strings.HasPrefix(text[i:], "](") {
					continue
				}
				length := destinationLength(text[i+2:])
				if length < 0 {
					return
				}
				link := Link{Name: strings.TrimSpace(text[open+1 : i]), Ref: destination(text[i+2 : i+2+length])}
				i += 2 + length
				if isImage := open > 0 && text[open-1] == '!'; !isImage && !yield(link) {
					return
				}
			}
		}
	}
}

// destinationLength returns the offset of the ")" that ends a link, or -1.
func destinationLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// destination drops the title and angle brackets from a link's target.
func destination(text string) string {
	text = strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(text, "<"); ok {
		text, _, _ = strings.Cut(inner, ">")
		return text
	}
	text, _, _ = strings.Cut(text, ` "`)
	text, _, _ = strings.Cut(text, ` '`)
	return strings.TrimSpace(text)
}

// bareLink reads an item such as "Docs: https://site.example/docs".
func bareLink(text string) (Link, bool) {
	for at := 0; ; at += len("http") {
		i := strings.Index(text[at:], "http")
		if i < 0 {
			return Link{}, false
		}
		if at += i; isAbsolute(text[at:]) {
			ref, _, _ := strings.Cut(text[at:], " ")
			return Link{Name: strings.Trim(text[:at], ":-–—*<(` \t"), Ref: trimAddress(ref)}, true
		}
	}
}

// address returns the URL that starts a field's value, bare or as a link.
func address(value string) string {
	value = strings.TrimLeft(value, "*<` \t\u00a0")
	if strings.HasPrefix(value, "[") {
		for link := range inlineLinks(value) {
			return link.Ref
		}
	}
	for word := range strings.FieldsSeq(value) {
		return trimAddress(word)
	}
	return ""
}

// trimAddress drops the punctuation of the sentence around a bare URL.
func trimAddress(ref string) string {
	if ref = strings.TrimRight(ref, ">`*.,:;"); !strings.Contains(ref, "(") {
		ref = strings.TrimSuffix(ref, ")")
	}
	return ref
}
