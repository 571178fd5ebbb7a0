package jsonld

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/testing/corpus"
)

func TestCorpusHierarchy(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(corpus.Text(t, "schemaorg/schemaorg-current-https-types.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	const prefix = "https://schema.org/"
	supertypes, enumeration := slices.Index(rows[0], "subTypeOf"), slices.Index(rows[0], "enumerationtype")
	parents := map[string][]string{}
	for _, row := range rows[1:] {
		// The table also lists True, False and the members of enumerations. A few
		// of those, such as Pediatric, are types as well.
		name, ok := strings.CutPrefix(row[0], prefix)
		if ok && name != "True" && name != "False" && (row[enumeration] == "" || row[supertypes] != "") {
			parents[name] = strings.Split(strings.ReplaceAll(row[supertypes], prefix, ""), ", ")
		}
	}
	for typ := range parents {
		want := []string{typ}
		for i := 0; i < len(want); i++ {
			for _, parent := range parents[want[i]] {
				if parents[parent] != nil && !slices.Contains(want, parent) {
					want = append(want, parent)
				}
			}
		}
		slices.Sort(want[1:])
		if i, known := findType(typ); !known {
			t.Errorf("%s is unknown", typ)
		} else if !slices.Equal(lineages[i], want) {
			t.Errorf("got lineage %v, want %v", lineages[i], want)
		}
	}
	var further []string
	for _, lineage := range lineages {
		if parents[lineage[0]] == nil {
			further = append(further, lineage[0])
		}
	}
	t.Logf("%d types published; retired or newer ones in our table: %v", len(parents), further)
}

func TestCorpusExamples(t *testing.T) {
	examples := corpus.Rows[struct{ ID, JSON string }](t, "schemaorg/examples.jsonl")
	for _, example := range examples {
		g := parse(t, example.JSON)
		if len(g.Errors()) > 0 || g.Limit() != "" || len(g.order) == 0 {
			t.Errorf("%s: errors %v, limit %q, %d nodes", example.ID, g.Errors(), g.Limit(), len(g.order))
		}
		checkPlaces(t, g)
	}
	t.Logf("%d examples", len(examples))
}
