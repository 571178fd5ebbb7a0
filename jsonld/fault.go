package jsonld

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
)

// A fault is where a block stops being JSON, and the likely cause.
type fault struct {
	offset int
	reason string
	limit  bool
}

// An expectation is what the scanner wanted and did not find.
type expectation uint8

const (
	wantBlock expectation = iota
	wantValue
	wantKey
	wantColon
	wantComma
	wantText
	wantEscape
	wantDigit
	wantEnd
)

func (s *scanner) exceed(limit string) bool {
	s.fault = &fault{offset: s.pos, reason: limit, limit: true}
	return false
}

func (s *scanner) fail(want expectation) bool {
	before, rest := strings.TrimRight(s.text[:s.pos], jsonSpace), s.text[s.pos:]
	s.fault = &fault{offset: s.pos}
	switch {
	case s.text == "":
		s.fault.reason = "the block is blank"
	case rest == "" && want == wantText:
		s.fault.reason = "the block ends inside a string: it is cut short, or the string holds </script>"
	case rest == "":
		s.fault.reason = "the block ends before its brackets are closed"
	case want == wantText || want == wantEscape:
		s.fault.reason = stringFault(rest)
	case want == wantDigit:
		s.fault.reason = "a malformed number, such as 007 or 5., which must be mended or put in quotes"
	case strings.HasSuffix(before, ",") && (rest[0] == '}' || rest[0] == ']'):
		s.fault = &fault{offset: len(before) - 1, reason: fmt.Sprintf("a trailing comma before %q", rest[:1])}
	default:
		if s.fault.reason = foreignSyntax(want, before, rest); s.fault.reason == "" {
			s.fault.reason = misplaced(want, before, rest, len(before) == s.pos)
		}
	}
	return false
}

func stringFault(rest string) string {
	switch rest[0] {
	case '\n', '\r':
		return `a raw line break inside a string: write \n, or close the string`
	case '\t':
		return `a raw tab inside a string: write \t`
	case '\\':
		if strings.HasPrefix(rest, `\u`) {
			return `a \u escape without four hexadecimal digits`
		}
		if r, _ := utf8.DecodeRuneInString(rest[1:]); len(rest) > 1 && unicode.IsGraphic(r) {
			return fmt.Sprintf(`the escape \%c, which JSON lacks: drop the backslash, or double it`, r)
		}
		return "a backslash that escapes nothing"
	}
	return fmt.Sprintf("the control character %U inside a string", rest[0])
}

// foreignSyntax recognises HTML, JavaScript, templates and word processors.
func foreignSyntax(want expectation, before, rest string) string {
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case hasPrefix(rest, "&quot;", "&#", "&amp;", "&apos;", "&lt;", "&nbsp;", "&ldquo;"):
		return "HTML entities such as &quot; in place of JSON's own characters: the block must not be HTML-escaped"
	case hasPrefix(rest, "{{", "{%", "<?", "<%", "${"), want == wantKey && strings.HasSuffix(before, "{") && hasPrefix(rest, "{", "%"):
		return "a template placeholder that was never filled in"
	case want == wantBlock && hasOpening(rest):
		return "a comment or CDATA wrapper that is not closed, or a second one"
	case hasPrefix(rest, "//", "/*", "<!--", "#"):
		return "a comment, which JSON does not allow"
	case r == '<':
		return "HTML markup outside a string"
	case r == '\'':
		return "single quotes, where JSON needs double quotes"
	case strings.ContainsRune("“”„‘’«»", r):
		return "typographic quotes, where JSON needs straight double quotes"
	case hasPrefix(rest, `\"`, `\n`):
		return "a backslash outside a string: the JSON was encoded twice"
	case !unicode.IsPrint(r):
		return fmt.Sprintf("the invisible character %U outside a string", r)
	}
	return ""
}

func hasOpening(s string) bool {
	_, comment := cutOpening(s, "<!--")
	_, cdata := cutOpening(s, "<![CDATA[")
	return comment || cdata
}

// misplaced explains a fault of JSON's own punctuation. touching says that no
// white space parts rest from before.
func misplaced(want expectation, before, rest string, touching bool) string {
	r, _ := utf8.DecodeRuneInString(rest)
	inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
	switch {
	case want == wantBlock && hasPrefix(rest, `"{`, `"[`):
		return "the block is one string: the JSON was encoded twice"
	case want == wantBlock:
		return "the block is not a JSON object or array"
	case want == wantEnd && hasPrefix(rest, "{", "[", ","):
		return "more after the first value: several objects need an array, or a block each"
	case want == wantEnd:
		return fmt.Sprintf("a stray %q after the end of the JSON", string(r))
	case r == ',' && want != wantColon && !strings.HasSuffix(before, ":"):
		return "a comma with nothing before it"
	case want == wantKey && isDigit(rest[0]) && len(before) > 1 && isDigit(before[len(before)-2]):
		return "a comma inside a number: write 1299.50, without grouping"
	case want == wantKey && (inWord || r == '@'):
		return "a property name without double quotes"
	case want == wantKey:
		return fmt.Sprintf("%q where a property name should be", string(r))
	case want == wantColon:
		return "no colon after a property name"
	case want == wantValue && hasPrefix(rest, ",", "}", "]"):
		return "a missing value"
	case want == wantValue:
		return "a value that is not JSON: text needs double quotes, and the only bare words are true, false and null"
	case r == '}' || r == ']':
		return fmt.Sprintf("a %q that does not match the bracket it closes", string(r))
	case r == ':':
		return "a colon after a value: a quote, comma or brace is missing before it"
	case strings.HasSuffix(before, `"`) && (inWord || touching && !hasPrefix(rest, `"`, "{", "[", ";")):
		return `a double quote inside a string: write \"`
	case hasPrefix(rest, `"`, "{", "[") || !touching && inWord:
		return "a missing comma"
	}
	return fmt.Sprintf("%q where a comma should be", string(r))
}

func hasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func (f *fault) describe(block int, src source) BlockError {
	const margin = 40 // bytes shown on each side
	start, end := max(f.offset-margin, 0), min(f.offset+margin, len(src.text))
	return BlockError{
		Block:   block,
		Line:    src.line + countLines(src.text[:f.offset]),
		Reason:  f.reason,
		Excerpt: safetext.Excerpt(strings.ToValidUTF8(src.text[start:end], ""), 2*margin),
		Limit:   f.limit,
	}
}
