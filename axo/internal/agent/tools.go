package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/register"
	"github.com/readiness/readiness/axo/internal/vault"
)

// The tools.
const (
	ReadPage    = "read_page"
	HTTPRequest = "http_request"
	MCPList     = "mcp_list"
	MCPCall     = "mcp_call"
	RunCommand  = "run_command"
	Register    = "oauth_register"
)

// maxOutput is how many bytes of a reply the model is shown at once.
const maxOutput = 20_000

// arguments holds those of every tool.
type arguments struct {
	URL       string                     `json:"url"`
	Offset    int                        `json:"offset"`
	Find      string                     `json:"find"`
	Method    string                     `json:"method"`
	Headers   map[string]json.RawMessage `json:"headers"`
	Body      json.RawMessage            `json:"body"`
	Tool      string                     `json:"tool"`
	Arguments json.RawMessage            `json:"arguments"`
	Args      []string                   `json:"args"`
}

type toolbox struct {
	Env
	access  gateway.Access
	reader  *gateway.Conn // never has a credential
	caller  *gateway.Conn
	servers map[string]*mcpclient.Client
	vault   vault.Vault
	origins []string
}

func newToolbox(ctx context.Context, env Env) (*toolbox, error) {
	registering := env.Registrar != nil
	// Connections outlast the task, so that its deadline is not mistaken for an outage.
	lasting := 2 * env.Time
	b := &toolbox{
		Env: env, servers: map[string]*mcpclient.Client{}, origins: env.Surface.Origins(),
		access: gateway.Access{Credentials: env.Credentials, Writes: env.Writes, AuthServers: registering, Token: new(gateway.Token), Time: lasting},
	}
	var err error
	if b.reader, err = env.Gateway.Open(ctx, gateway.Access{AuthServers: registering, Time: lasting}); err != nil {
		return nil, err
	}
	if b.caller, err = env.Gateway.Open(ctx, b.access); err != nil {
		b.reader.Close()
		return nil, err
	}
	return b, nil
}

func (b *toolbox) close() {
	for _, client := range b.servers {
		client.Close()
	}
	b.reader.Close()
	b.caller.Close()
}

