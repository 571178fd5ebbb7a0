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
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/cleanup"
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
	ReadReply   = "read_reply"
	MCPList     = "mcp_list"
	MCPCall     = "mcp_call"
	MCPGet      = "mcp_get"
	RunCommand  = "run_command"
	Register    = "oauth_register"
)

// How many bytes the model is shown at once, of a page and of a call's reply. Each is
// paid for again in every later turn.
const (
	maxOutput = 20_000
	maxReply  = 6000
)

// cleanupTime bounds the removal of what one attempt created.
const cleanupTime = time.Minute

// arguments holds those of every tool.
type arguments struct {
	URL        string                     `json:"url"`
	Offset     int                        `json:"offset"`
	Find       string                     `json:"find"`
	Operations []string                   `json:"operations"`
	Reply      int                        `json:"reply"`
	Fields     []string                   `json:"fields"`
	Resource   string                     `json:"resource"`
	Prompt     string                     `json:"prompt"`
	Method     string                     `json:"method"`
	Headers    map[string]json.RawMessage `json:"headers"`
	Body       json.RawMessage            `json:"body"`
	Tool       string                     `json:"tool"`
	Arguments  json.RawMessage            `json:"arguments"`
	Args       []string                   `json:"args"`
}

type toolbox struct {
	Env
	access    gateway.Access
	reader    *gateway.Conn // never has a credential
	caller    *gateway.Conn
	ownCaller *gateway.Conn // adds none, which would displace the agent's own
	servers   map[string]*mcpclient.Client
	vault     vault.Vault
	created   cleanup.List
	origins   []string
	seen      strings.Builder // all that the model has been shown
	replies   []string
	offered   []llm.Tool
}

func newToolbox(ctx context.Context, env Env) (_ *toolbox, err error) {
	// Connections outlast the task, so that its deadline is not mistaken for an outage,
	// and so that what it created can be removed even after an interruption.
	ctx = context.WithoutCancel(ctx)
	reading := gateway.Access{AuthServers: env.Registrar != nil, Time: 2*env.Time + cleanupTime}
	b := &toolbox{Env: env, servers: map[string]*mcpclient.Client{}, origins: env.Surface.Origins()}
	b.created.Surface = env.Surface
	own := reading
	reading.Pages = true
	own.Writes, own.Answered = env.Writes, b.created.NoteRequest
	b.access = own
	b.access.Credentials, b.access.Token = env.Credentials, new(gateway.Token)
	open := func(access gateway.Access) (conn *gateway.Conn) {
		if err == nil {
			conn, err = env.Gateway.Open(ctx, access)
		}
		return conn
	}
	// They differ only in their rights, so if one cannot be opened, the first cannot.
	b.reader, b.caller, b.ownCaller = open(reading), open(b.access), open(own)
	return b, err
}

// close removes what was created, and lists it.
func (b *toolbox) close(ctx context.Context) []cleanup.Object {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	objects := b.created.Remove(ctx)
	for i, o := range objects {
		objects[i].Call, objects[i].Name, objects[i].Obstacle = b.brief(o.Call), b.brief(o.Name), b.brief(o.Obstacle)
	}
	for _, client := range b.servers {
		client.Close()
	}
	b.reader.Close()
	b.caller.Close()
	b.ownCaller.Close()
	return objects
}

func (b *toolbox) brief(text string) string { return safetext.Excerpt(b.conceal(text), 300) }

// conceal masks the caller's secrets, and swaps the task's own for handles.
func (b *toolbox) conceal(text string) string { return b.vault.Conceal(b.Gateway.Secrets.Redact(text)) }

// capture takes in the secrets of the reply to a call that sent that text.
func (b *toolbox) capture(reply string, u *url.URL, call string, writes bool, sent string) {
	seen := func(text string) bool { return strings.Contains(sent, text) || strings.Contains(b.seen.String(), text) }
	b.vault.Capture(reply, vault.Source{Origin: weburl.Origin(u), Call: call, Writes: writes, Seen: seen})
}

// use runs one call of a tool. An error ends the task as not run.
func (b *toolbox) use(ctx context.Context, call llm.ToolCall) (Step, error) {
	step := Step{Tool: safetext.Excerpt(call.Name, 64), Input: cmp.Or(call.Malformed, string(call.Arguments))}
	var args arguments
	var err error
	switch {
	case !slices.ContainsFunc(b.offered, func(t llm.Tool) bool { return t.Name == call.Name }):
		step.set(Invalid, "There is no such tool.")
	case call.Malformed != "" || len(call.Arguments) > 0 && json.Unmarshal(call.Arguments, &args) != nil:
		step.set(Invalid, "The arguments are not a JSON object that fits the tool's schema.")
	case call.Name == ReadReply:
		b.readReply(&step, args)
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
	b.seen.WriteString(step.Output)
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
	if root, err := url.Parse(b.Surface.Root); err == nil {
		b.capture(output, root, strings.ReplaceAll(step.Action, " ", "/"), false, strings.Join(args, " "))
	}
	if step.set(OK, fmt.Sprintf("exit code %d\n%s", code, b.show(step, output, nil))); code != 0 {
		step.Outcome = Rejected
	}
	return nil
}
