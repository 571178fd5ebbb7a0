// Package mcpclient talks to an MCP server with the official SDK, every byte of
// it through the gateway.
package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/gateway"
)

const (
	maxTools       = 500
	maxListPages   = 50
	maxSchemaBytes = 64 << 10
)

// A Tool is what a server says of one of its tools.
type Tool struct {
	Name, Description string
	Schema            string // JSON
	ReadOnly          bool
}

// A StatusError is a request that the server turned down at the HTTP level.
type StatusError struct {
	Status     int
	Challenges []string // its WWW-Authenticate lines
}

func (e *StatusError) Error() string { return fmt.Sprintf("the server answered HTTP %d", e.Status) }

// IsLocked reports whether err is a demand for a credential.
func IsLocked(err error) bool {
	refused, ok := errors.AsType[*StatusError](err)
	return ok && gateway.IsDenial(refused.Status)
}

// A Client is one session with a server. It is not safe for concurrent use.
type Client struct {
	Instructions string

	gateway   *gateway.Gateway
	writes    bool
	transport *transport
	session   *mcp.ClientSession
	end       context.CancelFunc
	tools     []Tool
}

// Connect starts a session, which ends with ctx or on Close. Unless access allows
// writes, only tools that the server marks read-only can be called.
func Connect(ctx context.Context, g *gateway.Gateway, access gateway.Access, endpoint string) (*Client, error) {
	u, err := url.Parse(endpoint)
	if err != nil {
		return nil, &fetch.Error{Failure: fetch.ErrURL, Detail: fetch.ErrURL.Error()}
	}
	// The path says nothing of the transport, and only chooses which is tried first.
	legacy := strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), "/sse")
	c, err := connect(ctx, g, access, u, legacy)
	if refused, ok := errors.AsType[*StatusError](err); ok && isOtherTransport(refused.Status) || err != nil && legacy && !IsLocked(err) {
		if other, otherErr := connect(ctx, g, access, u, !legacy); otherErr == nil || IsLocked(otherErr) {
			return other, otherErr
		}
	}
	return c, err
}

func isOtherTransport(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}

func connect(ctx context.Context, g *gateway.Gateway, access gateway.Access, u *url.URL, legacy bool) (*Client, error) {
	c, endpoint := &Client{gateway: g, writes: access.Writes}, u.String()
	// MCP reads with POST too. The transport keeps those to the endpoint.
	access.Writes, access.Streams, access.AuthServers = true, true, false
	ctx, c.end = context.WithCancel(ctx)
	conn, err := g.Open(ctx, access)
	if err != nil {
		c.end()
		return nil, err
	}
	c.transport = &transport{conn: conn, endpoint: u, legacy: legacy}
	web := &http.Client{Transport: c.transport}
	var wire mcp.Transport = &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: web, MaxRetries: -1, DisableStandaloneSSE: true}
	if c.transport.legacy {
		wire = &mcp.SSEClientTransport{Endpoint: endpoint, HTTPClient: web}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "axo", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	err = c.do(func() (err error) {
		c.session, err = client.Connect(ctx, wire, nil)
		return err
	})
	if err != nil {
		c.Close()
		return nil, err
	}
	c.Instructions = c.clean(c.session.InitializeResult().Instructions, 4000)
	return c, nil
}

// do bounds one operation, and recovers the cause that the SDK's error hides.
func (c *Client) do(operation func() error) (err error) {
	limit := c.gateway.Limits().Request
	timer := time.AfterFunc(limit, c.end)
	defer func() {
		// The SDK trusts a server's lists to hold no null.
		if p := recover(); p != nil {
			err = errors.New("the server's reply is malformed")
		}
		if !timer.Stop() {
			err = &fetch.Error{Failure: fetch.ErrTimeout, Detail: "timed out at the limit of " + limit.String() + " for one request"}
		}
	}()
	c.transport.note(nil)
	if err := operation(); err != nil {
		return cmp.Or(c.transport.fault(), errors.New(c.clean(err.Error(), 2000)))
	}
	return nil
}

func (c *Client) clean(text string, limit int) string {
	return safetext.Clip(c.gateway.Secrets.Redact(text), limit)
}

// Close ends the session.
func (c *Client) Close() {
	if c.session != nil {
		_ = c.do(c.session.Close)
	}
	c.end()
	c.transport.conn.Close()
}

// Tools lists the server's tools by name, up to a limit.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	if c.tools != nil {
		return c.tools, nil
	}
	tools, cursor := []Tool{}, ""
	if offers := c.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return tools, nil
	}
	for range maxListPages {
		err := c.do(func() error {
			list, err := c.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			if err != nil {
				return err
			}
			for _, t := range list.Tools[:min(len(list.Tools), maxTools-len(tools))] {
				tools = append(tools, c.describe(t))
			}
			cursor = list.NextCursor
			return nil
		})
		if err != nil {
			return nil, err
		}
		if cursor == "" || len(tools) == maxTools {
			break
		}
	}
	slices.SortStableFunc(tools, func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
	c.tools = slices.Compact(tools)
	return c.tools, nil
}

func (c *Client) describe(t *mcp.Tool) Tool {
	tool := Tool{Name: c.clean(t.Name, 128), Description: c.clean(t.Description, 2000), ReadOnly: t.Annotations != nil && t.Annotations.ReadOnlyHint}
	if schema, err := json.Marshal(t.InputSchema); err == nil && t.InputSchema != nil {
		tool.Schema = c.clean(string(schema), maxSchemaBytes)
	}
	return tool
}

// Writes reports whether a tool that has been listed may write.
func (c *Client) Writes(name string) bool {
	return slices.ContainsFunc(c.tools, func(t Tool) bool { return t.Name == name && !t.ReadOnly })
}

// Call runs a tool. failed is the server's own verdict on the call.
func (c *Client) Call(ctx context.Context, name string, arguments json.RawMessage) (text string, failed bool, err error) {
	tools, err := c.Tools(ctx)
	if err != nil {
		return "", false, err
	}
	listed := slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == name })
	switch {
	case !listed:
		return "the server lists no tool of that name", true, nil
	case !c.writes && c.Writes(name):
		return "", false, gateway.ErrReadOnly
	}
	err = c.do(func() error {
		result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
		if err == nil {
			text, failed = c.gateway.Secrets.Redact(resultText(result)), result.IsError
		}
		return err
	})
	return text, failed, err
}
