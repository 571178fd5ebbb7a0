package lint

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
)

func (r *report) checkOperations(ops []openapi.Operation) {
	check := func(rule, category, message string, faulty func(openapi.Operation) bool) {
		r.add(rule, category, message, places(ops, func(op openapi.Operation) string { return when(faulty(op), op.Name()) }))
	}
	check("operation-id", "B2", "These operations have no operationId.", func(op openapi.Operation) bool { return op.ID == "" })
	check("operation-description", "B2", "These operations have no summary or description.", func(op openapi.Operation) bool { return op.Description == "" })
	check("operation-example", "B2", "These operations have no example.", func(op openapi.Operation) bool {
		return !op.HasExample && (len(op.Inputs)+len(op.Outputs) > 0 || !op.TypedReply)
	})
	check("untyped-reply", "C2", "These operations do not say what a success returns.", func(op openapi.Operation) bool { return !op.TypedReply })
	check("no-error-body", "E1", "These operations document no error body.", func(op openapi.Operation) bool { return !op.HasErrorBody && op.Method != http.MethodHead })
	check("no-paging", "F1", "These operations return a list and take no paging parameter.", func(op openapi.Operation) bool {
		return op.Method == http.MethodGet && op.List && !slices.ContainsFunc(op.Inputs, isPaging)
	})
	var undescribed, unitless []string
	for _, op := range ops {
		undescribed = append(undescribed, fieldsOf(op.Name(), op.Inputs, isUndescribed)...)
		unitless = append(unitless, fieldsOf(op.Name(), slices.Concat(op.Inputs, op.Outputs), lacksUnit)...)
	}
	r.add("parameter-description", "B2", "These parameters have no description.", undescribed)
	r.add("no-unit", "B1", "These numbers are sums of money or times, and nothing gives their unit.", slices.Compact(unitless))
}

func (r *report) checkTools(tools []mcpclient.Tool) {
	var undescribed, untyped, inputs []string
	for _, tool := range tools {
		if strings.TrimSpace(tool.Description) == "" {
			undescribed = append(undescribed, tool.Name)
		}
		fields, typed := openapi.Fields(tool.Schema)
		// A bare object schema means "no inputs" only if the tool is described or the schema says so.
		if !typed || len(fields) == 0 && tool.Description == "" && !containsAny(tool.Schema, `"properties"`, `"additionalProperties":false`) {
			untyped = append(untyped, tool.Name)
		}
		inputs = append(inputs, fieldsOf(tool.Name, fields, isUndescribed)...)
	}
	r.add("tool-description", "B2", "These MCP tools have no description.", undescribed)
	r.add("tool-schema", "B2", "These MCP tools do not say what input they take.", untyped)
	r.add("tool-parameter-description", "B2", "These inputs of MCP tools have no description.", inputs)
}

func fieldsOf(owner string, fields []openapi.Field, faulty func(openapi.Field) bool) []string {
	return places(fields, func(f openapi.Field) string { return when(faulty(f), owner+": "+f.Name) })
}

func isUndescribed(f openapi.Field) bool { return f.Description == "" }

func isPaging(f openapi.Field) bool {
	return hasWord(f.Name, "limit page offset cursor after before since marker top skip first size count max start next continuation range from")
}

// lacksUnit is true of a bare whole number such as "amount" or "timeout".
func lacksUnit(f openapi.Field) bool {
	if f.Type != "integer" || f.Description != "" || strings.Contains(f.Format, "time") {
		return false
	}
	named := words(f.Name)
	return len(named) > 0 && hasWord(named[len(named)-1], "amount price fee cost balance duration timeout ttl interval delay timestamp at expires")
}

func hasWord(name, list string) bool {
	wanted := strings.Fields(list)
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// words splits a name in any of the usual cases.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = ' '
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Fields(spaced.String())
}
