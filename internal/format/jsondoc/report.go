package jsondoc

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

// Internal is the complaint about an address that is [Value.Unreachable].
const Internal = "is a local or private address, which no agent outside can reach"

// MaxProblems bounds the errors that a [Report] keeps, and likewise its warnings.
const MaxProblems = 10

// A Problem is one thing wrong with a document. Its text may quote the site.
type Problem struct {
	URL     string
	Pointer string
	Line    int
	Header  string // the response header at fault, if it is one
	Excerpt string
	Message string // a clause, as in "/skills/0/id is missing"
	Warning bool   // a client can still use the document
}

// A Report counts problems and keeps the first few. The zero value is ready.
// The methods named after a shape require it of a value, and fail it otherwise.
type Report struct {
	Problems         []Problem
	Errors, Warnings int
}

// Add records a problem.
func (r *Report) Add(p Problem) {
	if r.count(p.Warning) {
		p.Excerpt = safetext.Excerpt(p.Excerpt, 120)
		r.Problems = append(r.Problems, p)
	}
}

// count counts a problem, and reports whether there is room for it.
func (r *Report) count(warning bool) bool {
	n := &r.Errors
	if warning {
		n = &r.Warnings
	}
	*n++
	return *n <= MaxProblems
}

// Fail records an error at v. The complaint follows the pointer, as in "is missing".
func (r *Report) Fail(v Value, complaint string) { r.at(v, complaint, false) }

// Warn is Fail for a warning.
func (r *Report) Warn(v Value, complaint string) { r.at(v, complaint, true) }

func (r *Report) at(v Value, complaint string, warning bool) {
	if !r.count(warning) {
		return
	}
	p := Problem{URL: v.URL(), Pointer: safetext.Clip(v.Pointer(), 200), Line: v.Line(), Excerpt: safetext.Excerpt(v.Raw(), 120), Warning: warning}
	if p.Message = p.Pointer + " " + complaint; p.Pointer == "" {
		p.Message = "the document " + complaint
	}
	r.Problems = append(r.Problems, p)
}

// Syntax records err if it is a [*SyntaxError] of the body at url, and reports
// whether it was.
func (r *Report) Syntax(url string, err error) bool {
	var syntax *SyntaxError
	if !errors.As(err, &syntax) {
		return false
	}
	r.Add(Problem{URL: url, Line: syntax.Line, Excerpt: syntax.Excerpt, Message: "the document is not valid JSON (" + syntax.Error() + ")"})
	return true
}

// Is requires v to be of a kind.
func (r *Report) Is(v Value, want Kind) bool {
	switch got := v.Kind(); got {
	case want:
		return true
	case Absent:
		r.Fail(v, "is missing")
	default:
		r.Fail(v, "must be "+want.String()+", not "+got.String())
	}
	return false
}

// Optional is Is for a value that may be absent.
func (r *Report) Optional(v Value, want Kind) bool { return v.Exists() && r.Is(v, want) }

// Filled requires an array with at least one item.
func (r *Report) Filled(v Value) bool {
	if !r.Is(v, Array) {
		return false
	}
	for range v.Items() {
		return true
	}
	r.Fail(v, "is empty")
	return false
}

// Text requires a string that is neither blank nor the TODO of an example. It returns the string, or "".
func (r *Report) Text(v Value) string {
	if !r.Is(v, String) {
		return ""
	}
	text := v.Text()
	if strings.TrimSpace(text) == "" {
		r.Fail(v, "is blank")
		return ""
	}
	if strings.HasPrefix(text, "TODO:") {
		r.Fail(v, "is still a TODO")
		return ""
	}
	return text
}

// Texts requires each named member of an object to be Text.
func (r *Report) Texts(object Value, names ...string) {
	for _, name := range names {
		r.Text(object.Get(name))
	}
}

// Strings requires an array of strings, and returns the first hundred.
func (r *Report) Strings(v Value) []string {
	var list []string
	if r.Is(v, Array) {
		for item := range v.Items() {
			if text := r.Text(item); text != "" && len(list) < 100 {
				list = append(list, text)
			}
		}
	}
	return list
}

// OneOf requires one of the given strings. It returns the string, or "".
func (r *Report) OneOf(v Value, allowed ...string) string {
	text := r.Text(v)
	if text != "" && !slices.Contains(allowed, text) {
		r.Fail(v, "must be one of "+strings.Join(allowed, ", "))
		return ""
	}
	return text
}

// URL requires an absolute http or https URL. It returns the URL, or nil.
// An internal address in a public document is a warning.
func (r *Report) URL(v Value) *url.URL {
	text := r.Text(v)
	if text == "" {
		return nil
	}
	u := weburl.ParseStrict(text)
	if u == nil {
		r.Fail(v, "must be an absolute http or https URL")
		return nil
	}
	if v.unreachable(u) {
		r.Warn(v, Internal)
	}
	return u
}

// SecureURL is URL where only https will do, or http to a loopback host.
func (r *Report) SecureURL(v Value) *url.URL {
	u := r.URL(v)
	if u != nil && u.Scheme != "https" && !weburl.IsLoopback(u.Hostname()) {
		r.Fail(v, "must be an https URL")
		return nil
	}
	return u
}
