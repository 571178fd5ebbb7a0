package render

import (
	"crypto/sha256"
	_ "embed" // the page and its styles
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/readiness/readiness/check/legibility"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	styleSource string
)

// pageTemplate is parsed on first use. The policy allows the one style sheet, by its
// hash, and nothing else: so bars are SVG, whose sizes are not styles.
var pageTemplate = sync.OnceValues(func() (*template.Template, error) {
	css := printable(styleSource) // as it will be written
	sum := sha256.Sum256([]byte(css))
	return template.New("page").Funcs(template.FuncMap{
		"css":       func() template.CSS { return template.CSS(css) },
		"styleHash": func() string { return base64.StdEncoding.EncodeToString(sum[:]) },
		"href":      href, "join": strings.Join, "inputs": inputs, "layerName": layerName, "signalTone": signalTone, "criterionTone": criterionTone,
		"figure": figure, "tenths": tenths, "percent": percent, "tenthsAsPercent": tenthsAsPercent, "percentTone": percentTone,
		"overall": overall, "doubtSuffix": doubtSuffix, "sampleLabel": func() string { return sampleLabel },
		"showing": func(g group, verbose bool) shown { return shown{g, verbose} },
		"spaced":  func(s legibility.State) string { return strings.ReplaceAll(string(s), "-", " ") },
	}).Parse(pageSource)
})

// shown is a group, and whether its details start open.
type shown struct {
	Group   group
	Verbose bool
}

func writeHTML[T audit | validation](w io.Writer, name string, view *T, opts Options) error {
	page, err := pageTemplate()
	if err != nil {
		return err
	}
	var b strings.Builder
	data := struct {
		View    *T
		Verbose bool
	}{view, opts.Verbose}
	if err := page.ExecuteTemplate(&b, name, data); err != nil {
		return err
	}
	// html/template lets controls and invalid UTF-8 through. Escaping them in the
	// finished page leaves no field to forget.
	return write(w, printable(b.String()))
}

// href returns an address to link to, or "" unless it is http or https.
func href(address string) string {
	if u := webURL(address); u != nil {
		return u.String()
	}
	return ""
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
