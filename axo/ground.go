package axo

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/ask"
)

const (
	maxEntities = 30
	// groundBytes bounds the calls and the prose of a prompt that is paid for in every turn.
	groundBytes = 12_000
)

const groundPrompt = `You look around a live workspace, so that tasks can be written about things that really exist.
The message holds the service's servers and its read-only calls, as JSON. Credentials are added for you.
Make a few calls that list its main kinds of object, and ask only for the fields that you need. Then reply, without a tool call, with one JSON object:
{"entities": [{"kind": "order", "id": "exactly as a reply gave it", "facts": "its name and a few values"}]}
Name up to 30. Leave out personal data. If the workspace is empty, name none.`

// ground finds live objects for the tasks to name, with calls that only read. If that
// fails, the tasks have the agent look them up. The only error is a refused credential.
func (e *evaluation) ground(ctx context.Context, planner *ask.Asker) ([]Entity, error) {
	if len(e.opts.Credentials) == 0 {
		return nil, nil
	}
	e.begin(StageGround)
	env := e.service.environment(Autonomous)
	env.Writes = false
	// It has a longer prompt than a task, and more to look at.
	env.Tokens *= 3
	input := ask.JSON(map[string]any{"root": env.Surface.Root, "surface": describeSurface(env.Surface, e.result.Plan.usable(false), groundBytes)})
	trace, err := agent.Converse(ctx, planner, env, groundPrompt, input)
	// No call could be tried beforehand if each needs an argument.
	sent := slices.DeleteFunc(slices.Clone(trace.Steps), func(s agent.Step) bool { return !s.Call || s.Tool == agent.ReadPage })
	if len(sent) > 0 && !slices.ContainsFunc(sent, func(s agent.Step) bool { return s.Status != http.StatusUnauthorized }) {
		return nil, credentialError(sent[0].Action + " " + sent[0].Target + " answered 401")
	}
	var entities []Entity
	if err == nil {
		entities, err = provenEntities(trace)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		e.note("the tasks name no live objects: %v", err)
	}
	return entities, nil
}

// provenEntities returns those of the answer whose id was in some reply.
func provenEntities(trace agent.Trace) ([]Entity, error) {
	// An id may be a number, and the facts an object.
	answer, err := ask.Decode[struct {
		Entities []struct{ Kind, ID, Facts json.RawMessage }
	}](trace.Answer)
	var entities []Entity
	for _, e := range answer.Entities {
		id := safetext.Excerpt(ask.Plain(e.ID), 200)
		whole := regexp.MustCompile(`(?:^|\W)` + regexp.QuoteMeta(id) + `(?:$|\W)`)
		exists := id != "" && slices.ContainsFunc(trace.Steps, func(s agent.Step) bool {
			return (s.Call || s.Tool == agent.ReadReply) && s.Outcome == agent.OK && whole.MatchString(s.Output)
		})
		if exists && len(entities) < maxEntities {
			entities = append(entities, Entity{safetext.Excerpt(ask.Plain(e.Kind), 60), id, safetext.Excerpt(ask.Plain(e.Facts), 400)})
		}
	}
	return entities, err
}
