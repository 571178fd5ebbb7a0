package lint

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/mcpclient"
	"github.com/readiness/readiness/axo/internal/openapi"
	"github.com/readiness/readiness/axo/internal/register"
)

func evidence(r report) map[string][]string {
	found := map[string][]string{}
	for _, f := range r.findings {
		found[f.Rule] = f.Evidence
	}
	return found
}

func TestToolsAreComparedWithTheirOperations(t *testing.T) {
	var r report
	r.checkAgreement([]openapi.Operation{{Method: "POST", Path: "/orders", Inputs: []openapi.Field{
		{Name: "customer_id", Type: "string"}, {Name: "amount", Type: "integer"}, {Name: "count", Type: "integer"}, {Name: "currency", Required: true},
	}}}, []mcpclient.Tool{
		{Name: "orders_create", Schema: `{"properties":{"customerId":{"type":"string"},"amount":{"type":"string"},"count":{"type":"number"}}}`},
		{Name: "refund", Schema: `{"properties":{"amount":{"type":"boolean"}}}`},
	})
	if diff := cmp.Diff(map[string][]string{
		"name-mismatch":  {"customer_id in POST /orders is customerId in tool orders_create"},
		"type-mismatch":  {"amount is integer in POST /orders, but string in tool orders_create"},
		"input-mismatch": {"POST /orders requires currency, which tool orders_create does not take"},
	}, evidence(r)); diff != "" {
		t.Error(diff)
	}
}

func TestAuthentication(t *testing.T) {
	m := &discover.Map{Entries: []discover.Entry{
		{Spec: &openapi.Spec{Schemes: []openapi.Scheme{{Name: "key", Type: "apiKey"}}}},
		{Spec: &openapi.Spec{Operations: []openapi.Operation{{Method: "GET", Path: "/a"}, {Method: "POST", Path: "/a"}}}},
	}}
	var r report
	r.checkAuthentication(m)
	r.checkRegistration(m, register.Outcome{State: register.NotSupported, Detail: "None."})
	want := map[string][]string{"auth-undescribed": {"key (apiKey)"}, "auth-undeclared": {"POST /a"}, "no-self-registration": {"None."}}
	if diff := cmp.Diff(want, evidence(r)); diff != "" {
		t.Error(diff)
	}
}
