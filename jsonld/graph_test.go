package jsonld

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

const home = "https://shop.example/en/"

func parse(tb testing.TB, texts ...string) *Graph {
	tb.Helper()
	var blocks []Block
	for i, text := range texts {
		blocks = append(blocks, Block{Text: text, Line: 100*i + 1})
	}
	g, err := Parse(tb.Context(), home, blocks)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// dump writes each node as "^Type{prop=value,value}". ^ marks the top level,
// and >n is the nth node.
func dump(g *Graph) string {
	nodes := slices.Collect(g.Nodes())
	var out []string
	for _, n := range nodes {
		var props []string
		for prop := range n.Properties() {
			var values []string
			for v := range n.Values(prop) {
				if i := slices.Index(nodes, v.Node()); i >= 0 {
					values = append(values, fmt.Sprint(">", i))
				} else {
					values = append(values, v.Text())
				}
			}
			props = append(props, prop+"="+strings.Join(values, ","))
		}
		text := strings.Join(n.Types(), "+") + "{" + strings.Join(props, " ") + "}"
		if n.TopLevel() {
			text = "^" + text
		}
		out = append(out, text)
	}
	return strings.Join(out, " ")
}

func TestEntities(t *testing.T) {
	for _, c := range []struct{ name, blocks, want string }{
		{"document order", `{"z":1,"a":{"@type":"Place","geo":{"x":2}},"m":{"y":true}}`, `^{z=1 a=>1 m=>3} Place{geo=>2} {x=2} {y=true}`},
		{"arrays and graphs", `[[{"@graph":[{"@type":"Hotel"},{"@graph":{"@type":"Event"}}]}]]`, `^Hotel{} ^Event{}`},
		{"a typed graph", `{"@type":"WebPage","@graph":[{"@type":"Hotel"}]}`, `^WebPage{} ^Hotel{}`},
		{"a graph as a value", `{"about":{"@graph":[{"@type":"Hotel"}]}}`, `^{about=>1} Hotel{}`},
		{"merged across blocks", `{"a":{"@id":"#x","name":"A"}} § {"name":"B","@type":"Store","@id":"https://shop.example/en/#x"}`, `^{a=>1} ^Store{name=A,B}`},
		{"ordered by description", `[{"p":{"@id":"#b"}},{"@id":"#a","@type":"NGO"},{"@id":"#b","@type":"Store"}]`, `^{p=>2} ^NGO{} ^Store{}`},
		{"relative ids", `[{"@id":"../é#é","a":1},{"@id":"/é#é","b":2},{"@id":"https://shop.example/é#é","c":3},{"@id":"é#é","d":4}]`, `^{a=1 b=2 c=3} ^{d=4}`},
		{"@base", `[{"@context":{"@base":"https://b.example/"},"@id":"x","a":1},{"@id":"https://b.example/x","b":2}]`, `^{a=1 b=2}`},
		{"blank nodes", `{"@id":"_:a","a":1} § {"@id":"_:a","b":2}`, `^{a=1 b=2}`},
		{"blank ids", `[{"@id":"","a":1},{"@id":" ","b":2},{"@id":null,"c":3}]`, `^{a=1} ^{b=2} ^{c=3}`},
		{"a cycle", `{"@id":"#a","p":{"@id":"#b","p":{"@id":"#a"}},"q":{"@id":"#a"}}`, `^{p=>1 q=>0} {p=>0}`},
		{"a dangling reference", `{"logo":{"@id":"/logo.png"}}`, `^{logo=https://shop.example/logo.png}`},
		{"type spellings", `{"@type":["HOTEL","schema:hotel","http://schema.org/Store"," https://www.schema.org/NGO ","Inn","",7,null]}`, `^Hotel+Store+NGO+Inn{}`},
		{"prefixes", `{"s:name":"A","@type":"s:Store","https://schema.org/url":"u","schema:name":"B","@context":[{"s":"http://schema.org/"}]}`, `^Store{name=A,B url=u}`},
		{"prefixes have a scope", `[{"@context":{"s":{"@id":"https://schema.org/"}},"p":{"@type":"s:Store"}},{"@type":"s:Store"}]`, `^{p=>1} Store{} ^s:Store{}`},
		{"a null context", `{"@context":{"s":"https://schema.org/"},"p":{"@context":null,"@type":"s:Store"}}`, `^{p=>1} s:Store{}`},
		{"other vocabularies", `{"@context":{"f":"http://foaf.example/"},"@type":["f:Organization","https://schema.org.example/Store"],"f:name":"A"}`, `^f:Organization+https://schema.org.example/Store{f:name=A}`},
		{"aliases", `{"@context":{"kind":"@type","Shop":"schema:Store","title":{"@id":"http://schema.org/name"}},"kind":"Shop","title":"A"}`, `^Store{name=A}`},
		{"schema.org's aliases", `[{"@context":"https://schema.org","type":"Store","id":"#a"},{"@id":"#a","type":"x","id":"y"}]`, `^Store{type=x id=y}`},
		{"a context is no entity", `{"@context":{"logo":{"@id":"schema:logo","@type":"@id"},"x":{"@type":"Store"}},"a":1}`, `^{a=1}`},
		{"wrapped values", `{"a":{"@type":"Date","@value":"2020"},"b":{"@list":[1,{"@set":[2,[3]]},{"c":4}]}}`, `^{a=2020 b=1,2,3,>1} {c=4}`},
		{"absent values", `{"a":null,"b":" \n\u00a0","c":[],"d":{},"e":[null,""],"f":{"@value":""},"g":{"h":{"i":""}},"j":0,"k":false}`, `^{j=0 k=false}`},
		{"a type alone is a value", `{"brand":{"@type":"Brand"}}`, `^{brand=>1} Brand{}`},
		{"the last of equal keys", `{"@type":"Store","a":{"@type":"NGO"},"\u0061":2,"@type":"Hotel"}`, `^Hotel{a=2}`},
		{"escapes", `{"n\u0061me":" a\/b\"\u00e9\ud83d\ude00\ud83d\u0041 "}`, "^{name=a/b\"é😀\uFFFDA}"},
		{"@reverse", `{"@type":"Offer","@reverse":{"offers":{"@type":"Product"},"x":"y"}}`, `^Offer{} Product{offers=>0}`},
		{"@nest and @included", `{"@nest":{"a":1},"@included":[{"@type":"Store"}],"@language":"en"}`, `^{a=1} Store{}`},
		{"a broken block", `{"@id":"#a","@type":"Store",} § {"@id":"#a","a":1}`, `^{a=1}`},
	} {
		if got := dump(parse(t, strings.Split(c.blocks, "§")...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestNode(t *testing.T) {
	g := parse(t, `{"@type":"Dentist","@id":"#d","name":[{"@id":"https://n.example/"},{"x":1},"A","B"],"url":{"@id":"https://d.example/"},
		"logo":{"@id":"#logo"},"price":[1.50,"2",{"@value":3}]}`, `{"@type":"Service","provider":{"@id":"#d"},"brand":{"@id":"#d"}}`)
	n := slices.Collect(g.OfType("event", "organization"))[0]
	if !n.Is("Event", "Place") || n.Is("Service") || n.Is() || n.ID() != home+"#d" {
		t.Errorf("types %v, id %s", n.Types(), n.ID())
	}
	if !n.Has("email", "logo") || n.Has("Name", "@type", "x") {
		t.Error("Has is wrong")
	}
	for prop, want := range map[string]string{"name": "A", "url": "https://d.example/", "logo": "", "price": "1.50", "email": ""} {
		if got := n.Text(prop); got != want {
			t.Errorf("Text(%s) = %q, want %q", prop, got, want)
		}
	}
	var got []string
	for v := range n.Values("price") {
		got = append(got, fmt.Sprint(v.IsNumber()))
	}
	for prop, holder := range n.Referrers() {
		got = append(got, holder.Types()[0]+"."+prop)
	}
	if want := "true false true Service.provider Service.brand"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestPlaces(t *testing.T) {
	g := parse(t, `{"about":{"@id":"#o"}}`, "\n//<![CDATA[\r\n{\"@graph\":[0,\r{\"@id\":\"#o\",\n\"@type\":\"Offer\",\"a/~b\":[null,\n{\"@value\":5}]}]}\n//]]>")
	offer := slices.Collect(g.OfType("Offer"))[0]
	if got, want := offer.Place(), (Place{1, 104, "/@graph/1"}); got != want {
		t.Errorf("node at %v, want %v", got, want)
	}
	if got, want := slices.Collect(offer.Values("a/~b"))[0].Place(), (Place{1, 106, "/@graph/1/a~1~0b/1/@value"}); got != want {
		t.Errorf("value at %v, want %v", got, want)
	}
}

func TestNothingReportsNothing(t *testing.T) {
	for _, g := range []*Graph{nil, {}, parse(t)} {
		list, vague := g.Capabilities()
		if g.Blocks() != 0 || g.Errors() != nil || g.Limit() != "" || dump(g) != "" || list != nil || vague {
			t.Errorf("%#v is not empty", g)
		}
	}
	var v Value
	for _, n := range []*Node{v.Node(), {}} {
		for range n.Referrers() {
			t.Error("a referrer")
		}
		got := fmt.Sprint(n.Is("Thing"), n.Types(), n.ID()+n.Text("a")+v.Text(), n.TopLevel(), n.Place(), n.Has("a"),
			slices.Collect(n.Values("a")), slices.Collect(n.Properties()), v.IsNumber(), v.Place())
		if want := "false []false {0 0 } false [] [] false {0 0 }"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestGraphIsImmutable(t *testing.T) {
	g := parse(t, `{"@type":["Hotel","Event"],"potentialAction":{"@type":"BuyAction"}}`, `{`)
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			g.Errors()[0].Block = 9
			for n := range g.Nodes() {
				n.Types()[0] = "Changed"
			}
			list, _ := g.Capabilities()
			list[0].Type = "Changed"
		})
	}
	readers.Wait()
	if got := dump(g); got != "^Hotel+Event{potentialAction=>1} BuyAction{}" || g.Errors()[0].Block != 1 {
		t.Errorf("got %s, %v", got, g.Errors())
	}
}

func TestHierarchy(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Hotel", "Organization"}: true, {"hotel", "schema:PLACE"}: true, {"https://schema.org/3DModel", "Thing"}: true,
		{"UserLikes", "UserInteraction"}: true, {"BroadcastEvent", "PublicationEvent"}: true, {"Inn", "inn"}: true,
		{"Organization", "Hotel"}: false, {"LegalService", "Service"}: false, {"Inn", "Thing"}: false, {"", ""}: false,
	} {
		if IsSubtype(pair[0], pair[1]) != want {
			t.Errorf("IsSubtype%q is not %v", pair, want)
		}
	}
	for _, lineage := range lineages {
		if !KnownType(strings.ToUpper(lineage[0])) {
			t.Errorf("%s is not found: is the table sorted?", lineage[0])
		}
	}
	for _, name := range []string{"", "BookAction", "SocialService", "InStock", "name"} {
		if KnownType(name) {
			t.Errorf("%q is known", name)
		}
	}
}
