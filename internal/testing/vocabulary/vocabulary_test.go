package vocabulary

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/testing/corpus"
)

func TestSoundExamples(t *testing.T) {
	for _, text := range []string{
		`{"@context": "https://schema.org", "@graph": [{"@type": "Hotel", "name": "", "isAccessibleForFree": true, "priceRange": "$$"}]}`,
		`{"@type": "SearchAction", "target": {"@type": "EntryPoint", "urlTemplate": "/?q={q}"}, "query-input": "required name=q"}`,
		`{"@type": "ReserveAction", "result": {"@type": "Reservation", "reservationId-output": {"@type": "PropertyValueSpecification", "valueRequired": true}}}`,
		`{"@type": "Offer", "availability": ["https://schema.org/InStock", "PreOrder", {"@id": "schema:SoldOut"}], "seller": {"@id": "#shop"}}`,
		`{"@type": "Offer", "businessFunction": "http://purl.org/goodrelations/v1#Sell"}`,
		`{"@type": ["Product", "schema:Service"], "serviceType": "Repair", "sku": "1", "additionalType": "https://schema.org/Vehicle"}`,
		`{"@type": "Organization", "member": {"@type": "OrganizationRole", "member": {"@type": "Person"}, "startDate": "2020"}}`,
		`{"sameAs": {"@list": ["https://social.example/a"]}, "name": {"@value": "A", "@type": "xsd:string"}}`,
	} {
		if problems := Check(text); problems != nil {
			t.Errorf("%s: %q", text, problems)
		}
	}
}

func TestFaultyExamples(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": }`:                                       "not JSON",
		`[{"@type": "BookAction"}]`:                        "/0/@type: schema.org has no type BookAction",
		`{"@type": "product"}`:                             "/@type: schema.org has no type product",
		`{"@graph": [{"accreditedBy": ""}]}`:               "/@graph/0/accreditedBy: schema.org has no property accreditedBy",
		`{"@type": "LegalService", "serviceType": "x"}`:    "/serviceType: serviceType is not allowed on LegalService, but on Service",
		`{"@type": "Service", "validThrough": "2030"}`:     "/validThrough: validThrough is not allowed on Service",
		`{"@type": "OrderAction", "query-input": "x"}`:     "/query-input: query is not allowed on OrderAction",
		`{"availability": "https://schema.org/Closed"}`:    "/availability: schema.org has no enumeration value Closed",
		`{"availability": "In stock"}`:                     "/availability: schema.org has no enumeration value In stock",
		`{"availability": "schema:Offer"}`:                 "/availability: schema.org has no enumeration value Offer",
		`{"eventStatus": "https://schema.org/InStock"}`:    "/eventStatus: eventStatus does not take InStock, which is a ItemAvailability",
		`{"address": {"@type": "Person"}}`:                 "/address: address does not take a Person, but PostalAddress or Text",
		`{"offers": {"@type": "Offer", "telephone": "1"}}`: "/offers/telephone: telephone is not allowed on Offer",
	} {
		if got := Check(text); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// table returns a column of one of schema.org's tables by label, with the
// terms of other vocabularies left out.
func table(t *testing.T, name, column string) map[string][]string {
	rows, err := csv.NewReader(strings.NewReader(corpus.Text(t, "schemaorg/schemaorg-current-https-"+name+".csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	cells := map[string][]string{}
	for _, row := range rows[1:] {
		var terms []string
		for term := range strings.SplitSeq(row[slices.Index(rows[0], column)], ", ") {
			if name, ok := bare(term); ok {
				terms = append(terms, name)
			}
		}
		if label, ok := bare(row[0]); ok && terms != nil {
			cells[label] = terms
		}
	}
	return cells
}

// The tables also hold retired terms, and those of a later release than the
// corpus has, so they are held to contain the published ones.
func TestCorpusTables(t *testing.T) {
	for _, c := range []struct {
		file, column string
		ours         func(label string) string
	}{
		{"properties", "domainIncludes", func(label string) string { return properties[label].domains }},
		{"properties", "rangeIncludes", func(label string) string { return properties[label].ranges }},
		{"types", "enumerationtype", func(label string) string { return members[label] }},
	} {
		published, equal := table(t, c.file, c.column), 0
		for label, want := range published {
			got := strings.Fields(c.ours(label))
			if slices.ContainsFunc(want, func(term string) bool { return !slices.Contains(got, term) }) {
				t.Errorf("%s of %s: got %v, want %v", c.column, label, got, want)
			} else if len(got) == len(want) {
				equal++
			}
		}
		t.Logf("%s: %d of %d equal", c.column, equal, len(published))
	}
}
