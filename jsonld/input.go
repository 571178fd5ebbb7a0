package jsonld

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	inputSteps   = 4 // what reading an annotation costs beyond finding it
	maxUnfilled  = 10
	maxInputName = 100
	maxShorthand = 500
	maxSteps     = 300 // values looked at for one action
)

// inputsOf collects the -input annotations of an action and of the objects
// nested in it, such as its object and result. Its effort is bounded, because
// many actions can share one large object.
func inputsOf(action *Node) []Input {
	var inputs []Input
	steps := 0
	queue := []*Node{action}
	for i := 0; i < len(queue); i++ {
		for prop := range queue[i].Properties() {
			annotated, isInput := strings.CutSuffix(prop, "-input")
			for v := range queue[i].Values(prop) {
				if steps++; steps > maxSteps {
					return inputs
				}
				if isInput {
					steps += inputSteps
					inputs = addInput(inputs, readInput(annotated, v))
				} else if partOfAction(prop, v) && !slices.Contains(queue, v.Node()) {
					queue = append(queue, v.Node())
				}
			}
		}
	}
	return inputs
}

// partOfAction reports whether v is a node whose annotations are the action's.
// Another action has its own.
func partOfAction(prop string, v Value) bool {
	if v.Node() == nil || prop == "potentialAction" || prop == "action" {
		return false
	}
	return !v.Node().Is("Action")
}

func addInput(inputs []Input, input Input) []Input {
	i := slices.IndexFunc(inputs, func(other Input) bool { return other.Name == input.Name })
	if i < 0 {
		return append(inputs, input)
	}
	inputs[i].Required = inputs[i].Required || input.Required
	return inputs
}

// readInput reads a PropertyValueSpecification, or its shorthand in the manner
// of HTML attributes: "required maxlength=100 name=q".
func readInput(annotated string, v Value) Input {
	var input Input
	if spec := v.Node(); spec != nil {
		input = Input{Name: spec.Text("valueName"), Required: sameFold(bare(spec.Text("valueRequired")), "true")}
	} else {
		shorthand := strings.ReplaceAll(safetext.Clip(v.Text(), maxShorthand), " = ", "=")
		for attribute := range strings.FieldsSeq(shorthand) {
			name, value, _ := strings.Cut(attribute, "=")
			value = strings.Trim(value, `"'`)
			switch {
			case sameFold(name, "required"):
				input.Required = !sameFold(value, "false")
			case sameFold(name, "name"):
				input.Name = value
			}
		}
	}
	input.Name = strings.Clone(safetext.Clip(cmp.Or(input.Name, annotated), maxInputName))
	return input
}

// unfilledVariables returns the variables of an RFC 6570 template that no input
// names, each once.
func unfilledVariables(template string, inputs []Input) []string {
	var unfilled []string
	for {
		_, rest, _ := strings.Cut(template, "{")
		expression, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return unfilled
		}
		template = rest
		for variable := range strings.SplitSeq(strings.TrimLeft(expression, "{+#./;?&"), ",") {
			variable, _, _ = strings.Cut(variable, ":")
			variable = safetext.Excerpt(strings.TrimSuffix(variable, "*"), maxInputName)
			filled := slices.ContainsFunc(inputs, func(input Input) bool { return input.Name == variable })
			if variable != "" && !filled && !slices.Contains(unfilled, variable) && len(unfilled) < maxUnfilled {
				unfilled = append(unfilled, variable)
			}
		}
	}
}
