package discover

import (
	"encoding/json"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/internal/weburl"
)

// Swagger UI, Redoc and their kin draw their page from an OpenAPI document, which
// they name in an attribute, an inline script or a script of settings, or hold whole.

const (
	maxViewerDocuments = 5
	maxEmbeddedTries   = 8
	quotedURL          = `\s*["']([^"'\s<>]+)["']`
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	viewerName = lazily(`(?i)swagger|redoc|rapi-?doc|api-reference|elements-api|openapi|scalar`)
	startTag   = lazily(`<([a-zA-Z][\w-]*)((?:"[^"]*"|'[^']*'|[^<>"'])*)>`)
	attribute  = lazily(`([^\s=]+)\s*=\s*("[^"]*"|'[^']*'|\S+)`)
	// otherAddress matches the attributes of a viewer that name something else.
	otherAddress = lazily(`(?i)^(?:id|class|style|action)$|proxy|redirect|logo|icon|server|validator|base|route`)
	namedSetting = lazily(`(?i)(?:(?:spec|config|schema|apiDescription)[-_]?url["']?\s*[:=]|Redoc\.init\()` + quotedURL)
	// Any script may have a "url", so one counts only by its spelling or by its place.
	urlSetting    = lazily(`(?i)\burl["']?\s*:(?:\s*\w+\()?` + quotedURL)
	viewerCall    = lazily(`(?i)SwaggerUI(?:Bundle)?\(|createApiReference\(|id=["']swagger-settings["']`)
	embeddedStart = lazily(`(?:\b(?:swaggerDoc|spec|data|content)["']?\s*[:=]|Redoc\.init\(|<script[^<>]*>)\s*\{\s*"`)
)

// linkViewer adds all that may lead from a viewer's page to its document.
func (c *Content) linkViewer(body string) {
	if !viewerName().MatchString(body[:min(len(body), scanBytes)]) {
		return
	}
	if c.Document = embeddedDocument(body); c.Document != "" {
		return
	}
	c.linkViewerDocuments(body)
	for script := range c.page.Scripts() {
		// A page that allows no inline script may serve its settings at its own path.
		if u, err := c.page.Resolve(script.Src); err == nil && (isViewerSettings(u.Path) || u.Path == c.base.Path) {
			c.link(script.Src, Link{Rel: "service-desc"})
		}
	}
	for frame := range c.page.Frames() {
		if viewerName().MatchString(frame.Src) {
			c.link(frame.Src, Link{Rel: "service-doc"})
		}
	}
}

func (c *Content) linkViewerDocuments(body string) {
	for _, ref := range viewerDocuments(body) {
		c.link(ref, Link{Rel: "service-desc"})
	}
}

// viewerDocuments returns the addresses that a viewer's page or settings give.
func viewerDocuments(body string) (refs []string) {
	body = body[:min(len(body), scanBytes)]
	if !viewerName().MatchString(body) {
		return nil
	}
	for _, ref := range slices.Concat(documentsInAttributes(body), documentsInScripts(body)) {
		// Templates escape slashes and hyphens for the script. On failure ref stays as it is.
		_ = json.Unmarshal([]byte(`"`+ref+`"`), &ref)
		if len(refs) < maxViewerDocuments && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	// This viewer's script asks the page's own address for the document.
	if strings.Contains(body, "drf-yasg/") && len(refs) == 0 {
		refs = append(refs, "?format=openapi")
	}
	return refs
}

// documentsInAttributes takes any address on a viewer's own element, and elsewhere
// one that is spelled like a document's.
func documentsInAttributes(body string) (refs []string) {
	for _, tag := range startTag().FindAllStringSubmatch(body, -1) {
		element, attributes := strings.ToLower(tag[1]), attribute().FindAllStringSubmatch(tag[2], 100)
		if slices.Contains([]string{"a", "link", "meta", "iframe"}, element) {
			continue
		}
		isViewer := viewerName().MatchString(element) || slices.ContainsFunc(attributes, func(a []string) bool {
			return (a[1] == "id" || a[1] == "class") && viewerName().MatchString(a[2])
		})
		for _, a := range attributes {
			switch value := strings.TrimSpace(html.UnescapeString(strings.Trim(a[2], `"'`))); {
			case otherAddress().MatchString(a[1]):
			case isViewer && strings.HasPrefix(value, "{"):
				refs = append(refs, settings(urlSetting(), value, maxViewerDocuments)...)
			case isAddress(value) && (isViewer || looksLikeDocument(value)):
				refs = append(refs, value)
			}
		}
	}
	return refs
}

func documentsInScripts(body string) []string {
	refs := settings(namedSetting(), body, maxViewerDocuments)
	for _, call := range viewerCall().FindAllStringIndex(body, maxViewerDocuments) {
		arguments, _, _ := strings.Cut(body[call[1]:], "</script")
		before := body[max(strings.LastIndex(body[:call[0]], "<script"), 0):call[0]]
		if embeddedDocument(arguments) == "" {
			refs = append(refs, settings(urlSetting(), arguments+before, 1)...)
		}
	}
	return append(refs, slices.DeleteFunc(settings(urlSetting(), body, maxLinks), func(ref string) bool { return !looksLikeDocument(ref) })...)
}

func settings(pattern *regexp.Regexp, script string, most int) (values []string) {
	for _, match := range pattern.FindAllStringSubmatch(script, most) {
		values = append(values, match[1])
	}
	return values
}

func isAddress(value string) bool {
	rooted := slices.ContainsFunc([]string{"/", "./", "../", "http://", "https://"}, func(start string) bool { return strings.HasPrefix(value, start) })
	extension := path.Ext(strings.ToLower(weburl.Path(value)))
	return (rooted || slices.Contains(dataFiles, extension)) && !strings.ContainsAny(value, " \n{") && !slices.Contains(assets, extension)
}

func looksLikeDocument(ref string) bool {
	return containsAny(strings.ToLower(ref), ".json", ".yaml", ".yml", "/json", "api-docs", "/openapi")
}

// isViewerSettings knows the scripts that Swagger UI's own distribution, and its
// wrappers for Express, NestJS, Fastify and ASP.NET, keep their settings in.
func isViewerSettings(path string) bool {
	return slices.ContainsFunc([]string{"swagger-initializer.js", "swagger-ui-init.js", "/swagger/index.js"}, func(end string) bool { return strings.HasSuffix(path, end) })
}

// embeddedDocument returns the document that a page or script holds whole, or "".
func embeddedDocument(text string) string {
	for _, start := range embeddedStart().FindAllStringIndex(text, maxEmbeddedTries) {
		var document json.RawMessage
		var head struct{ OpenAPI, Swagger string }
		opening := strings.LastIndexByte(text[:start[1]], '{')
		if json.NewDecoder(strings.NewReader(text[opening:])).Decode(&document) == nil && json.Unmarshal(document, &head) == nil && head.OpenAPI+head.Swagger != "" {
			return string(document)
		}
	}
	return ""
}
