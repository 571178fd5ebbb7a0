package protocol

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit/sizelimit"
)

func openAPICheck() check.Check {
	return define(check.Info{
		ID: "PRO-08", Title: "OpenAPI document",
		Rule: "Reads what the page, the API catalog or a plugin manifest links to, or else /openapi.json and /openapi.yaml. " +
			"Pass: it is JSON, or YAML of up to 512 KiB, and has the required parts. Warn: no operations, some without an id or a description, " +
			"a $ref to a component that is not there, or only local servers. Fail: it does not parse, a required part is missing or wrong, two operations share an id, or a link to it is dead. NA: there is none.",
		Why:    "Agents turn each operation into a tool, named by its id and chosen by its description.",
		Fix:    "Give the document its version, info and paths, and each operation a unique operationId, a summary and its responses.",
		Source: "OpenAPI Specification, 2.0 to 3.2",
	}, func(ctx context.Context, site *check.Site) (check.Result, error) {
		found, err := openAPI(ctx, site)
		return found.result, err
	}, fixed(`{
  "openapi": "3.1.0",
  "info": {"title": "TODO: the API's name", "version": "TODO: its version"},
  "servers": [{"url": "TODO: its base URL"}],
  "paths": {"TODO: a path, starting with a slash": {"get": {
    "operationId": "TODO: a name for the operation",
    "summary": "TODO: what it does",
    "responses": {"200": {"description": "TODO: what it returns"}}
  }}}
}`))
}

type apiFinding struct {
	finding
	paid []jsondoc.Value // the first operations that have x-payment-info
}

type apiReview struct {
	review
	paid []jsondoc.Value
}

var openAPI = check.Memo(func(ctx context.Context, site *check.Site) (apiFinding, error) {
	home, err := announcements(ctx, site)
	if err != nil {
		return apiFinding{}, err
	}
	catalog, err := apiCatalog(ctx, site)
	if err != nil {
		return apiFinding{}, err
	}
	r := apiReview{review: review{site: site}}
	var pointed []lead
	for _, l := range slices.Concat(home.descriptions, catalog.leads) {
		pointed = follow(pointed, l)
	}
	for i, file := range getLarge(ctx, site, pointed) {
		r.read(ctx, pointed[i], file)
	}
	if !r.offered {
		usual := orGuess(site.Origin(ctx), pointed, "/openapi.json", "/openapi.yaml")[len(pointed):]
		for i := range usual {
			usual[i].maxBytes = sizelimit.File(site.Limits(), len(site.Homepage(ctx).Body))
		}
		for i, file := range get(ctx, site, usual) {
			if !r.offered {
				r.read(ctx, usual[i], file)
			}
		}
	}
	// Waiting for the retired manifest before guessing would cost every site a round trip.
	manifest, err := plugin(ctx, site)
	if !r.offered {
		for i, file := range getLarge(ctx, site, manifest.leads) {
			r.read(ctx, manifest.leads[i], file)
		}
	}
	if !r.offered {
		r.unread = slices.Concat(r.unread, catalog.unread, manifest.unread)
	}
	return apiFinding{finding{result: r.result("The OpenAPI document", "There is no OpenAPI document."), unread: r.unread}, r.paid}, err
})

// isEarly reports whether a version is from before 3.1, which made paths and responses optional.
func isEarly(version string) bool { return version == "2.0" || strings.HasPrefix(version, "3.0") }

func isKnownVersion(version string) bool { return version == "2.0" || strings.HasPrefix(version, "3.") }

