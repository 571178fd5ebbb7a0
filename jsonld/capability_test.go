package jsonld

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhichCapabilitiesCount(t *testing.T) {
	for text, want := range map[string]string{
		`{"potentialAction":[{"@type":"searchaction"},{"@type":"schema:SearchAction","target":"/b"}]}`:            "SearchAction",
		`{"action":[{"@type":"BuyAction","name":"Größe  M"},{"@type":"BuyAction","name":"GRÖSSE m"}]}`:            "BuyActionGröße M",
		`{"action":[{"@type":"BuyAction","name":"A"},{"@type":"BuyAction"},{"name":"A"}]}`:                        "BuyActionA BuyAction A",
		`{"action":[{"target":"/a"},{"target":{"url":"/a"}},{"target":[{},{"urlTemplate":"/b"}]}]}`:               "/a /b",
		`{"action":[{"target":{"@id":"https://shop.example/go"}},{"target":{"@id":"#nowhere"}},{"target":true}]}`: "https://shop.example/go",
		`{"action":[{"@type":"Thing","target":"/a"},{"@type":"Thing","target":"/b"}]}`:                            "Thing/a",
		`[{"action":{"@id":"#a"},"potentialAction":{"@id":"#a"}},{"@id":"#a","name":"Ask"}]`:                      "Ask",
		`{"a":{"b":[{"@type":["Thing","ex:BookAction"]},{"@type":"bookaction"},{"@type":"RENTALACTION"}]}}`:       "BookAction RENTALACTION",
		`[{"@type":"TouristAttraction","name":"A"},{"@type":"Transaction"},{"@type":"MoneyTransfer"}]`:            "",
		`[{"interactionType":[{"@type":"LikeAction"},{"@id":"#s"}]},{"@id":"#s","@type":"ShareAction"}]`:          "",
		`{"interactionType":{"@id":"#s","@type":"ShareAction"},"potentialAction":{"@id":"#s"}}`:                   "ShareAction",
		`{"potentialAction":[{},null,""],"action":{"name":" "},"about":{"name":"A","target":"/a"}}`:               "",
		`{"potentialAction":"Search"}`:                        "vague",
		`{"potentialAction":{"@id":"#missing"}}`:              "vague",
		`{"action":{"@type":"Thing","description":"Things"}}`: "vague",
		`{"action":["Search",{"@type":"Action"}]}`:            "Action",
	} {
		list, vague := parse(t, text).Capabilities()
		var got []string
		for _, c := range list {
			got = append(got, c.Type+c.Name+c.Target)
		}
		if vague {
			got = append(got, "vague")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestCapabilityDetails(t *testing.T) {
	got, _ := parse(t, `{"potentialAction":[{
		"@type":"ReserveAction", "name":"Book a table",
		"target":{"@type":"EntryPoint","httpMethod":"post","urlTemplate":"/r{/day}{?size,note:20,tags*,tags}"},
		"startTime-input":{"@type":"PropertyValueSpecification","valueName":"day","valueRequired":"http://schema.org/True"},
		"result":{"@id":"#r","partySize-input":"required maxlength=2 name = 'size'","reservationId-output":"required",
			"about":{"@id":"#r"},"note-input":"required=false","potentialAction":{"@type":"BookAction","a-input":"name=a"}}
	}]}`).Capabilities()
	want := []Capability{{
		Type: "ReserveAction", Name: "Book a table", Target: "/r{/day}{?size,note:20,tags*,tags}", Method: "POST",
		Inputs: []Input{{"day", true}, {"size", true}, {"note", false}},
		Notes:  []string{"the template variable {tags} has no -input annotation"},
		Place:  Place{0, 1, "/potentialAction/0"},
	}, {
		Type:   "BookAction",
		Inputs: []Input{{"a", false}},
		Notes:  []string{"no target, so an agent cannot tell where to perform it", `schema.org has no type "BookAction"; it has ReserveAction`},
		Place:  Place{0, 6, "/potentialAction/0/result/potentialAction"},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
