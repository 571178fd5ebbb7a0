// Package sniff tells what a body is by its first bytes, whatever its media
// type claims.
package sniff

import (
	"context"
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/internal/text/textfile"
)

// How much of a body is looked at. A first comment or tag can be long.
const (
	maxBytes     = 1 << 20
	maxWideBytes = 64 << 10
	maxTokens    = 2000
)

// head returns the start of body without a byte-order mark, decoded if it is UTF-16.
func head(body string) string {
	if textfile.IsUTF16(body) {
		body = textfile.Decode(body[:min(len(body), maxWideBytes)&^1])
	}
	return strings.TrimLeft(body[:min(len(body), maxBytes)], "\uFEFF")
}

// IsText reports whether body is text in some encoding, and not an image, an
// archive or other binary data. An empty body is text.
func IsText(body string) bool {
	const sample = 4 << 10
	text := head(body[:min(len(body), sample)])
	if strings.HasPrefix(text, "%PDF-") {
		return false
	}
	controls := 0
	for _, c := range []byte(text) {
		switch {
		case c == 0:
			return false
		case c < ' ' && !htmlscan.IsSpace(c) && c != '\v' && c != '\x1a' && c != '\x1b':
			controls++
		}
	}
	return controls*100 <= len(text) // a stray one does not make a file binary
}

// IsHTML reports whether body is an HTML document, or a fragment served as one,
// such as the shell of an app. Markdown is not, even if it opens with some HTML,
// and nor is XML of another vocabulary.
func IsHTML(body string) bool {
	text := strings.TrimSpace(head(body))
	if !strings.HasPrefix(text, "<") {
		return followsWarning(text)
	}
	var f fragment
	s := htmlscan.New(context.Background(), text)
	for n := 0; n < maxTokens && s.Next(); n++ {
		if isHTML, sure := f.read(s); sure {
			return isHTML
		}
	}
	return f.tags > 0
}

// followsWarning reports whether a document starts after a line or two of plain
// text, as when a server-side script prints a warning first.
func followsWarning(text string) bool {
	before, _, found := strings.Cut(text[:min(len(text), 1<<10)], "<")
	if !found || strings.ContainsAny(before, "`#{\"") || hasMarkdown("\n"+before) || strings.Contains(htmlscan.Lower(before), "user-agent") {
		return false
	}
	rest := text[len(before):]
	return htmlscan.Lower(rest[:min(len(rest), len("<!doctype html"))]) == "<!doctype html" &&
		strings.HasSuffix(htmlscan.Lower(rest[max(len(rest)-len("</html>"), 0):]), "</html>")
}

// A fragment is what has been read of a body that opens with markup.
type fragment struct {
	tags  int
	depth int
}

// read takes in one token, and reports the verdict once it is sure.
func (f *fragment) read(s *htmlscan.Scanner) (isHTML, sure bool) {
	switch s.Kind {
	case htmlscan.Doctype:
		name := strings.Fields(htmlscan.Lower(strings.TrimSuffix(s.Raw[len("<!doctype"):], ">")))
		return len(name) == 0 || name[0] == "html", true
	case htmlscan.StartTag:
		return f.startTag(s)
	case htmlscan.EndTag:
		f.depth = max(f.depth-1, 0)
	case htmlscan.Text:
		if strings.TrimSpace(s.Raw) == "" {
			break
		}
		if f.tags == 0 { // only comments came before
			return false, true
		}
		return false, f.isMarkdown(strings.ReplaceAll(s.Raw, "\r", ""))
	}
	return false, false
}

// isMarkdown reports whether Markdown resumes in text between tags: outside the
// HTML, or inside it with a heading or after a blank line.
func (f *fragment) isMarkdown(text string) bool {
	_, paragraph, _ := strings.Cut(text, "\n\n")
	if f.depth == 0 {
		return hasMarkdown(text) || strings.TrimSpace(paragraph) != ""
	}
	return hasMarkdown("\n"+paragraph) || strings.Contains(text, "\n# ")
}

// openers are the elements that a fragment of HTML starts with. Other names, but
// for those of custom elements, mean XML or a made-up tag in plain text.
const openers = " a article aside b blockquote button canvas center details div dl em embed figure font footer form" +
	" h1 h2 h3 h4 h5 h6 header i iframe main nav noscript object ol p picture section span strong table template ul video "

func (f *fragment) startTag(s *htmlscan.Scanner) (isHTML, sure bool) {
	switch s.Name {
	case "html", "head", "body", "frameset":
		return true, true
	case "meta", "title", "link", "base":
		if f.tags == 0 {
			return true, true
		}
	case "script", "style", "pre", "textarea":
		s.RawText()
	case "br", "hr", "img", "input", "source":
	default:
		isCustom := strings.Contains(s.Name, "-") && !strings.Contains(s.Name, ":")
		if f.tags == 0 && !isCustom && !strings.Contains(openers, " "+s.Name+" ") {
			return false, true
		}
		if !s.SelfClosing {
			f.depth++
		}
	}
	f.tags++
	return false, false
}

// hasMarkdown reports whether text has a link, or after its first line a heading,
// quotation, list item or fence.
func hasMarkdown(text string) bool {
	for _, mark := range [...]string{"](", "\n# ", "\n## ", "\n### ", "\n> ", "\n- ", "\n* ", "\n```"} {
		if strings.Contains(text, mark) {
			return true
		}
	}
	return false
}
