// Package mcpprobe asks an MCP server over Streamable HTTP what it offers, in
// either generation of the protocol: with a handshake, or without (2026-07-28).
package mcpprobe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsonview"
)

const (
	defaultVersion   = "2025-03-26"
	statelessVersion = "2026-07-28"

	methodNotFound = -32601

	maxPages     = 50
	maxTools     = 5000
	maxListBytes = 4 << 20
)

// ErrCursorLoop is the error for a list of tools that never ends.
var ErrCursorLoop = errors.New("a nextCursor that it had given before")

// A Client is one conversation with a server. It is not safe for concurrent use.
// Its errors are a [*Refusal] or those of [fetch.Session.Open].
type Client struct {
	// Protocol is the version in use, once the server has answered.
	Protocol string
	// AnyOrigin and Cookie say whether some reply allowed every origin or set a cookie.
	AnyOrigin, Cookie bool

	session   *fetch.Session
	query     fetch.Query
	stateless bool
	sessionID string
	lastID    int
}

// New returns a Client whose requests start from query: its URL, limit on
// redirects and Allow.
func New(session *fetch.Session, query fetch.Query) *Client {
	return &Client{session: session, query: query}
}

// Connect makes the handshake, offering version if it is not empty. A server that
// refuses it is asked without one.
func (c *Client) Connect(ctx context.Context, version string) error {
	version = cmp.Or(headerSafe(version), defaultVersion)
	result, err := c.call(ctx, "initialize", params{ProtocolVersion: version, Capabilities: &struct{}{}, ClientInfo: &self})
	if err != nil {
		if mayBeStateless(err) && c.tryStateless(ctx) {
			return nil
		}
		return err
	}
	c.Protocol = cmp.Or(headerSafe(result.Get("protocolVersion").Text()), version)
	if _, body, err := c.post(ctx, request{Method: "notifications/initialized"}); err == nil {
		_ = body.Close()
	}
	return nil
}

func headerSafe(version string) string {
	if len(version) > 64 || !httpguts.ValidHeaderFieldValue(version) {
		return ""
	}
	return version
}

func mayBeStateless(err error) bool {
	var refusal *Refusal
	if !errors.As(err, &refusal) {
		return false
	}
	status := refusal.Reply.Status
	return status == http.StatusBadRequest || refusal.Code != 0 && (status == http.StatusNotFound || status/100 == 2)
}

// tryStateless switches to the protocol without a handshake, if it gets an answer.
func (c *Client) tryStateless(ctx context.Context) bool {
	trial := *c
	trial.stateless, trial.Protocol, trial.sessionID = true, statelessVersion, ""
	_, err := trial.call(ctx, "tools/list", params{})
	if refusal := (*Refusal)(nil); errors.As(err, &refusal) && refusal.Code == methodNotFound {
		_, err = trial.call(ctx, "server/discover", params{})
	}
	if err == nil {
		c.Close(ctx)
		*c = trial
	}
	return err == nil
}

// Tools lists the server's tools. With an error it returns those that came first.
func (c *Client) Tools(ctx context.Context) (tools []jsonview.Value, err error) {
	seen := map[string]bool{}
	cursor, size := "", 0
	for range maxPages {
		result, err := c.call(ctx, "tools/list", params{Cursor: cursor})
		// Some servers answer a handshake in a version that they then refuse.
		if cursor == "" && !c.stateless && mayBeStateless(err) && c.tryStateless(ctx) {
			return c.Tools(ctx)
		}
		if err != nil {
			return tools, err
		}
		if cursor = result.Get("nextCursor").Text(); seen[cursor] {
			return tools, ErrCursorLoop
		}
		for tool := range result.Get("tools").Elements() {
			if len(tools) == maxTools {
				return tools, limit("more than the limit of %d tools", maxTools)
			}
			tools = append(tools, tool)
		}
		if cursor == "" {
			return tools, nil
		}
		if size += result.DocumentBytes(); size > maxListBytes {
			return tools, limit("a list of tools larger than the limit of %d MiB", maxListBytes>>20)
		}
		seen[cursor] = true
	}
	return tools, limit("more than the limit of %d pages of tools", maxPages)
}

func limit(format string, n int) error {
	return &fetch.Error{Failure: fetch.ErrLimit, Detail: fmt.Sprintf(format, n)}
}

// Call calls a tool without arguments and returns its result.
func (c *Client) Call(ctx context.Context, tool string) (jsonview.Value, error) {
	return c.call(ctx, "tools/call", params{Name: tool, Arguments: &struct{}{}})
}

// Close ends the session that the server opened, if it opened one.
func (c *Client) Close(ctx context.Context) {
	if c.sessionID == "" {
		return
	}
	if _, body, err := c.send(ctx, http.MethodDelete, c.header(), ""); err == nil {
		_ = body.Close()
	}
	c.sessionID = ""
}
