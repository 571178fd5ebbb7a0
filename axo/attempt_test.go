package axo

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/readiness/readiness/axo/internal/agent"
	"github.com/readiness/readiness/axo/internal/discover"
)

func TestConstantsAreTheWordsThatTheStagesWrite(t *testing.T) {
	for _, pair := range [][2]any{
		{
			[]Outcome{OutcomeOK, OutcomeRejected, OutcomeRefused, OutcomeInvalid, OutcomeFailed},
			[]string{agent.OK, agent.Rejected, agent.Refused, agent.Invalid, agent.Failed},
		},
		{
			[]Ending{EndAnswered, EndOutOfSteps, EndOutOfTokens, EndOutOfTime},
			[]string{agent.Answered, agent.OutOfSteps, agent.OutOfTokens, agent.OutOfTime},
		},
		{
			[]PartKind{PartDocs, PartLLMSTxt, PartAPICatalog, PartOpenAPI, PartMCP, PartCLI},
			[]string{discover.Docs, discover.LLMSTxt, discover.Catalog, discover.OpenAPI, discover.MCP, discover.CLI},
		},
		{
			[]Route{RouteNavigation, RouteWellKnown, RouteGuess, RouteGiven},
			[]string{discover.Navigation, discover.WellKnown, discover.Guess, discover.Given},
		},
	} {
		if exported, written := fmt.Sprint(pair[0]), fmt.Sprint(pair[1]); exported != written {
			t.Errorf("exported %s, but written %s", exported, written)
		}
	}
}

func TestAStepIsStoredWhole(t *testing.T) {
	var step agent.Step
	for field, value := range reflect.ValueOf(&step).Elem().Fields() {
		switch value.Kind() {
		case reflect.String:
			value.SetString(field.Name)
		case reflect.Bool:
			value.SetBool(true)
		default:
			value.SetInt(1)
		}
	}
	if got := newStep(step); fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", step) {
		t.Errorf("got %+v, want %+v", got, step)
	}
}
