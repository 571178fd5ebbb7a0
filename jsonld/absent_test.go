package jsonld

import (
	"strings"
	"testing"
)

func TestWhatSaysNothingIsAbsent(t *testing.T) {
	for _, tc := range []struct{ json, nodes, absent string }{
		{`{"@type":"Store","name":"Todo Jardín","email":"TODO","sameAs":["TODO: a profile"],"slogan":"TODOs done"}`, "Store(name slogan)", "email sameAs"},
		{`{"@type":"Service","@id":"#s","name":"TODO: a name","offers":{"@type":"Offer","price":"TODO: a price"}}`, "", "name price offers=Offer"},
		{`{"@type":"Store","name":"A","address":{"@type":"PostalAddress","streetAddress":""},"logo":{"@type":"ImageObject"}}`, "Store(name)", "address=PostalAddress logo=ImageObject"},
		{`[{"@type":"Store","name":"A","makesOffer":{"@id":"#o"},"brand":{"@id":"#elsewhere"}},{"@id":"#o","price":null}]`, "Store(name brand)", "makesOffer="},
		{`[{"@id":"#o","@type":"Offer","price":"TODO"},{"@id":"#o","price":5}]`, "Offer(price)", "price"},
		{`{"@type":"WebSite","potentialAction":{"@type":"BuyAction"}}`, "WebSite(potentialAction) BuyAction()", ""},
		{`{"@type":"TODO: a type","name":"A"}`, "(name)", ""},
	} {
		g, err := Parse(t.Context(), "", []Block{{Text: tc.json}})
		if err != nil {
			t.Fatal(err)
		}
		var nodes, absent []string
		for n := range g.Nodes() {
			var properties []string
			for property := range n.Properties() {
				properties = append(properties, property)
			}
			nodes = append(nodes, strings.Join(n.Types(), ",")+"("+strings.Join(properties, " ")+")")
		}
		for property, value := range g.Absent() {
			if value.Node() != nil {
				property += "=" + strings.Join(value.Node().Types(), ",")
			}
			absent = append(absent, property)
		}
		if nodes, absent := strings.Join(nodes, " "), strings.Join(absent, " "); nodes != tc.nodes || absent != tc.absent {
			t.Errorf("%s:\ngot the nodes %q and the absent %q", tc.json, nodes, absent)
		}
	}
}
