package axo

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/ask"
)

const maxEntities = 30

const groundPrompt = `You look around a live workspace, so that tasks can be written about things that really exist.
The message holds the service's surface and its read-only calls, as JSON. Credentials are added for you.
Make a few calls that list its main kinds of object. Then reply, without a tool call, with one JSON object:
{"entities": [{"kind": "order", "id": "exactly as a reply gave it", "facts": "its name and a few values"}]}
Name up to 30. Leave out personal data. If the workspace is empty, name none.`

// findEntities finds real entities with calls that only read. An entity whose id is in
// no reply is dropped.
func findEntities(ctx context.Context, a *ask.Asker, env agent.Env, p *Plan) ([]Entity, error) {
	env.Writes, env.Registrar = false, nil
	input := ask.JSON(map[string]any{"surface": describeSurface(env.Surface), "calls": p.usable(false)})
	// Its prompt is far longer than a task's.
	env.Tokens *= 3
	trace, err := agent.Converse(ctx, a, env, groundPrompt, input)
	if err != nil {
		return nil, err
	}
	answer, err := ask.Decode[struct{ Entities []Entity }](trace.Answer)
	var entities []Entity
	for _, e := range answer.Entities {
		exists := e.ID != "" && slices.ContainsFunc(trace.Steps, func(s agent.Step) bool {
			return s.Call && s.Outcome == agent.OK && strings.Contains(s.Output, e.ID)
		})
		if exists && len(entities) < maxEntities {
			entities = append(entities, Entity{safetext.Excerpt(e.Kind, 60), safetext.Excerpt(e.ID, 200), safetext.Excerpt(e.Facts, 400)})
		}
	}
	return entities, err
}
