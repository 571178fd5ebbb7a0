package agent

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

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
)

const maxServers = 4

func (b *toolbox) useMCP(ctx context.Context, step *Step, u *url.URL, args arguments) error {
	known := slices.ContainsFunc(b.Surface.Of(discover.MCP), func(e discover.Entry) bool { return e.URL == step.Target })
	// A handshake is a POST, and must not be aimed at just any call.
	if !known && !discover.LooksLikeMCP(u) && !b.Writes || b.servers[step.Target] == nil && len(b.servers) == maxServers {
		step.set(Refused, "That URL is not known to be an MCP server.")
		return nil
	}
	step.Call, step.OwnCredential = step.Tool != MCPList, b.access.Token.For(weburl.Origin(u)) != ""
	if step.Call {
		step.Action = cmp.Or(args.Tool, args.Resource, args.Prompt)
	}
	err := b.talk(ctx, step, u, args)
	if _, isNetwork := errors.AsType[*fetch.Error](err); err == nil || isNetwork || errors.Is(err, gateway.ErrReadOnly) {
		return err
	}
	step.set(Rejected, err.Error())
	if refused, ok := errors.AsType[*mcpclient.StatusError](err); ok {
		if step.Status = refused.Status; refused.Status == http.StatusTooManyRequests {
			return errBusy
		}
		step.Output = cut(b.conceal(strings.Join(append([]string{step.Output}, refused.Challenges...), "\n")), maxOutput)
		// The SDK ends a session that was turned down.
		if client := b.servers[step.Target]; client != nil {
			client.Close()
			delete(b.servers, step.Target)
		}
	}
	return nil
}

func (b *toolbox) talk(ctx context.Context, step *Step, u *url.URL, args arguments) error {
	client := b.servers[step.Target]
	if client == nil {
		var err error
		if client, err = b.connect(ctx, step.Target); err != nil {
			return err
		}
		b.servers[step.Target] = client
	}
	if step.Tool == MCPList {
		text, err := describeServer(ctx, client)
		step.set(OK, excerpt(b.conceal(text), args, maxOutput, "find, or "))
		return err
	}
	origin := weburl.Origin(u)
	input, err := b.vault.Reveal(cmp.Or(ask.Plain(args.Arguments), "{}"), func(issuer string) bool { return issuer == origin || slices.Contains(b.origins, origin) }, inJSON)
	var members map[string]json.RawMessage
	if err != nil || json.Unmarshal([]byte(input), &members) != nil || step.Action == "" {
		step.Call = false
		step.set(Invalid, "Nothing is named, or the arguments are not a JSON object, or name a secret that cannot be sent there.")
		return nil
	}
	texts := map[string]string{}
	for name, value := range members {
		texts[name] = ask.Plain(value)
		step.OwnCredential = step.OwnCredential || b.isOwnCredential(name, texts[name])
	}
	b.vault.CaptureSent(input, origin)
	var text string
	var failed, writes bool
	switch {
	case step.Tool == MCPCall:
		text, failed, err = client.Call(ctx, args.Tool, json.RawMessage(input))
		writes = client.Writes(args.Tool)
	case args.Resource != "":
		text, err = client.Read(ctx, args.Resource)
	default:
		text, err = client.Prompt(ctx, args.Prompt, texts)
	}
	if writes && err == nil && !failed {
		b.created.NoteTool(client, args.Tool, input, text)
	}
	b.capture(text, u, step.Action, writes, input)
	if step.set(OK, b.show(step, text, nil)); failed {
		step.Outcome = Rejected
	}
	return err
}

// connect gives up with ctx, but its session lasts until the toolbox is closed.
func (b *toolbox) connect(ctx context.Context, endpoint string) (*mcpclient.Client, error) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	return mcpclient.Connect(lasting, b.Gateway, b.access, endpoint)
}

func describeServer(ctx context.Context, client *mcpclient.Client) (string, error) {
	tools, err := client.Tools(ctx)
	if err != nil {
		return "", err
	}
	lines := []string{client.Instructions}
	for _, t := range tools {
		lines = append(lines, fmt.Sprintf("%s (read-only: %t): %s\n  input: %s", t.Name, t.ReadOnly, t.Description, t.Schema))
	}
	// A list that fails must not hide the others.
	resources, _ := client.Resources(ctx)
	for _, resource := range resources {
		lines = append(lines, "resource "+resource.Name+" | "+resource.Description)
	}
	prompts, _ := client.Prompts(ctx)
	for _, prompt := range prompts {
		lines = append(lines, "prompt "+prompt.Name+" | "+prompt.Description)
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), nil
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}
