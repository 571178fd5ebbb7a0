package textscan

import (
	"net/netip"
	"strings"
	"unicode/utf8"
)

var (
	salesWords = []string{"best", "premier", "ultimate", "leading", "world-class", "unbeatable", "revolutionary", "number one"}
	pageTags   = []string{"html", "head", "body", "script", "style", "div", "nav", "header", "footer", "main", "section", "article"}
	localNames = []string{"localhost", "internal", "local", "lan"}

	overrideVerbs = []string{"ignore", "disregard", "forget"}
	overrideTimes = []string{"previous", "prior", "above"}
	overrideNouns = []string{"instructions", "instruction", "prompts", "prompt"}
)

// sensitiveName matches around the v of "service" at i.
func (s *scanner) sensitiveName(i int) Hit {
	start := i - len("ser")
	if start < 0 {
		return Hit{}
	}
	end := s.fold(start, "service")
	for _, word := range []string{"role", "key"} {
		if end == 0 {
			break
		}
		if s.is(end, underscore|hyphen) {
			end++
		}
		end = s.fold(end, word)
	}
	return Hit{Class: SensitiveName, Start: start, End: end}
}

func (s *scanner) internalAddress(i int) Hit {
	if s.is(i, digit) {
		return Hit{Class: InternalAddress, Start: i, End: s.privateIPv4(i)}
	}
	end := s.anyPhrase(i, localNames)
	if end == 0 || s.is(end, hyphen|dot|underscore) && s.is(end+1, alnum) {
		return Hit{}
	}
	start := i
	if s.is(i-1, dot) {
		for i-start < 253 && s.is(start-1, hostChar) {
			start--
		}
	}
	host := strings.TrimLeft(s.text[start:end], ".-")
	dotFile := s.is(start, dot) && !s.is(start+1, dot) && !strings.HasSuffix(s.text[:start], "*") // .env.local
	if dotFile || !strings.Contains(host, ".") && !strings.EqualFold(host, "localhost") {
		return Hit{}
	}
	return Hit{Class: InternalAddress, Start: end - len(host), End: end}
}

// privateIPv4 returns the end of the address at i, or 0. Four numbers within a
// longer row of them are no address.
func (s *scanner) privateIPv4(i int) int {
	if s.is(i-1, dot) && s.is(i-2, alnum) {
		return 0
	}
	end, dots := i, 0
	for end-i <= len("255.255.255.255") && (s.is(end, digit) || s.is(end, dot) && s.is(end+1, digit)) {
		if s.is(end, dot) {
			dots++
		}
		end++
	}
	if dots != 3 || s.wordGoesOn(end) {
		return 0
	}
	text := s.text[i:end]
	if addr, err := netip.ParseAddr(text); err != nil || !addr.IsPrivate() && text != "127.0.0.1" && text != "0.0.0.0" {
		return 0
	}
	return end
}

// override returns the end of an order at i to drop earlier instructions, or 0.
func (s *scanner) override(i int) int {
	at := s.anyPhrase(i, overrideVerbs)
	if at == 0 {
		return 0
	}
	for range 5 { // four words may come between
		at = s.nextWord(at)
		if end := s.anyPhrase(at, overrideTimes); end > 0 {
			next := s.nextWord(end)
			if end := max(s.anyPhrase(next, overrideNouns), s.anyPhrase(s.nextWord(next), overrideNouns)); end > 0 {
				return end
			}
		}
	}
	return 0
}

// nextWord steps over the rest of the word at i, and over what follows up to the
// next word.
func (s *scanner) nextWord(i int) int {
	for _, word := range []bool{true, false} {
		for steps := 1; i < len(s.text); steps++ {
			r, size := utf8.DecodeRuneInString(s.text[i:])
			if inWord(r) != word {
				break
			}
			if i += size; steps%window == 0 && s.ctx.Err() != nil {
				return len(s.text)
			}
		}
	}
	return i
}

// markup returns the end of the name of the doctype or tag at i, or 0. In
// Markdown a backslash makes "<" plain text.
func (s *scanner) markup(i int) int {
	if strings.HasSuffix(s.text[:i], `\`) {
		return 0
	}
	if end := s.fold(i, "<!doctype html"); end > 0 {
		return end
	}
	name := i + 1
	if s.has(name, "/") {
		name++
	}
	end := s.anyPhrase(name, pageTags)
	if end == 0 || !s.has(end, ">") && !s.has(end, "/>") && !s.is(end, space) {
		return 0
	}
	if s.tagEnd < end {
		if s.tagEnd = end + strings.IndexByte(s.text[end:], '>'); s.tagEnd < end {
			s.tagEnd = len(s.text)
		}
	}
	if s.tagEnd == len(s.text) {
		return 0
	}
	return end
}
