package render

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/readiness/readiness/check/legibility"
	"github.com/readiness/readiness/internal/text/prose"
)

var (
	//go:embed page/*.html
	pageSources embed.FS
	//go:embed page/base.css
	baseStyle string
	//go:embed page/summary.css
	summaryStyle string
	//go:embed page/tables.css
	tableStyle string
	//go:embed page/portfolio.js
	sortScript string
)

// pageTemplates are parsed on first use. A page's policy allows its one style sheet and
// the portfolio's script, by their hashes, and nothing else. So bars are SVG, whose sizes
// are not styles.
var pageTemplates = sync.OnceValues(func() (*template.Template, error) {
	css, script := printable(baseStyle+summaryStyle+tableStyle), printable(sortScript) // as they will be written
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return template.New("page").Funcs(template.FuncMap{
		"css":         func() template.CSS { return template.CSS(css) },
		"styleHash":   func() string { return hash(css) },
		"script":      func() template.JS { return template.JS(script) },
		"scriptHash":  func() string { return hash(script) },
		"sampleLabel": func() string { return sampleLabel },
		"showing":     func(g group, verbose bool) shown { return shown{g, verbose} },
		"spaced":      func(s legibility.State) string { return strings.ReplaceAll(string(s), "-", " ") },

		"href": href, "jpeg": jpeg, "paragraphs": func(text string) []string { return strings.Split(text, "\n") }, "join": strings.Join, "counted": counted, "thousands": prose.Thousands, "inputs": inputs, "layerName": layerName,
		"figure": figure, "tenths": tenths, "percent": percent, "tenthsAsPercent": tenthsAsPercent, "overall": overall, "doubtSuffix": doubtSuffix,
		"statusTone": statusTone, "percentTone": percentTone, "signalTone": signalTone, "criterionTone": criterionTone,
	}).ParseFS(pageSources, "page/*.html")
})

// shown is a group, and whether its details start open.
type shown struct {
	Group   group
	Verbose bool
}

// An htmlPage is what a page's template is given.
type htmlPage[T audit | validation | portfolio] struct {
	Title           string
	View            *T
	Verbose, Script bool
}

func (p htmlPage[T]) write(w io.Writer, name string) error {
	templates, err := pageTemplates()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := templates.ExecuteTemplate(printableWriter{out}, name, p); err != nil {
		return err
	}
	return out.Flush()
}

// A printableWriter escapes the controls and invalid UTF-8 that html/template lets
// through. A template writes each value whole, so no character is split.
type printableWriter struct{ w io.Writer }

func (p printableWriter) Write(data []byte) (int, error) {
	return len(data), write(p.w, printable(string(data)))
}

// href returns an address to link to, or "" unless it is http or https.
func href(address string) string {
	if u := webURL(address); u != nil {
		return u.String()
	}
	return ""
}

// jpeg returns an image as a URL. Whatever the bytes are, a browser takes them for a picture.
func jpeg(data []byte) template.URL {
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(data))
}

func criterionTone(score *int) tone {
	switch {
	case score == nil:
		return neutral
	case *score >= 5:
		return good
	case *score > 1:
		return fair
	}
	return poor
}

func signalTone(state legibility.State) tone {
	switch state {
	case legibility.Met:
		return good
	case legibility.NotMet:
		return poor
	}
	return neutral
}
