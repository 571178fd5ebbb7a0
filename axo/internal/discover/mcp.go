package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/readiness/readiness/fetch"

	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
)

// visitMCP reports whether an MCP server is there.
func (c *crawler) visitMCP(ctx context.Context, t target, hasPage bool) bool {
	if c.endpoints++; c.endpoints > maxEndpoints && t.from != "" {
		return false
	}
	e := Entry{Kind: MCP, URL: t.url.String(), Found: t.found, From: t.from}
	for _, known := range c.Of(MCP) {
		if strings.TrimSuffix(known.URL, "/") == strings.TrimSuffix(e.URL, "/") {
			return true
		}
	}
	instructions, err := c.listTools(ctx, &e, gateway.Access{})
	if refused, ok := errors.AsType[*mcpclient.StatusError](err); ok && mcpclient.IsLocked(err) {
		e.Locked, e.Challenges = true, refused.Challenges
		if c.gateway.HasCredential(t.url) {
			instructions, err = c.listTools(ctx, &e, gateway.Access{Credentials: true})
		}
	}
	// Many a host refuses every unknown path, so a refusal proves a guess or a page
	// to be a server only if it is MCP's own.
	proven := !hasPage && (t.from != "" || t.depth == 0) || strings.Contains(strings.Join(e.Challenges, " "), "resource_metadata")
	switch {
	case err == nil:
	case mcpclient.IsLocked(err) && proven:
		c.note("the tools of %s were not listed: it wants a credential", e.URL)
	default:
		if !hasPage {
			c.noteFailure(t, fetch.Reply{}, err)
		}
		return false
	}
	// Resources are left out: they are the workspace's data.
	e.Digest = Hash(instructions, fmt.Sprint(e.Tools), fmt.Sprint(e.Prompts))
	c.add(e, instructions)
	return true
}

func (c *crawler) listTools(ctx context.Context, e *Entry, access gateway.Access) (instructions string, err error) {
	client, err := mcpclient.Connect(ctx, c.gateway, access, e.URL)
	if err != nil {
		return "", err
	}
	defer client.Close()
	if e.Tools, err = client.Tools(ctx); err != nil {
		return "", err
	}
	var unlisted [2]error
	e.Resources, unlisted[0] = client.Resources(ctx)
	e.Prompts, unlisted[1] = client.Prompts(ctx)
	if err := cmp.Or(unlisted[:]...); err != nil {
		c.note("the resources or prompts of %s were not listed: %s", e.URL, gateway.Cause(err))
	}
	return client.Instructions, nil
}
