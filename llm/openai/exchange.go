package openai

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/readiness/readiness/llm/internal/wire"
)

// An exchange is the SDK's HTTP client for one request. It carries what the SDK has
// no field for, and hands it only replies that hold a message in the shape it expects.
type exchange struct {
	endpoint *wire.Endpoint
	// The extra_content of tool calls: by id for those sent, in order for the reply's.
	sent     map[string]json.RawMessage
	received []json.RawMessage
}

type object = map[string]json.RawMessage

func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	if len(x.sent) > 0 {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		body = editObjects(body, []string{"messages", "tool_calls"}, x.addExtra)
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		req.ContentLength = int64(len(body))
	}
	resp, err := x.endpoint.Do(req)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	var reply struct{ Choices []struct{ Message *struct{} } }
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 || reply.Choices[0].Message == nil {
		return nil, x.endpoint.NoTurn(string(body))
	}
	resp.Body = io.NopCloser(bytes.NewReader(editObjects(body, []string{"choices", "message", "tool_calls"}, x.readCall)))
	return resp, nil
}

func (x *exchange) addExtra(call object) {
	var id string
	if json.Unmarshal(call["id"], &id) == nil && x.sent[id] != nil {
		call["extra_content"] = x.sent[id]
	}
}

// readCall also quotes arguments that were sent as bare JSON, on which the SDK would fail.
func (x *exchange) readCall(call object) {
	x.received = append(x.received, call["extra_content"])
	call["function"] = editObjects(call["function"], nil, func(function object) {
		if raw := function["arguments"]; len(raw) > 0 && raw[0] != '"' && string(raw) != "null" {
			function["arguments"], _ = json.Marshal(string(raw)) // a string always marshals
		}
	})
}

// editObjects edits each object that a path of member names leads to, passing
// through arrays on the way.
func editObjects(data json.RawMessage, path []string, edit func(object)) json.RawMessage {
	var items []json.RawMessage
	var members object
	var edited []byte // what has just been parsed always marshals
	switch {
	case json.Unmarshal(data, &items) == nil && items != nil:
		for i := range items {
			items[i] = editObjects(items[i], path, edit)
		}
		edited, _ = json.Marshal(items)
	case json.Unmarshal(data, &members) != nil || members == nil:
		return data
	case len(path) == 0:
		edit(members)
		edited, _ = json.Marshal(members)
	case members[path[0]] == nil:
		return data
	default:
		members[path[0]] = editObjects(members[path[0]], path[1:], edit)
		edited, _ = json.Marshal(members)
	}
	return edited
}