func (r *apiReview) readDescription(root jsondoc.Value) {
	at := root.Get("openapi")
	if swagger := root.Get("swagger"); !at.Exists() && swagger.Exists() {
		at = swagger
	}
	version := r.Text(at)
	if version != "" && !isKnownVersion(version) {
		r.Warn(at, "is not a version that tools know: 2.0 or 3.x")
	}
	if info := root.Get("info"); r.Is(info, jsondoc.Object) {
		r.Texts(info, "title", "version")
	}
	if servers := root.Get("servers"); r.Optional(servers, jsondoc.Array) {
		r.readServers(servers)
	}
	if host := root.Get("host"); version == "2.0" && host.Unreachable("//"+host.Text()) {
		r.Warn(host, jsondoc.Internal)
	}
	r.readReferences(root, version)
	paths := root.Get("paths")
	if paths.Exists() || isEarly(version) || !root.Has("components", "webhooks") {
		r.Is(paths, jsondoc.Object)
	}
	ops := operations{early: isEarly(version), ids: map[string]bool{}}
	for path, item := range paths.Members() {
		switch {
		case strings.HasPrefix(path, "x-") || r.Errors >= maxErrors:
		case !strings.HasPrefix(path, "/"):
			r.Fail(item, "is a path that does not start with a slash")
		case r.Is(item, jsondoc.Object):
			r.readPath(item, &ops)
		}
	}
	if ops.count == 0 && !ops.elsewhere && r.Errors == 0 && !root.Has("webhooks") {
		r.Warn(paths, "holds no operation")
	}
	ops.unnamed.report(&r.review, "operationId to name its tool")
	ops.undescribed.report(&r.review, "summary or description")
	r.describe(check.Evidence{URL: root.URL()}, "an OpenAPI "+safetext.Excerpt(version, 20)+" document with "+prose.Count(ops.count, "operation"))
}

// readServers lets a development server stand beside a public one, as is usual.
func (r *apiReview) readServers(servers jsondoc.Value) {
	var first jsondoc.Value
	public := false
	for server := range r.objects(servers) {
		address := server.Get("url")
		if r.Is(address, jsondoc.String) && !address.Unreachable(address.Text()) {
			public = true
		} else if !first.Exists() {
			first = address
		}
	}
	if !public && first.Kind() == jsondoc.String {
		r.Warn(first, jsondoc.Internal+", and no other server is public")
	}
}

type operations struct {
	early, elsewhere     bool // elsewhere: some path is a reference
	count                int
	ids                  map[string]bool
	unnamed, undescribed lack
}

// A lack is one warning for all the operations that are without something.
type lack struct {
	count int
	first jsondoc.Value
}

func (l *lack) add(operation jsondoc.Value) {
	if l.count++; l.count == 1 {
		l.first = operation
	}
}

func (l lack) report(r *review, what string) {
	if l.count == 1 {
		r.Warn(l.first, "has no "+what)
	} else if l.count > 1 {
		r.Warn(l.first, "is the first of "+prose.Count(l.count, "operation")+" with no "+what)
	}
}

func (r *apiReview) readPath(item jsondoc.Value, ops *operations) {
	for method, op := range item.Members() {
		switch method {
		case "get", "put", "post", "delete", "options", "head", "patch", "trace", "query":
			if r.Is(op, jsondoc.Object) {
				r.readOperation(op, ops)
			}
		case "additionalOperations":
			r.Is(op, jsondoc.Object)
			for _, further := range op.Members() {
				if r.Is(further, jsondoc.Object) {
					r.readOperation(further, ops)
				}
			}
		case "$ref":
			ops.elsewhere = true
		}
	}
}

func (r *apiReview) readOperation(op jsondoc.Value, ops *operations) {
	ops.count++
	if op.Has("$ref") {
		return
	}
	switch id := op.Get("operationId"); {
	case id.Text() == "":
		ops.unnamed.add(op)
	case ops.ids[id.Text()]:
		r.Fail(id, "is the id of another operation too")
	default:
		ops.ids[id.Text()] = true
	}
	if op.Get("summary").Text() == "" && op.Get("description").Text() == "" {
		ops.undescribed.add(op)
	}
	if responses := op.Get("responses"); ops.early || responses.Exists() {
		r.Is(responses, jsondoc.Object)
	}
	if len(r.paid) < maxErrors && op.Has("x-payment-info") {
		r.paid = append(r.paid, op)
	}
}
