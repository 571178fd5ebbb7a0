// Package agent lets a model try one task against the service, and records every
// step. The tools decide what is possible; nothing that the model reads can.
package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/llm"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/cleanup"
	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/register"
)

// How a Step came out.
const (
	OK       = "ok"
	Rejected = "rejected" // by the service
	Refused  = "refused"  // by the evaluation's own rules
	Invalid  = "invalid"  // the model misused the tool
	Failed   = "failed"   // no reply came
)

// How a Trace ended. One that broke off has no End.
const (
	Answered    = "answered"
	OutOfSteps  = "steps"
	OutOfTokens = "tokens"
	OutOfTime   = "time"
)

const maxSaid = 16_000

// ErrMisuse ends a conversation that would fail only for the model's misuse of its tools.
var ErrMisuse = errors.New("the model spent its steps on malformed tool calls")

// A Step is one use of a tool. Its fields are those of the public Step.
type Step struct {
	Said, Tool, Action, Target, Input string
	Outcome                           string
	Status                            int
	Output                            string
	Bytes                             int
	Call, OwnCredential               bool
}

// A Trace is all that happened in one conversation.
type Trace struct {
	Steps       []Step
	Answer, End string
	Created     []cleanup.Object
}

// Shell runs a command in the caller's sandbox, whose only way out is network.
type Shell func(ctx context.Context, args []string, network fetch.Fetcher) (output string, exitCode int, err error)

// An Env is what an agent may use.
type Env struct {
	Gateway     *gateway.Gateway
	Surface     *discover.Map // for the tools alone: the model is told none of it
	Credentials bool
	Writes      bool
	Registrar   *register.Registrar // nil unless the agent is to register itself
	Shell       Shell
	Programs    []string

	Steps, Tokens int
	Time          time.Duration
}

// Run has a fresh conversation about a task.
func Run(ctx context.Context, a *ask.Asker, env Env, task string) (Trace, error) {
	system := "You are a developer's agent, meeting a service for the first time. Carry out the task with your tools.\n" +
		"- You know only the root URL. Find the rest by reading from there. Use no address, name or convention from memory, and guess none.\n" +
		"- Make real calls: describing one counts for nothing. Read enough first to get each call right at the first attempt.\n" +
		"- No person is there to help. If the service gives you no way forward, stop and say what was missing.\n" +
		"- When you are done, reply without a tool call, and state the outcome with the values that the service returned.\n"
	switch {
	case env.Registrar != nil:
		system += "- You have no credentials. If you need some, get them from the service yourself.\n"
	case env.Credentials:
		system += "- Your credentials are added to your calls for you; send none yourself.\n"
	}
	if !env.Writes {
		system += "- You may only read: GET, HEAD, and MCP tools that are marked read-only.\n"
	}
	return Converse(ctx, a, env, system, "Root URL: "+env.Surface.Root+"\n\nTask: "+task)
}

// Converse runs the loop of turns and tools. An error means that the fault was
// not the service's; the Trace then holds what happened before it.
func Converse(ctx context.Context, a *ask.Asker, env Env, system, prompt string) (Trace, error) {
	limited, cancel := context.WithTimeout(ctx, env.Time)
	defer cancel()
	box, err := newToolbox(limited, env)
	if err != nil {
		return Trace{}, err
	}
	box.seen.WriteString(prompt)
	box.offered = box.offer(prompt)
	c := conversation{asker: a, box: box, request: llm.Request{System: system, Tools: box.offered, Messages: []llm.Message{{Role: llm.User, Text: prompt}}}}
	for c.End == "" && err == nil {
		err = c.turn(limited)
	}
	// A password that the model made up is known for one only once it has been sent.
	for i, step := range c.Steps {
		c.Steps[i].Said, c.Steps[i].Input = box.conceal(step.Said), box.conceal(step.Input)
	}
	late := limited.Err() != nil
	c.Created = box.close(ctx)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	// Time that went on waiting for the model is not the service's doing.
	case late && c.inTools > env.Time/2:
		c.End, err = OutOfTime, nil
	case late:
		err = fmt.Errorf("the model was too slow for the task's time limit of %s", env.Time)
	}
	return c.Trace, err
}

type conversation struct {
	Trace
	asker   *ask.Asker
	box     *toolbox
	request llm.Request
	tokens  int
	pagings int
	inTools time.Duration
}

func (c *conversation) turn(ctx context.Context) error {
	resp, err := c.asker.Turn(ctx, c.request)
	if err != nil {
		return err
	}
	c.tokens += ask.Tokens(resp.Usage)
	said := safetext.Clip(c.box.conceal(resp.Message.Text), maxSaid)
	switch {
	case resp.Stop == llm.StopRefusal:
		return errors.New("the model declined the task")
	case resp.Stop == llm.StopLength:
		return errors.New("the model's turn was cut off")
	case len(resp.Message.ToolCalls) == 0 && said == "" && len(c.Steps) == 0:
		return errors.New("the model's turn was empty")
	case len(resp.Message.ToolCalls) == 0:
		c.Answer = said
		return c.end(Answered)
	case c.tokens > c.box.Tokens:
		return c.end(OutOfTokens)
	}
	var results []llm.ToolResult
	for _, call := range resp.Message.ToolCalls {
		// Paging makes up for a limit of ours, so it has as many steps again of its own.
		if call.Name == ReadReply && c.pagings < c.box.Steps {
			c.pagings++
		} else if len(c.Steps)-c.pagings == c.box.Steps {
			return c.end(OutOfSteps)
		}
		began := time.Now()
		step, err := c.box.use(ctx, call)
		c.inTools += time.Since(began)
		step.Said, said = said, ""
		if c.Steps = append(c.Steps, step); err != nil {
			return err
		}
		results = append(results, llm.ToolResult{CallID: call.ID, Text: step.Output, IsError: step.Outcome != OK})
	}
	c.request.Messages = append(c.request.Messages, resp.Message, llm.Message{Role: llm.User, ToolResults: results})
	return nil
}

// end closes the trace, unless it would fail only for the model's misuse of its tools.
func (c *conversation) end(how string) error {
	misuses, called := 0, false
	for _, step := range c.Steps {
		if step.Outcome == Invalid {
			misuses++
		}
		called = called || step.Call
	}
	if recovered := how == Answered && called; 2*misuses > len(c.Steps) && !recovered {
		return ErrMisuse
	}
	c.End = how
	return nil
}
