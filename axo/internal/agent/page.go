package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/openapi"
)

func (b *toolbox) readPage(ctx context.Context, step *Step, u *url.URL, args arguments) error {
	step.Action = http.MethodGet
	reply, err := send(ctx, b.reader, fetch.Query{URL: u.String(), MaxBytes: b.Gateway.Limits().PageBytes})
	if err != nil {
		return err
	}
	// Reading an API's reply is a call, whichever tool did it.
	step.Call = strings.Contains(reply.MediaType(), "json") && reply.Status != http.StatusNotFound && !b.isDocument(u, reply)
	if step.Call {
		step.Bytes = len(reply.Body)
		b.capture(reply.Body, u, u.Path, false, "")
	}
	text, isSpec := b.consultSpec(ctx, reply, args)
	if !isSpec {
		text = excerpt(b.conceal(pageText(discover.Read(ctx, reply))), args, maxOutput, "find, or ")
	}
	if reply.MediaType() == gateway.EventStream {
		text = "[This is a stream of events, as an MCP server may send.]"
	}
	switch {
	case reply.URL != u.String():
		text = fmt.Sprintf("HTTP %d %s\n%s", reply.Status, reply.URL, text)
	case !isSpec: // a document is consulted only after a 200
		text = fmt.Sprintf("HTTP %d\n%s", reply.Status, text)
	}
	step.answered(reply, text)
	return nil
}

func pageText(content discover.Content) string {
	var text strings.Builder
	text.WriteString(content.Text)
	listed := map[string]bool{}
	for _, link := range content.Links {
		if address := link.URL.String(); !link.Mentioned && !listed[address] {
			if len(listed) == 0 {
				text.WriteString("\n\nLinks:")
			}
			listed[address] = true
			fmt.Fprintf(&text, "\n- %s: %s", cmp.Or(link.Text, link.Rel), address)
		}
	}
	return text.String()
}

// consultSpec shows the part of an OpenAPI document that was asked for. It reports
// false for any other reply, and for a document that is short enough to show whole.
func (b *toolbox) consultSpec(ctx context.Context, reply fetch.Reply, args arguments) (string, bool) {
	isWhole := len(reply.Body) <= maxOutput && openapi.Resembles(reply.Body) && len(args.Operations) == 0
	if isWhole || reply.Status != http.StatusOK {
		return "", false
	}
	spec := b.specOf(ctx, reply)
	if spec == nil || spec.Limit != "" && args.Find != "" {
		return "", false
	}
	var parts []string
	for _, name := range args.Operations[:min(len(args.Operations), maxPassages)] {
		parts = append(parts, cmp.Or(spec.Detail(name), "[No operation or schema is called "+name+". Use find.]"))
	}
	index := openapi.Index(spec.Operations)
	switch {
	case args.Find != "":
		found, more := spec.Search(args.Find)
		parts = append(parts, cmp.Or(strings.TrimSpace(openapi.Index(found)), "[No operation holds those words.]"))
		if more > 0 {
			parts = append(parts, fmt.Sprintf("[%d more match as well; add a word.]", more))
		}
	case len(parts) > 0:
	case len(index) <= maxReply || args.Offset > 0:
		parts = append(parts, spec.Overview(), "[Give operations to read them in full.]", index)
	default:
		parts = append(parts, spec.Overview(), "[Give find to search the operations, or offset 1 to list all, and then operations to read them in full.]")
	}
	return excerpt(b.conceal(strings.Join(parts, "\n\n")), arguments{Offset: args.Offset}, maxOutput, ""), true
}

// specOf returns the document that a reply holds, or nil.
func (b *toolbox) specOf(ctx context.Context, reply fetch.Reply) *openapi.Spec {
	if i := slices.IndexFunc(b.Surface.Entries, func(e discover.Entry) bool { return e.Spec != nil && e.URL == reply.URL }); i >= 0 {
		return b.Surface.Entries[i].Spec
	}
	if !openapi.Resembles(reply.Body) {
		return nil
	}
	spec, _ := openapi.Parse(ctx, reply.Body, reply.URL, func(context.Context, string) (string, error) { return "", errors.ErrUnsupported })
	return spec
}

// isDocument tells reading about the service from using it.
func (b *toolbox) isDocument(u *url.URL, reply fetch.Reply) bool {
	if discover.IsWellKnown(u.Path) || reply.Status == http.StatusOK && (sniff.IsHTML(reply.Body) || openapi.Resembles(reply.Body)) {
		return true
	}
	return slices.ContainsFunc(b.Surface.Entries, func(e discover.Entry) bool { return e.Kind != discover.MCP && e.URL == reply.URL })
}
