// Package openapi reads what an agent needs from an OpenAPI document of version
// 2.0 to 3.2, in JSON or YAML. A faulty part costs only itself, and a hostile
// document only bounded time and memory.
package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

const (
	maxOperations = 3000
	maxServers    = 10
	maxSchemes    = 20
	maxText       = 400
	maxName       = 200
)

// ErrNotOpenAPI is the error for a well-formed file of another kind.
var ErrNotOpenAPI = errors.New("not an OpenAPI document")

// A Spec is an API as its document describes it.
type Spec struct {
	URL, Version, Title, Description string
	Servers                          []string // absolute, without a final slash; never empty
	Schemes                          []Scheme
	Operations                       []Operation // by path, then method
	Problems                         []string    // faults of the document
	Limit                            string      // what kept the rest from being read

	base  *url.URL
	files map[string]any // by URL, for Detail
}

// A Scheme is a way to authenticate.
type Scheme struct{ Name, Type, Description string }

// An Operation is one method of one path.
type Operation struct {
	Method, Path, ID, Description string
	Tag                           string // its first
	Inputs, Outputs               []Field
	Secured                       bool // it demands a credential
	TypedReply                    bool // success has a schema, or has no body by its status
	HasExample, HasErrorBody      bool
	List                          bool // the reply is, or mainly holds, an array
}

// Name returns the method and path.
func (o Operation) Name() string { return o.Method + " " + o.Path }

// NeedsInput reports whether the operation cannot be called bare.
func (o Operation) NeedsInput() bool {
	return strings.Contains(o.Path, "{") || slices.ContainsFunc(o.Inputs, func(f Field) bool { return f.Required })
}

// A Field is a parameter, or a top-level property of a body.
type Field struct {
	Name, In, Type, Format, Description string
	Required                            bool
}

// Get fetches a file that a $ref names. Nothing else is ever opened.
type Get func(ctx context.Context, url string) (string, error)

// Resembles cheaply tells whether body is worth parsing.
func Resembles(body string) bool {
	text := textfile.Decode(body)
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return strings.Contains(text, `"openapi"`) || strings.Contains(text, `"swagger"`)
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "```") {
			return false
		}
		if key, _, found := strings.Cut(line, ":"); found && slices.Contains([]string{"openapi", "swagger"}, strings.Trim(key, `"'`)) {
			return true
		}
	}
	return false
}

// Parse reads the document that was served from address.
func Parse(ctx context.Context, body, address string, get Get) (spec *Spec, err error) {
	defer func() {
		// The libraries trust parts of a document to be there.
		if p := recover(); p != nil {
			spec, err = nil, fmt.Errorf("it is malformed: %v", p)
		}
	}()
	base, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	tree, err := decodeTree(ctx, body, nil)
	if err != nil {
		return nil, err
	}
	doc := asObject(tree)
	version := asText(doc["openapi"]) + asText(doc["swagger"])
	if !strings.HasPrefix(version, "2.") && !strings.HasPrefix(version, "3.") {
		return nil, ErrNotOpenAPI
	}
	r := &reader{ctx: ctx, base: base, get: get, files: map[string]any{base.String(): tree}, decoded: map[string]any{}}
	info := asObject(doc["info"])
	spec = &Spec{
		URL: address, Version: safetext.Excerpt(version, 12), Title: safetext.Excerpt(asText(info["title"]), maxName),
		Description: safetext.Excerpt(asText(info["description"]), 10*maxText),
		Servers:     r.servers(doc), Schemes: r.schemes(doc),
	}
	r.readPaths(doc, spec)
	spec.Problems, spec.base, spec.files = r.problems, base, r.files
	return spec, ctx.Err()
}

