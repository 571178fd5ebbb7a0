package protocol

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/format/yamljson"
	"github.com/readiness/readiness/internal/text/textfile"
)

const maxYAMLBytes = 512 << 10

const notOpenAPI = "something other than OpenAPI"

func (r *apiReview) read(ctx context.Context, l lead, file check.File) {
	// A service-desc link may lead to any kind of description.
	promised := sitedata.NamesOpenAPI(l.url) || strings.Contains(l.mediaType, "openapi")
	answered := file.Status == http.StatusOK && !file.Inconclusive
	if !file.Found && answered && !promised {
		r.dismiss(lead{}, file, notOpenAPI)
		return
	}
	if !r.arrived(l, file) {
		return
	}
	text := textfile.Decode(file.Body)
	mentioned := slices.ContainsFunc([]string{"openapi", "swagger"}, func(key string) bool {
		return strings.Contains(text, key+":") || strings.Contains(text, `"`+key+`"`) || strings.Contains(text, "'"+key+"'")
	})
	root, err := jsondoc.Parse(file.URL, file.Body)
	isYAML := err != nil && mayBeYAML(file, mentioned)
	if isYAML {
		root, err = parseYAML(ctx, file.URL, text)
	}
	declared := root.Has("openapi", "swagger") || err != nil && mentioned
	switch {
	case answered && !promised && !declared:
		r.dismiss(lead{}, file, notOpenAPI)
	case !isYAML:
		if r.holdsObject(ctx, l, file, root, err) {
			r.readDescription(root)
		}
	case l.guessed() && !declared && (!root.Has("info", "paths", "components", "webhooks") || isStrayText(ctx, r.site, file, false)):
		r.dismiss(l, file, notOpenAPI)
	case r.fresh(file):
		r.readYAML(file, root, err)
	}
}

// mayBeYAML reports whether a file that is not JSON deserves a second reading. One that is
// served as JSON does not, and nor does one that looks like JSON and claims nothing else.
func mayBeYAML(file check.File, mentionsOpenAPI bool) bool {
	if strings.HasSuffix(file.MediaType(), "json") {
		return false
	}
	labelled := sitedata.PathEnds(file.URL, ".yaml", ".yml") || strings.Contains(file.MediaType(), "yaml")
	return labelled || mentionsOpenAPI && !opensJSON(file.Body)
}

func parseYAML(ctx context.Context, url, text string) (jsondoc.Value, error) {
	converted, err := yamljson.Convert(ctx, text, maxYAMLBytes)
	if err != nil {
		return jsondoc.Value{}, err
	}
	return jsondoc.Parse(url, converted)
}

// readYAML judges what [parseYAML] gave.
func (r *apiReview) readYAML(file check.File, root jsondoc.Value, err error) {
	syntax, malformed := errors.AsType[*yamljson.SyntaxError](err)
	switch {
	case malformed:
		r.failAt(check.Evidence{URL: file.URL, Line: syntax.Line}, "the document is not valid YAML ("+syntax.Error()+")")
	case err != nil:
		r.unread = append(r.unread, check.Evidence{URL: file.URL, Note: err.Error()})
	case r.Is(root, jsondoc.Object):
		r.readDescription(root)
	}
}
