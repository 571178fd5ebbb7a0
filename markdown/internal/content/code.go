package content

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// code returns the text of a pre with its white space, without line numbers and buttons.
func code(pre *html.Node) string {
	var c codeReader
	c.read(pre)
	return strings.TrimRight(strings.TrimLeft(string(c.text), "\n"), " \t\n")
}

type codeReader struct {
	text []byte
	// lineEnded is set after a line that is an element, which need not hold its line break.
	lineEnded bool
}

func (c *codeReader) write(text string) {
	if c.lineEnded && !strings.HasPrefix(text, "\n") {
		c.text = append(c.text, '\n')
	}
	c.text, c.lineEnded = append(c.text, text...), false
}

func (c *codeReader) read(parent *html.Node) {
	for e := range parent.ChildNodes() {
		if e.Type == html.TextNode {
			c.write(e.Data)
		}
		if e.Type != html.ElementNode || neverShown(e) || e.DataAtom == atom.Button || e.DataAtom == atom.Script {
			continue
		}
		var h hints
		if class := attr(e, "class"); strings.Contains(class, "l") || strings.Contains(class, "gutter") { // spares most tokens the look-up
			h = nameHints(class)
		}
		switch {
		case e.DataAtom == atom.Br:
			c.write("\n")
		case (h.has(gutter) || isUnselectable(e)) && isNumbers(e):
		case h.has(codeLine), e.DataAtom == atom.Div, e.DataAtom == atom.P, e.DataAtom == atom.Li, e.DataAtom == atom.Tr:
			c.write("")
			before := len(c.text)
			c.read(e)
			c.lineEnded = c.lineEnded || len(c.text) == before || c.text[len(c.text)-1] != '\n'
		default:
			c.read(e)
		}
	}
}

// isUnselectable reports whether a style keeps an element out of what a reader copies.
func isUnselectable(e *html.Node) bool {
	style := attr(e, "style")
	return strings.Contains(style, "user-select:none") || strings.Contains(style, "user-select: none")
}

func isNumbers(e *html.Node) bool {
	text := textOf(e, maxLabel)
	return text != "" && strings.Trim(text, "0123456789 \t\n") == ""
}

var (
	languageClass = regexp.MustCompile(`(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush: ?|sourceCode )([\w+#.-]+)`)
	languageName  = regexp.MustCompile(`^[\w+#.-]{1,30}$`)
)

// language returns the language that a pre, its code or a wrapper names, or "".
func language(pre *html.Node) string {
	e := pre
	for c := range pre.ChildNodes() {
		if c.DataAtom == atom.Code {
			e = c
			break
		}
	}
	const wrappers = 8 // a table of line numbers puts six around the pre
	for range wrappers {
		names := []string{attr(e, "data-language"), attr(e, "data-lang")}
		if class := attr(e, "class"); len(class) < maxNames {
			if m := languageClass.FindStringSubmatch(class); m != nil {
				names = append(names, m[1])
			}
		}
		for _, name := range names {
			if name == "default" || name == "none" || name == "fallback" {
				return ""
			} else if languageName.MatchString(name) {
				return strings.ToLower(name)
			}
		}
		if e = e.Parent; e == nil || !wrapsCode(e.DataAtom) {
			break
		}
	}
	return ""
}

func wrapsCode(tag atom.Atom) bool {
	return tag == atom.Pre || tag == atom.Div || tag == atom.Figure || tag == atom.Td || tag == atom.Tr || tag == atom.Tbody || tag == atom.Table
}
