package htmlscan

import "strings"

// RawText reads what the element just started holds, such as a script, as text
// without markup. It passes over the end tag, and returns the text's offset.
func (s *Scanner) RawText() (text string, offset int) {
	offset = s.pos
	end := len(s.src)
	switch s.Name {
	case "plaintext":
	case "script":
		end = s.scriptEnd()
	default:
		end = s.find(offset, '<')
		for end < len(s.src) && !isTag(s.src[end:], "</", s.Name) {
			end = s.find(end+1, '<')
		}
	}
	s.pos = end
	s.Next()
	return s.src[offset:end], offset
}

// scriptEnd finds the end tag of a script. Between "<!--" and "-->", a
// "<script>" in the code claims the next end tag for itself.
func (s *Scanner) scriptEnd() int {
	var escaped, nested bool
	var strayed bool // html.Parse leaves the escaped state at a '<' that opens no tag
	for from := s.pos; ; {
		at := s.find(from, '<')
		if at == len(s.src) {
			return at
		}
		if escaped && s.closesEscape(from, at) {
			escaped, nested, strayed = false, false, false
		}
		rest := s.src[at:]
		from = at + 1
		switch {
		case isTag(rest, "</", "script"):
			if !nested {
				return at
			}
			nested, s.Disputed = false, s.Disputed || strayed
		case !escaped:
			escaped = strings.HasPrefix(rest, "<!--")
		case isTag(rest, "<", "script"):
			nested = true
		case !nested && len(rest) > 1 && rest[1] != '/' && !isLetter(rest[1]):
			strayed = true
		}
	}
}

func (s *Scanner) closesEscape(from, to int) bool {
	for ; to-from > stride; from += stride - len("--") {
		if strings.Contains(s.src[from:from+stride], "-->") || s.poll(from) {
			return true
		}
	}
	return strings.Contains(s.src[from:to], "-->")
}

// isTag reports whether s starts with opener and then the whole name.
func isTag(s, opener, name string) bool {
	end := len(opener) + len(name)
	return len(s) > end && s[:len(opener)] == opener &&
		classes[s[end]]&(space|slash|closer) != 0 && strings.EqualFold(s[len(opener):end], name)
}
