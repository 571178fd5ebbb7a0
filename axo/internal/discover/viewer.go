package discover

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

// Swagger UI, Redoc and their kin draw their page from an OpenAPI document, which
// they name in an attribute, an inline script or a script of settings.

const (
	maxViewerDocuments = 5
	quotedURL          = `\s*["']([^"'\s<>]+)["']`
)

var (
	viewerAttribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:spec-?url\s*=|apiDescriptionUrl\s*=|Redoc\.init\()` + quotedURL)
	})
	// Any script may have a "url", so one counts only by its spelling or by its place.
	viewerSetting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:\burl["']?\s*:|data-url\s*=)` + quotedURL)
	})
	viewerCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)SwaggerUI(?:Bundle)?\(|createApiReference\(|id=["']api-reference["']`)
	})
)

func (c *Content) linkViewerDocuments(body string) {
	for _, ref := range viewerDocuments(body) {
		c.link(ref, Link{Rel: "service-desc"})
	}
}

// viewerDocuments returns the addresses that a viewer's page or settings give.
func viewerDocuments(body string) (refs []string) {
	body = body[:min(len(body), scanBytes)]
	if !containsAny(strings.ToLower(body), "swagger", "redoc", "rapi-doc", "api-reference", "elements-api") {
		return nil
	}
	for _, match := range viewerAttribute().FindAllStringSubmatch(body, maxViewerDocuments) {
		refs = append(refs, match[1])
	}
	if call := viewerCall().FindStringIndex(body); call != nil {
		arguments, _, _ := strings.Cut(body[call[1]:], "</script")
		if match := viewerSetting().FindStringSubmatch(arguments); match != nil {
			refs = append(refs, match[1])
		}
	}
	for _, match := range viewerSetting().FindAllStringSubmatch(body, maxLinks) {
		if len(refs) < maxViewerDocuments && containsAny(strings.ToLower(match[1]), ".json", ".yaml", ".yml", "api-docs") {
			refs = append(refs, match[1])
		}
	}
	for i, ref := range refs {
		// Templates escape slashes and hyphens for the script. On failure ref stays as it is.
		_ = json.Unmarshal([]byte(`"`+ref+`"`), &refs[i])
	}
	return refs
}

// isViewerSettings knows the scripts that Swagger UI's own distribution, and its
// Express and NestJS wrappers, keep their settings in.
func isViewerSettings(path string) bool {
	return strings.HasSuffix(path, "swagger-initializer.js") || strings.HasSuffix(path, "swagger-ui-init.js")
}

// embeddedDocument returns the JSON that the wrappers write into their settings, or "".
func embeddedDocument(script string) string {
	var document json.RawMessage
	if _, rest, found := strings.Cut(script, `"swaggerDoc":`); !found || json.NewDecoder(strings.NewReader(rest)).Decode(&document) != nil {
		return ""
	}
	return string(document)
}
