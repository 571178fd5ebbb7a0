package protocol

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	ucpPath   = wellKnown + "ucp"
	ucpFirst  = "2026-01-11" // its services were objects, and its capabilities an array
	ucpLatest = "2026-08-25"
	acpLatest = "2026-04-17"
)

func ucpCheck() check.Check {
	return define(check.Info{
		ID: "PRO-12", Title: "UCP profile",
		Rule: "Reads " + ucpPath + " by the rules of the version that it declares. Pass: version, services and payment handlers are right. " +
			"Warn: it cannot be cached for a minute, a transport is unknown, an endpoint is local, or a version after " + ucpLatest + " departs from the known rules. " +
			"Fail: a required field is missing or wrong, or the path redirects. NA: there is none.",
		Why:    "A shopping agent negotiates checkout from this profile, and gives up on one that it cannot read.",
		Fix:    "Serve the profile without a redirect and with Cache-Control: public, max-age=300. Map each reversed-domain name to an array of entries.",
		Source: "Universal Commerce Protocol, " + ucpFirst + " to " + ucpLatest,
	}, judgeUCP, func(ctx context.Context, site *check.Site) string {
		return snippet.JSON(`{
  "ucp": {
    "version": "`+ucpLatest+`",
    "services": {"dev.ucp.shopping": [{"version": "`+ucpLatest+`", "transport": "rest", "endpoint": %s}]},
    "payment_handlers": {}
  }
}`, site.Origin(ctx)+"/ucp")
	})
}

func judgeUCP(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	r.each(ctx, guesses(ucpPath), func(file check.File, root jsondoc.Value) {
		ucp := root.Get("ucp")
		if !r.Is(ucp, jsondoc.Object) {
			return
		}
		version := r.date(ucp.Get("version"))
		switch {
		case version != "" && version <= ucpFirst:
			r.readFirstUCP(ucp)
			r.leniently(func() { r.readUCPDelivery(file) })
		case version > ucpLatest:
			r.leniently(func() { r.readUCP(ucp); r.readUCPDelivery(file) })
		default:
			r.readUCP(ucp)
			r.readUCPDelivery(file)
		}
		if former := root.Get("signing_keys"); version >= ucpLatest && former.Exists() && !root.Has("keys") {
			r.Warn(former, "is named keys in this version")
		}
		r.describe(check.Evidence{URL: file.URL}, "a UCP "+version+" profile with "+prose.Count(ucp.Get("services").Len(), "service"))
	})
	return r.result("The UCP profile", "There is no UCP profile."), nil
}

func (r *review) readUCPDelivery(file check.File) {
	if via := file.Via(); len(via) > 0 {
		r.failAt(check.Evidence{URL: via[0], Header: "Location", Excerpt: file.URL}, "its path redirects, and UCP clients follow no redirect")
	}
	if c := readCaching(file.Header); !c.public || c.private || c.maxAge < 60 {
		r.warnAt(header(file, "Cache-Control"), "Cache-Control must be public with a max-age of 60 or more")
	}
}

func (r *review) readUCP(ucp jsondoc.Value) {
	r.readRegistry(ucp.Get("services"), func(service jsondoc.Value) {
		switch transport := service.Get("transport"); r.Text(transport) {
		case "rest", "mcp", "a2a":
			r.SecureURL(service.Get("endpoint"))
		case "embedded", "":
		default:
			r.Warn(transport, "is not rest, mcp, a2a or embedded")
		}
	})
	r.readRegistry(ucp.Get("payment_handlers"), nil)
	if capabilities := ucp.Get("capabilities"); capabilities.Exists() {
		r.readRegistry(capabilities, nil)
	}
}

// readRegistry judges a map of reversed-domain names to arrays of versioned
// entries. further, if not nil, judges the rest of each entry.
func (r *review) readRegistry(names jsondoc.Value, further func(entry jsondoc.Value)) {
	r.Is(names, jsondoc.Object)
	for name, entries := range names.Members() {
		if !strings.Contains(strings.Trim(name, "."), ".") || !madeOf(name, lowerCase+digits+"._-", len(name)) {
			r.Fail(entries, "must be named by a reversed domain in lower case, as in dev.ucp.shopping")
		}
		r.Is(entries, jsondoc.Array)
		for entry := range r.objects(entries) {
			if r.date(entry.Get("version")); further != nil {
				further(entry)
			}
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
}

func acpCheck() check.Check {
	return define(check.Info{
		ID: "PRO-13", Title: "ACP discovery document",
		Rule: "Reads /.well-known/acp.json. Pass: protocol, api_base_url, transports and capabilities.services are right. " +
			"Warn: the version is not among the supported ones, the address is local, or a version after " + acpLatest + " departs from the known rules. Fail: a required field is missing or wrong. NA: there is none.",
		Why:    "An agent learns here which version of agentic checkout to speak, and where.",
		Fix:    "Give the document the protocol's name and versions, the API's base URL, its transports and its services.",
		Source: "Agentic Commerce Protocol, " + acpLatest,
	}, judgeACP, func(ctx context.Context, site *check.Site) string {
		return snippet.JSON(`{
  "protocol": {"name": "acp", "version": "`+acpLatest+`", "supported_versions": ["`+acpLatest+`"]},
  "api_base_url": %s,
  "transports": ["rest"],
  "capabilities": {"services": ["checkout"]}
}`, site.Origin(ctx)+"/api")
	})
}

func judgeACP(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	r.each(ctx, guesses(wellKnown+"acp.json"), func(_ check.File, root jsondoc.Value) {
		var version string
		if protocol := root.Get("protocol"); r.Is(protocol, jsondoc.Object) {
			version = r.date(protocol.Get("version"))
		}
		if version > acpLatest {
			r.leniently(func() { r.readACP(root, version) })
		} else {
			r.readACP(root, version)
		}
	})
	return r.result("The ACP document", "There is no ACP discovery document."), nil
}

func (r *review) readACP(root jsondoc.Value, version string) {
	if protocol := root.Get("protocol"); protocol.Kind() == jsondoc.Object {
		r.OneOf(protocol.Get("name"), "acp")
		if supported := protocol.Get("supported_versions"); r.Filled(supported) && !slices.Contains(r.Strings(supported), version) && version != "" {
			r.Warn(supported, "does not list the current version, "+version)
		}
	}
	r.URL(root.Get("api_base_url"))
	if transports := root.Get("transports"); r.Filled(transports) {
		r.Strings(transports)
	}
	var services []string
	if capabilities := root.Get("capabilities"); r.Is(capabilities, jsondoc.Object) && r.Filled(capabilities.Get("services")) {
		services = r.Strings(capabilities.Get("services"))
	}
	r.describe(check.Evidence{URL: root.URL()}, "ACP "+version+" for "+safetext.Quote(strings.Join(services, ", ")))
}
