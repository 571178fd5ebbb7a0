package mcpprobe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai/internal/eventstream"
	"github.com/readiness/readiness/internal/format/jsonview"
)

// A Refusal is a reply that holds no result.
type Refusal struct {
	Reply fetch.Reply
	// Code and Message are those of the JSON-RPC error, if there is one. Message
	// is the server's own text, whole.
	Code    int64
	Message string
}

func (r *Refusal) Error() string {
	switch {
	case r.Code != 0:
		return fmt.Sprintf("status %d with JSON-RPC error %d", r.Reply.Status, r.Code)
	case r.Reply.Status/100 == 2:
		return fmt.Sprintf("status %d without a JSON-RPC result", r.Reply.Status)
	}
	return fmt.Sprintf("status %d", r.Reply.Status)
}

type request struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int    `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

type params struct {
	ProtocolVersion string      `json:"protocolVersion,omitempty"`
	Capabilities    *struct{}   `json:"capabilities,omitempty"`
	ClientInfo      *clientInfo `json:"clientInfo,omitempty"`
	Cursor          string      `json:"cursor,omitempty"`
	Name            string      `json:"name,omitempty"`
	Arguments       *struct{}   `json:"arguments,omitempty"`
	Meta            *meta       `json:"_meta,omitempty"`
}

type clientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// meta is what each request carries in place of a handshake.
type meta struct {
	ProtocolVersion string      `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities    struct{}    `json:"io.modelcontextprotocol/clientCapabilities"`
	ClientInfo      *clientInfo `json:"io.modelcontextprotocol/clientInfo"`
}

// self names no release, so that a recording replays under any.
var self = clientInfo{Name: "readiness", Version: "1"}

// call sends a request and returns its result, which is an object.
func (c *Client) call(ctx context.Context, method string, p params) (jsonview.Value, error) {
	c.lastID++
	reply, body, err := c.post(ctx, request{ID: c.lastID, Method: method, Params: p})
	if err != nil {
		return jsonview.Value{}, err
	}
	defer body.Close()
	message, err := readAnswer(ctx, reply, body)
	if result := message.Get("result"); reply.Status/100 == 2 && (err != nil || result.Kind() == jsonview.Object) {
		return result, err
	}
	failure := message.Get("error")
	code, _ := failure.Get("code").Int()
	return jsonview.Value{}, &Refusal{Reply: reply, Code: code, Message: failure.Get("message").Text()}
}

func (c *Client) post(ctx context.Context, r request) (fetch.Reply, io.ReadCloser, error) {
	header := c.header()
	header.Set("Content-Type", "application/json")
	if r.JSONRPC = "2.0"; c.stateless {
		r.Params.Meta = &meta{ProtocolVersion: c.Protocol, ClientInfo: &self}
		header.Set("Mcp-Method", r.Method)
		if r.Params.Name != "" {
			header.Set("Mcp-Name", r.Params.Name)
		}
	}
	message, err := json.Marshal(r)
	if err != nil {
		return fetch.Reply{}, nil, err
	}
	return c.send(ctx, http.MethodPost, header, string(message))
}

func (c *Client) header() http.Header {
	header := http.Header{"Accept": {"application/json, text/event-stream"}}
	if c.Protocol != "" {
		header.Set("Mcp-Protocol-Version", c.Protocol)
	}
	if c.sessionID != "" {
		header.Set("Mcp-Session-Id", c.sessionID)
	}
	return header
}

func (c *Client) send(ctx context.Context, method string, header http.Header, message string) (fetch.Reply, io.ReadCloser, error) {
	q := c.query
	q.Method, q.Header, q.Body = method, header, message
	reply, body, err := c.session.Open(ctx, q)
	if err != nil {
		return reply, nil, err
	}
	c.AnyOrigin = c.AnyOrigin || strings.TrimSpace(reply.Header.Get("Access-Control-Allow-Origin")) == "*"
	c.Cookie = c.Cookie || reply.Header.Get("Set-Cookie") != ""
	if id := reply.Header.Get("Mcp-Session-Id"); id != "" && !c.stateless {
		c.sessionID = id
	}
	return reply, body, nil
}

// readAnswer returns the JSON body, or the first event with a result or an error.
// Ids are not matched: one request is in flight at a time.
func readAnswer(ctx context.Context, reply fetch.Reply, body io.Reader) (jsonview.Value, error) {
	if reply.MediaType() != "text/event-stream" {
		var text strings.Builder
		if _, err := io.Copy(&text, body); err != nil {
			return jsonview.Value{}, err
		}
		return answerIn(ctx, text.String())
	}
	for data, err := range eventstream.Data(body) {
		if err != nil {
			return jsonview.Value{}, err
		}
		if message, err := answerIn(ctx, data); err != nil || message.Exists() {
			return message, err
		}
	}
	return jsonview.Value{}, nil
}

// answerIn returns the response that text is, or the first in a batch.
func answerIn(ctx context.Context, text string) (jsonview.Value, error) {
	isAnswer := func(v jsonview.Value) bool { return v.Get("result").Exists() || v.Get("error").Exists() }
	message, err := jsonview.Parse(ctx, text)
	if syntax := (*jsonview.SyntaxError)(nil); errors.As(err, &syntax) && syntax.Limit {
		return message, &fetch.Error{Failure: fetch.ErrLimit, Detail: syntax.Reason}
	}
	if isAnswer(message) {
		return message, nil
	}
	for element := range message.Elements() {
		if isAnswer(element) {
			return element, nil
		}
	}
	return jsonview.Value{}, ctx.Err()
}
