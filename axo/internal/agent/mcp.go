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
	step.Call, step.OwnCredential = step.Tool == MCPCall, b.access.Token.For(weburl.Origin(u)) != ""
	if step.Call {
		step.Action = args.Tool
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
		if client, err = mcpclient.Connect(ctx, b.Gateway, b.access, step.Target); err != nil {
			return err
		}
		b.servers[step.Target] = client
	}
	if step.Tool == MCPList {
		tools, err := client.Tools(ctx)
		lines := []string{client.Instructions}
		for _, t := range tools {
			lines = append(lines, fmt.Sprintf("%s (read-only: %t): %s\n  input: %s", t.Name, t.ReadOnly, t.Description, t.Schema))
		}
		step.set(OK, excerpt(b.conceal(strings.TrimSpace(strings.Join(lines, "\n"))), args))
		return err
	}
	origin := weburl.Origin(u)
	written := cmp.Or(plain(args.Arguments), "{}")
	input, err := b.vault.Reveal(written, func(issuer string) bool { return issuer == origin || slices.Contains(b.origins, origin) }, inJSON)
	if err != nil || !json.Valid([]byte(input)) {
		step.Call = false
		step.set(Invalid, "The arguments are not JSON, or name a secret that cannot be sent there.")
		return nil
	}
	step.OwnCredential = step.OwnCredential || input != written
	text, failed, err := client.Call(ctx, args.Tool, json.RawMessage(input))
	b.vault.Capture(text, origin)
	if step.set(OK, clip(b.conceal(text))); failed {
		step.Outcome = Rejected
	}
	return err
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}