func (b *toolbox) offered() []llm.Tool {
	const (
		address = `"url":{"type":"string","description":"An absolute URL."}`
		part    = `"offset":{"type":"integer","description":"Where to go on in a long text."},` +
			`"find":{"type":"string","description":"Show only the passages that hold this text."}`
	)
	tool := func(name, description, properties string, required ...string) llm.Tool {
		needed, _ := json.Marshal(append([]string{}, required...)) // strings always encode
		return llm.Tool{Name: name, Description: description, Schema: fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s}`, properties, needed)}
	}
	tools := []llm.Tool{
		tool(ReadPage, "Read a page or document: its text and links. No script runs and no credential is sent.", address+","+part, "url"),
		tool(HTTPRequest, "Call the service's HTTP API. A secret in a reply is shown as AXO_SECRET_n; write that name where the secret "+
			"should go. A header \"Basic user:password\" is encoded for you.",
			`"method":{"type":"string"},`+address+`,"headers":{"type":"object","additionalProperties":{"type":"string"}},"body":{"type":"string"}`, "method", "url"),
		tool(MCPList, "List the tools of the MCP server at a URL.", address+","+part, "url"),
		tool(MCPCall, "Call a tool of the MCP server at a URL.", address+`,"tool":{"type":"string"},"arguments":{"type":"object"}`, "url", "tool"),
	}
	if b.Shell != nil && len(b.Programs) > 0 {
		tools = append(tools, tool(RunCommand, "Run one of these programs, without a shell: "+strings.Join(b.Programs, ", ")+".",
			`"args":{"type":"array","items":{"type":"string"},"description":"The program, then its arguments."}`, "args"))
	}
	if b.Registrar != nil {
		tools = append(tools, tool(Register, "Register an OAuth client by the service's published metadata and get a token, "+
			"which is then added to your calls.", ""))
	}
	return tools
}

// conceal masks the caller's secrets, and swaps the task's own for handles.
func (b *toolbox) conceal(text string) string { return b.vault.Conceal(b.Gateway.Secrets.Redact(text)) }

// use runs one call of a tool. An error ends the task as not run.
func (b *toolbox) use(ctx context.Context, call llm.ToolCall) (Step, error) {
	step := Step{Tool: safetext.Excerpt(call.Name, 64), Input: cmp.Or(call.Malformed, string(call.Arguments))}
	var args arguments
	var err error
	switch {
	case !slices.ContainsFunc(b.offered(), func(t llm.Tool) bool { return t.Name == call.Name }):
		step.set(Invalid, "There is no such tool.")
	case call.Malformed != "" || len(call.Arguments) > 0 && json.Unmarshal(call.Arguments, &args) != nil:
		step.set(Invalid, "The arguments are not a JSON object that fits the tool's schema.")
	case call.Name == RunCommand:
		err = b.runCommand(ctx, &step, args.Args)
	case call.Name == Register:
		err = b.register(ctx, &step)
	default:
		err = b.useAddress(ctx, &step, args)
	}
	for _, text := range []*string{&step.Action, &step.Target, &step.Input} {
		*text = safetext.Clip(b.conceal(*text), maxOutput)
	}
	step.Output = strings.ToValidUTF8(cmp.Or(b.conceal(step.Output), "(empty)"), "\uFFFD")
	return step, cmp.Or(ctx.Err(), err)
}

func (s *Step) set(outcome, output string) { s.Outcome, s.Output = outcome, output }

func (b *toolbox) useAddress(ctx context.Context, step *Step, args arguments) error {
	root, _ := url.Parse(b.Surface.Root)
	u, err := url.Parse(strings.TrimSpace(args.URL))
	if err != nil || root == nil || args.URL == "" {
		step.set(Invalid, "Give an absolute URL.")
		return nil
	}
	u = root.ResolveReference(u)
	u.Fragment, u.RawFragment = "", ""
	step.Target = u.String()
	switch step.Tool {
	case ReadPage:
		err = b.readPage(ctx, step, u, args)
	case HTTPRequest:
		err = b.request(ctx, step, u, args)
	default:
		err = b.useMCP(ctx, step, u, args)
	}
	if err == nil {
		return nil
	}
	return b.explain(step, u, err)
}

// errBusy is a rate limit that waiting did not lift. The evaluation's own load
// may be its cause.
var errBusy = &fetch.Error{Failure: fetch.ErrFailed, Detail: "the service kept answering 429"}

// explain tells the model why no reply came. It returns an error if a part of the
// service that is known to exist was out of our reach.
func (b *toolbox) explain(step *Step, u *url.URL, err error) error {
	cause := gateway.Cause(err)
	step.Call = false
	if step.set(Failed, cause); errors.Is(err, fetch.ErrBlocked) || errors.Is(err, gateway.ErrReadOnly) {
		step.Outcome = Refused
	}
	failure, ok := errors.AsType[*fetch.Error](err)
	if !ok || len(failure.Via) > 0 && step.Outcome == Refused {
		return nil
	}
	isAPI := slices.Contains(b.origins, weburl.Origin(u))
	known := isAPI || slices.ContainsFunc(b.Surface.Entries, func(e discover.Entry) bool { return strings.HasPrefix(e.URL, weburl.Origin(u)+"/") })
	unreached := gateway.IsOutage(err) || failure.Failure == fetch.ErrRefused || failure.Failure == fetch.ErrCertificate
	barred := step.Outcome == Refused && u.User == nil && !errors.Is(err, gateway.ErrReadOnly)
	if known && unreached || isAPI && barred {
		return fmt.Errorf("%s: %s", weburl.Origin(u), cause)
	}
	return nil
}

func (b *toolbox) register(ctx context.Context, step *Step) error {
	outcome := b.Registrar.Run(ctx)
	report := strings.Join(append(outcome.Steps, outcome.Detail), "\n")
	switch {
	case outcome.Inconclusive:
		step.set(Failed, report)
		return errors.New(outcome.Detail)
	case outcome.Token == "" || outcome.State == register.Partial:
		step.set(Rejected, report)
	default:
		b.access.Token.Set(outcome.Token, b.origins)
		step.set(OK, report+"\nThe token is now added to your calls.")
	}
	return nil
}

func (b *toolbox) runCommand(ctx context.Context, step *Step, args []string) error {
	if len(args) == 0 || !slices.Contains(b.Programs, args[0]) {
		step.set(Refused, "Only these programs can be run: "+strings.Join(b.Programs, ", ")+".")
		return nil
	}
	step.Target = args[0]
	words := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if words < 0 {
		words = len(args)
	}
	step.Action = strings.Join(args[min(1, words):min(words, 3)], " ")
	output, code, err := b.Shell(ctx, args, b.caller)
	if err != nil {
		step.set(Failed, err.Error())
		return fmt.Errorf("the sandbox failed: %w", err)
	}
	step.Status = code
	step.Call = len(args) > 1 && !slices.ContainsFunc(args[1:], func(arg string) bool {
		return arg == "help" || arg == "--help" || arg == "-h" || arg == "--version"
	})
	b.vault.Capture(output, b.origins[0])
	if step.set(OK, fmt.Sprintf("exit code %d\n%s", code, clip(b.conceal(output)))); code != 0 {
		step.Outcome = Rejected
	}
	return nil
}
