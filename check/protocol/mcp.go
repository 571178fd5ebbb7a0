package protocol

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	mcpCardType   = sitedata.MCPCardType
	mcpCardSchema = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"
)

func mcpCheck() check.Check {
	return define(check.Info{
		ID: "PRO-10", Title: "MCP server card",
		Rule: "Reads the cards that a resource catalog or one nested in it names, or else " + sitedata.MCPCardPath + "; and those at mcp/server-card.json, mcp.json and mcp under /.well-known/. Pass: the required fields are right. " +
			"Warn: the earlier draft's shape, a shape of no draft, or no public address to connect to. Fail: a required field is missing or wrong, the version is a range, or a pointer is dead. NA: there is none.",
		Why:    "The card tells a client what the server is and where to connect, before it connects.",
		Fix:    "Give the card $schema, name, version, description and remotes, and list it in /.well-known/ard.json as " + mcpCardType + ".",
		Source: "Model Context Protocol, SEP-2127 and the earlier SEP-1649",
	}, resultOf(mcpCards), func(ctx context.Context, site *check.Site) string {
		labels := strings.Split(domain(ctx, site), ".")
		slices.Reverse(labels)
		return snippet.JSON(`{
  "$schema": "`+mcpCardSchema+`",
  "name": %s,
  "version": "TODO: the server's one exact version",
  "description": "TODO: what it lets an agent do, in 100 characters at most",
  "remotes": [{"type": "TODO: streamable-http or sse", "url": "TODO: the server's URL"}]
}`, "TODO: "+strings.Join(labels, ".")+"/ and a name for the server")
	})
}

// domain returns the site's host without "www." or a port.
func domain(ctx context.Context, site *check.Site) string {
	u, err := url.Parse(site.Origin(ctx))
	if err != nil {
		return ""
	}
	return weburl.Key(u.Hostname())
}

type mcpReview struct {
	review
	endpoint []lead // the first that speaks streamable HTTP, if any
}

// mcpCards leads to a server's endpoint.
var mcpCards = check.Memo(func(ctx context.Context, site *check.Site) (finding, error) {
	r := mcpReview{review: review{site: site}}
	paths := []string{wellKnown + "mcp/server-card.json", wellKnown + "mcp.json", wellKnown + "mcp"}
	catalog, err := resourceCatalog(ctx, site)
	origin, cards := site.Origin(ctx), catalog.leadsOfType(mcpCardType)
	for i, l := range cards {
		if !slices.Contains(paths, strings.TrimPrefix(l.url, origin)) { // those have been asked for already
			cards[i].accept = sitedata.MCPCardAccept
		}
	}
	leads := orGuess(origin, cards, paths...)
	if len(cards) == 0 {
		leads = append(leads, lead{url: sitedata.MCPCardPath, accept: sitedata.MCPCardAccept, postdatesRecordings: true})
	}
	r.each(ctx, leads, func(file check.File, root jsondoc.Value) {
		if unlisted := len(cards) == 0 && file.URL == origin+sitedata.MCPCardPath; !unlisted {
			r.readAnyShape(root)
		} else if root.Has("$schema", "remotes", "serverInfo") || file.MediaType() == mcpCardType { // else the server answers every path below it
			r.readAnyShape(root)
			r.note(check.Evidence{URL: file.URL}, "no catalog lists this card, and clients are meant to find it through one")
		}
	})
	if r.summary == "" && len(r.Problems) == 0 {
		r.unread = append(r.unread, catalog.unread...)
	}
	return finding{r.result("The MCP server card", "There is no MCP server card."), r.endpoint, r.unread}, err
})

func (r *mcpReview) readAnyShape(root jsondoc.Value) {
	switch {
	case root.Has("serverInfo") && root.Get("$schema").Text() != mcpCardSchema:
		r.readDraft(root)
	case root.Has("mcpServers", "servers", "endpoint", "endpoints", "mcp_version") && !root.Has("$schema", "remotes"):
		r.Warn(root, "has a shape that no draft of the server card defines, so clients may not read it")
		r.takeEndpoint(root.Get("endpoint"))
	default:
		r.readCard(root)
	}
}

// versionRange matches npm's forms: a comparison, alternatives, a span, and a wildcard.
var versionRange = regexp.MustCompile(`^(\^|~>?|[<>]=?|=)\s*v?\d|\d\s*\|\|\s*\S|^v?\d+(\.\d+)*\s+-\s+v?\d+(\.\d+)*$|^v?(\d+\.)+[xX*](\.[xX*\d]+)*$|^\*$`)

func isServerName(name string) bool {
	space, own, _ := strings.Cut(name, "/")
	return len(name) <= 200 && madeOf(space, alphanumeric+".-", 200) && madeOf(own, alphanumeric+"._-", 200)
}

func (r *mcpReview) readCard(card jsondoc.Value) {
	if schema := card.Get("$schema"); r.Text(schema) != "" && schema.Text() != mcpCardSchema {
		r.Warn(schema, "is not "+mcpCardSchema)
	}
	name := r.Text(card.Get("name"))
	if name != "" && !isServerName(name) {
		r.Fail(card.Get("name"), "must be a reversed domain, one slash and a name, as in com.example/weather, within 200 characters")
	}
	if version := card.Get("version"); versionRange.MatchString(strings.TrimSpace(r.Text(version))) {
		r.Fail(version, "is a range, and must be one version")
	}
	r.brief(card.Get("description"), 100)
	remotes := card.Get("remotes")
	if (r.Optional(remotes, jsondoc.Array) || !remotes.Exists()) && remotes.Len() == 0 {
		r.Warn(remotes, "gives no address, so a client cannot connect from the card alone")
	}
	for remote := range r.objects(remotes) {
		transport, address := r.OneOf(remote.Get("type"), "streamable-http", "sse"), remote.Get("url")
		isTemplate := strings.Contains(address.Text(), "{")
		if usable := !isTemplate && r.URL(address) != nil; usable && transport == "streamable-http" && r.endpoint == nil {
			r.endpoint = []lead{leadAt(address)}
		}
	}
	r.describe(place(card), "an MCP server card for "+safetext.Quote(name))
}

func (r *mcpReview) readDraft(card jsondoc.Value) {
	r.Warn(card, "has the shape of the earlier draft, with serverInfo, which the final server card replaced")
	if info := card.Get("serverInfo"); r.Is(info, jsondoc.Object) {
		r.Texts(info, "name", "version")
	}
	if capabilities := card.Get("capabilities"); capabilities.Kind() != jsondoc.Array {
		r.Is(capabilities, jsondoc.Object)
	}
	transport := card.Get("transport")
	endpoint := transport.Get("endpoint")
	for _, other := range []jsondoc.Value{card.Get("endpoint"), transport.Get("url"), card.Get("url")} {
		if !endpoint.Exists() && other.Exists() {
			endpoint = other
		}
	}
	switch kind := transport.Get("type").Text(); {
	case !endpoint.Exists() && (kind == "stdio" || card.Has("remotes", "transports")):
	case r.Text(endpoint) != "" && kind != "sse":
		r.takeEndpoint(endpoint)
	}
}

// takeEndpoint notes an address of the older shapes, which may be relative.
func (r *mcpReview) takeEndpoint(address jsondoc.Value) {
	if address.Unreachable(address.Text()) {
		r.Warn(address, jsondoc.Internal)
	} else if address.Text() != "" && r.endpoint == nil {
		r.endpoint = []lead{leadAt(address)}
	}
}
