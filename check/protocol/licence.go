package protocol

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/weburl"
)

const rslNamespace = "https://rslstandard.org/rsl"

func licenceCheck() check.Check {
	return define(check.Info{
		ID: "PRO-03", Title: "RSL licence",
		Rule: "Pass: each License line of robots.txt is an absolute URL, and the first three lead to well-formed XML with the root rsl. " +
			"Warn: another namespace, or a licence behind a login. Otherwise fail. NA: there is no such line.",
		Why:    "A crawler that would pay or give credit must be able to read the terms.",
		Fix:    "Give the License line the full URL of a public RSL document.",
		Source: "Really Simple Licensing, rslstandard.org",
	}, judgeLicence, fixed("# That file's root is <rsl xmlns=\""+rslNamespace+"\">.\nLicense: TODO: the full URL of your RSL document"))
}

func judgeLicence(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	rules := r.robotsFile(ctx)
	var leads []lead
	for line := range rules.Rules.Lines("license") {
		if weburl.ParseStrict(line.Value) != nil {
			leads = follow(leads, lead{url: line.Value, from: lineOf(rules, line)})
		} else {
			r.failAt(lineOf(rules, line), "the License line must hold an absolute http or https URL")
		}
	}
	for i, file := range get(ctx, site, leads) {
		if r.arrived(leads[i], file) && r.fresh(file) {
			r.readLicence(file)
		}
	}
	return r.result("The RSL licence", "robots.txt names no RSL licence."), nil
}

func (r *review) readLicence(file check.File) {
	at := check.Evidence{URL: file.URL}
	root, line, err := xmlRoot(file.Body)
	var syntax *xml.SyntaxError
	switch at.Line = line; {
	case errors.Is(err, errDeepXML):
		r.unread = append(r.unread, check.Evidence{URL: file.URL, Note: err.Error()})
	case errors.As(err, &syntax):
		at.Line = syntax.Line
		r.failAt(at, "the licence is not well-formed XML ("+safetext.Excerpt(syntax.Msg, 100)+")")
	case err != nil || root.Local == "":
		r.failAt(at, "the licence is not XML")
	case root.Local != "rsl":
		r.failAt(at, "the licence's root element is "+safetext.Quote(root.Local)+", not rsl")
	case root.Space != rslNamespace:
		r.warnAt(at, "the licence's namespace is "+safetext.Quote(root.Space)+", not "+rslNamespace)
	default:
		r.describe(at, "an RSL licence")
	}
}

var errDeepXML = errors.New("nested more than 100 levels deep")

// xmlRoot reads a whole document, and returns its root element and that one's line.
func xmlRoot(body string) (root xml.Name, line int, err error) {
	text := strings.ToValidUTF8(textfile.Decode(body), "\uFFFD") // only the markup is read
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for depth := 0; depth <= 100; {
		at, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return root, line, nil
		} else if err != nil {
			return root, line, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; line == 0 {
				root, line = token.Name, at
			}
		case xml.EndElement:
			depth--
		}
	}
	return root, line, errDeepXML
}
