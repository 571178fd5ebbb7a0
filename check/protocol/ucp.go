package protocol

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
)

const (
	ucpPath     = wellKnown + "ucp"
	ucpFirst    = "2026-01-11" // its services were objects, and its capabilities an array
	ucpDelivery = "2026-04-08" // the first with rules on redirects and caching
	ucpLatest   = "2026-08-25"
)

const ucpExample = `{
  "ucp": {
    "version": "` + ucpLatest + `",
    "services": {"dev.ucp.shopping": [{
      "version": "` + ucpLatest + `",
      "transport": "TODO: rest, mcp, a2a or embedded",
      "endpoint": "TODO: the service's https URL"
    }]},
    "capabilities": {"dev.ucp.shopping.checkout": [{
      "version": "` + ucpLatest + `",
      "schema": "TODO: the URL of this capability's JSON Schema"
    }]},
    "payment_handlers": {}
  }
}`

func ucpCheck() check.Check {
	return define(check.Info{
		ID: "PRO-12", Title: "UCP profile",
		Rule: "Reads " + ucpPath + " by the rules of the version that it declares. Pass: version, services, capabilities and payment handlers are right. " +
			"Warn: it cannot be cached for a minute (from " + ucpDelivery + "), the path redirects (before then), a capability lacks a spec or schema that only the version's text asks for, " +
			"a transport is unknown, an endpoint is local, or a version after " + ucpLatest + " departs from the known rules. " +
			"Fail: a required field is missing or wrong, a key holds its private half, or the path redirects. NA: there is none.",
		Why: "A shopping agent negotiates checkout from this profile, and gives up on one that it cannot read.",
		Fix: "Serve the profile without a redirect and with Cache-Control: public, max-age=300. Map each reversed-domain name to an array of entries. " +
			"Give each capability its schema and each payment handler its id. Replace any key whose private half was published.",
		Source: "Universal Commerce Protocol, " + ucpFirst + " to " + ucpLatest,
	}, judgeUCP, fixed(ucpExample))
}

func judgeUCP(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	r.each(ctx, guesses(ucpPath), r.readUCPProfile)
	for i, p := range r.Problems {
		if !strings.HasPrefix(p.Pointer, "/ucp") {
			r.Problems[i].Excerpt = "" // a private key must not spread into reports
		}
	}
	return r.result("The UCP profile", "There is no UCP profile."), nil
}

func (r *review) readUCPProfile(file check.File, root jsondoc.Value) {
	for _, keys := range []jsondoc.Value{root.Get("keys"), root.Get("signing_keys")} {
		for key := range keys.Items() {
			r.requirePublic(key)
		}
	}
	ucp := root.Get("ucp")
	if !r.Is(ucp, jsondoc.Object) {
		return
	}
	version := r.date(ucp.Get("version"))
	rules := cmp.Or(version, ucpLatest)
	read := func() {
		if rules <= ucpFirst {
			r.readFirstUCP(ucp)
		} else {
			r.readUCP(ucp, rules)
		}
		r.readUCPDelivery(file, rules)
	}
	if version > ucpLatest {
		r.leniently(read)
	} else {
		read()
	}
	if former := root.Get("signing_keys"); version >= ucpLatest && former.Exists() && !root.Has("keys") {
		r.Warn(former, "is named keys in this version")
	}
	r.describe(check.Evidence{URL: file.URL}, "a UCP "+version+" profile with "+prose.Count(ucp.Get("services").Len(), "service"))
}

func (r *review) readUCPDelivery(file check.File, version string) {
	if via := file.Via(); len(via) > 0 {
		at := check.Evidence{URL: via[0], Header: "Location", Excerpt: file.URL}
		if version < ucpDelivery {
			r.warnAt(at, "its path redirects, and clients of UCP "+ucpDelivery+" or later follow no redirect")
		} else {
			r.failAt(at, "its path redirects, and UCP clients follow no redirect")
		}
	}
	c := readCaching(file.Header)
	if cacheable := c.public && !c.private && c.maxAge >= 60; !cacheable && version >= ucpDelivery {
		r.warnAt(header(file, "Cache-Control"), "Cache-Control must be public with a max-age of 60 or more")
	}
}

func (r *review) readUCP(ucp jsondoc.Value, version string) {
	r.readRegistry(ucp.Get("services"), func(service jsondoc.Value) {
		switch transport := service.Get("transport"); r.Text(transport) {
		case "rest", "mcp", "a2a":
			r.SecureURL(service.Get("endpoint"))
		case "embedded", "":
		default:
			r.Warn(transport, "is not rest, mcp, a2a or embedded")
		}
	})
	r.readRegistry(ucp.Get("payment_handlers"), func(handler jsondoc.Value) { r.Text(handler.Get("id")) })
	if capabilities := ucp.Get("capabilities"); capabilities.Exists() {
		r.readRegistry(capabilities, func(capability jsondoc.Value) {
			if version >= ucpLatest {
				r.Text(capability.Get("schema"))
			} else { // the text asks for both, and the schema for neither
				r.leniently(func() { r.Texts(capability, "spec", "schema") })
			}
		})
	}
}

// readRegistry judges a map of reversed-domain names to arrays of versioned
// entries. further judges the rest of each entry.
func (r *review) readRegistry(names jsondoc.Value, further func(entry jsondoc.Value)) {
	r.Is(names, jsondoc.Object)
	for name, entries := range names.Members() {
		if !strings.Contains(strings.Trim(name, "."), ".") || !madeOf(name, lowerCase+digits+"._-", len(name)) {
			r.Fail(entries, "must be named by a reversed domain in lower case, as in dev.ucp.shopping")
		}
		r.Is(entries, jsondoc.Array)
		for entry := range r.objects(entries) {
			r.date(entry.Get("version"))
			further(entry)
		}
	}
}

func (r *review) readFirstUCP(ucp jsondoc.Value) {
	services := ucp.Get("services")
	r.Is(services, jsondoc.Object)
	for _, service := range services.Members() {
		if r.Errors >= maxErrors || !r.Is(service, jsondoc.Object) {
			continue
		}
		for _, transport := range [...]string{"rest", "mcp", "a2a"} {
			if binding := service.Get(transport); r.Optional(binding, jsondoc.Object) {
				r.SecureURL(binding.Get("endpoint"))
			}
		}
	}
	r.Optional(ucp.Get("capabilities"), jsondoc.Array)
	for capability := range r.objects(ucp.Get("capabilities")) {
		r.Texts(capability, "name", "version", "spec", "schema")
	}
}
