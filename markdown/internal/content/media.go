package content

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// imageAddress returns where an image really is, or "" for a placeholder or a tracking pixel.
func imageAddress(img *html.Node) string {
	if width := attr(img, "width"); width == "0" || width == "1" {
		return ""
	}
	for _, key := range [...]string{"data-src", "data-lazy-src", "data-original", "data-lazy", "src", "data-srcset", "srcset"} {
		address := strings.TrimSpace(attr(img, key))
		if strings.HasSuffix(key, "srcset") {
			address, _, _ = strings.Cut(address, " ")
			address = strings.TrimSuffix(address, ",")
		}
		if address != "" && !strings.HasPrefix(address, "data:") {
			return address
		}
	}
	return ""
}

// maxFormula bounds, in bytes or nodes, how much of a formula is read.
const maxFormula = 4 << 10

// formula returns the source of an element that is a formula, in TeX where the page
// has it, and whether it stands on a line of its own. Renderers write each formula
// several times over: as MathML, as styled spans and as an image.
func formula(e *html.Node, class string) (source string, display bool) {
	switch {
	case e.DataAtom == atom.Script:
		if kind := attr(e, "type"); strings.HasPrefix(kind, "math/tex") {
			return textOf(e, maxFormula), strings.Contains(kind, "display")
		}
	case e.DataAtom == atom.Math:
		for d := range e.Descendants() {
			if d.DataAtom == atom.Annotation && attr(d, "encoding") == "application/x-tex" {
				source = textOf(d, maxFormula)
				break
			}
		}
		return cmp.Or(source, attr(e, "alttext"), textOf(e, maxFormula)), attr(e, "display") == "block"
	case class == "arithmatex", class == "math inline", class == "math display", strings.HasPrefix(class, "math notranslate"):
		// The TeX waits in its brackets for a script to draw it.
		text := textOf(e, maxFormula)
		if len(text) < maxFormula && (strings.HasPrefix(text, `\(`) && strings.HasSuffix(text, `\)`) || strings.HasPrefix(text, `\[`) && strings.HasSuffix(text, `\]`)) {
			return strings.TrimSpace(text[2 : len(text)-2]), text[1] == '['
		}
	case class == "katex", e.Data == "mjx-container", strings.HasPrefix(class, "mwe-math-element"):
		// The MathML is the first or second child, in one wrapper.
		for c := range e.ChildNodes() {
			if c.FirstChild != nil && c.FirstChild.DataAtom == atom.Math {
				return formula(c.FirstChild, "")
			}
		}
	}
	return "", false
}
