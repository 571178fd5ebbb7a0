package jsonld

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

// A fault is where a block stops being JSON, and the likely cause.
type fault struct {
	offset int
	reason string
	limit  bool
}

// notAContainer explains a block that starts with neither a brace nor a bracket.
func notAContainer(text string) string {
	switch {
	case text == "":
		return "the block is blank"
	case hasOpening(text):
		return "a comment or CDATA wrapper that is not closed, or a second one"
	case hasPrefix(text, `"{`, `"[`):
		return "the block is one string: the JSON was encoded twice"
	}
	return cmp.Or(foreignSyntax(jsonview.WantValue, "", text), "the block is not a JSON object or array")
}

// explain gives the likely cause of a syntax error, in a site owner's terms.
func explain(text string, err *jsonview.SyntaxError) *fault {
	f, want := &fault{offset: err.Offset, limit: err.Limit}, err.Want
	if want == jsonview.WantEscape {
		f.offset-- // back to the backslash
	}
	before, rest := strings.TrimRight(text[:f.offset], jsonSpace), text[f.offset:]
	switch {
	case err.Limit:
		f.reason = depthLimit
	case rest == "" && want == jsonview.WantText:
		f.reason = "the block ends inside a string: it is cut short, or the string holds </script>"
	case rest == "":
		f.reason = "the block ends before its brackets are closed"
	case want == jsonview.WantText || want == jsonview.WantEscape:
		f.reason = stringFault(rest)
	case want == jsonview.WantDigit:
		f.reason = "a malformed number, such as 007 or 5., which must be mended or put in quotes"
	case strings.HasSuffix(before, ",") && hasPrefix(rest, "}", "]"):
		f.offset, f.reason = len(before)-1, fmt.Sprintf("a trailing comma before %q", rest[:1])
	default:
		f.reason = cmp.Or(foreignSyntax(want, before, rest), misplaced(want, before, rest, len(before) == f.offset))
	}
	return f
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
func foreignSyntax(want jsonview.Want, before, rest string) string {
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case hasPrefix(rest, "&quot;", "&#", "&amp;", "&apos;", "&lt;", "&nbsp;", "&ldquo;"):
		return "HTML entities such as &quot; in place of JSON's own characters: the block must not be HTML-escaped"
	case hasPrefix(rest, "{{", "{%", "<?", "<%", "${"), want == jsonview.WantKey && strings.HasSuffix(before, "{") && hasPrefix(rest, "{", "%"):
		return "a template placeholder that was never filled in"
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
func misplaced(want jsonview.Want, before, rest string, touching bool) string {
	r, _ := utf8.DecodeRuneInString(rest)
	inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
	switch {
	case want == jsonview.WantEnd && hasPrefix(rest, "{", "[", ","):
		return "more after the first value: several objects need an array, or a block each"
	case want == jsonview.WantEnd:
		return fmt.Sprintf("a stray %q after the end of the JSON", string(r))
	case r == ',' && want != jsonview.WantColon && !strings.HasSuffix(before, ":"):
		return "a comma with nothing before it"
	case want == jsonview.WantKey && unicode.IsDigit(r) && len(before) > 1 && unicode.IsDigit(rune(before[len(before)-2])):
		return "a comma inside a number: write 1299.50, without grouping"
	case want == jsonview.WantKey && (inWord || r == '@'):
		return "a property name without double quotes"
	case want == jsonview.WantKey:
		return fmt.Sprintf("%q where a property name should be", string(r))
	case want == jsonview.WantColon:
		return "no colon after a property name"
	case want == jsonview.WantValue && hasPrefix(rest, ",", "}", "]"):
		return "a missing value"
	case want == jsonview.WantValue:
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
		Line:    src.line + textfile.LineBreaks(src.text[:f.offset]),
		Reason:  f.reason,
		Excerpt: safetext.Excerpt(strings.ToValidUTF8(src.text[start:end], ""), 2*margin),
		Limit:   f.limit,
	}
}
