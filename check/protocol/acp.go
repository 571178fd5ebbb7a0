package protocol

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/safetext"
)

const acpLatest = "2026-04-17"

func acpCheck() check.Check {
	return define(check.Info{
		ID: "PRO-13", Title: "ACP discovery document",
		Rule: "Reads /.well-known/acp.json. Pass: protocol, api_base_url, transports and capabilities.services are right. " +
			"Warn: the version is not among the supported ones, the address is local, or a version after " + acpLatest + " departs from the known rules. Fail: a required field is missing or wrong. NA: there is none.",
		Why:    "An agent learns here which version of agentic checkout to speak, and where.",
		Fix:    "Give the document the protocol's name and versions, the API's base URL, its transports and its services.",
		Source: "Agentic Commerce Protocol, " + acpLatest,
	}, judgeACP, fixed(`{
  "protocol": {"name": "acp", "version": "`+acpLatest+`", "supported_versions": ["`+acpLatest+`"]},
  "api_base_url": "TODO: the URL of the checkout API",
  "transports": ["TODO: each transport, such as rest"],
  "capabilities": {"services": ["TODO: each service, such as checkout"]}
}`))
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
		supported := protocol.Get("supported_versions")
		if unlisted := r.Filled(supported) && !slices.Contains(r.Strings(supported), version); unlisted && version != "" {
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