func (r *reader) readPaths(doc object, spec *Spec) {
	paths := asObject(r.follow(doc["paths"]))
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if !strings.HasPrefix(path, "/") {
			continue
		}
		item := asObject(r.follow(paths[path]))
		operations := operationsOf(item)
		r.work += 16 * len(asObject(item["additionalOperations"]))
		for _, method := range slices.SortedFunc(maps.Keys(operations), compareMethods) {
			raw := asObject(r.follow(operations[method]))
			if raw == nil && r.work <= maxWork {
				continue
			}
			op := Operation{Method: method, Path: safetext.Excerpt(path, maxName)}
			read := raw != nil && r.readOperation(&op, doc, item, raw)
			if len(spec.Operations) == maxOperations || r.work > maxWork || r.ctx.Err() != nil {
				spec.Limit = fmt.Sprintf("only its first %d operations were read", len(spec.Operations))
				return
			}
			if read {
				spec.Operations = append(spec.Operations, op)
			}
		}
	}
}

var usualMethods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "QUERY"}

// operationsOf returns a path's operations by method.
func operationsOf(item object) object {
	operations := object{}
	for method, raw := range asObject(item["additionalOperations"]) {
		if len(method) <= 20 && httpguts.ValidHeaderFieldName(method) {
			operations[method] = raw
		}
	}
	for _, method := range usualMethods {
		if raw := item[strings.ToLower(method)]; raw != nil {
			operations[method] = raw
		}
	}
	return operations
}

func compareMethods(a, b string) int {
	// As an unsigned number, the -1 of an unusual method comes last.
	return cmp.Or(cmp.Compare(uint(slices.Index(usualMethods, a)), uint(slices.Index(usualMethods, b))), strings.Compare(a, b))
}

func (r *reader) servers(doc object) []string {
	var refs []string
	if doc["swagger"] != nil {
		refs = []string{r.swaggerServer(doc)}
	}
	listed := asList(doc["servers"])
	for _, raw := range listed[:min(len(listed), maxServers)] {
		server := decode[openapi3.Server](r, raw, "a server")
		if server == nil || len(server.URL) > maxRefURL {
			continue
		}
		var defaults []string
		for _, name := range slices.Sorted(maps.Keys(server.Variables)) {
			if variable := server.Variables[name]; variable != nil {
				defaults = append(defaults, "{"+name+"}", safetext.Clip(variable.Default, maxName))
			}
		}
		refs = append(refs, strings.NewReplacer(defaults...).Replace(server.URL))
	}
	var servers []string
	for _, ref := range append(refs, "/") {
		if u, err := r.base.Parse(ref); err == nil && u.Host != "" && (ref != "/" || len(servers) == 0) {
			servers = append(servers, strings.TrimSuffix(u.String(), "/"))
		}
	}
	return servers
}

func (r *reader) swaggerServer(doc object) string {
	u := url.URL{Scheme: r.base.Scheme, Host: r.base.Host, Path: safetext.Clip(asText(doc["basePath"]), maxName)}
	if host := asText(doc["host"]); host != "" {
		u.Host = safetext.Clip(host, maxName)
	}
	preferred := "https"
	// A host that has just answered in one scheme may not speak the other.
	if u.Host == r.base.Host {
		preferred = r.base.Scheme
	}
	for _, scheme := range []string{"http", "https", preferred} {
		if slices.ContainsFunc(asList(doc["schemes"]), func(v any) bool { return asText(v) == scheme }) {
			u.Scheme = scheme
		}
	}
	return u.String()
}

func (r *reader) schemes(doc object) []Scheme {
	declared := asObject(doc["securityDefinitions"])
	if declared == nil {
		declared = asObject(asObject(doc["components"])["securitySchemes"])
	}
	var schemes []Scheme
	names := slices.Sorted(maps.Keys(declared))
	for _, name := range names[:min(len(names), maxSchemes)] {
		if s := decode[openapi3.SecurityScheme](r, r.follow(declared[name]), "security scheme "+name); s != nil {
			kind := safetext.Excerpt(strings.Join([]string{s.Type, s.Scheme, s.In, s.Name}, " "), maxName)
			schemes = append(schemes, Scheme{safetext.Excerpt(name, maxName), kind, safetext.Excerpt(s.Description, maxText)})
		}
	}
	return schemes
}
