package jsonld

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWrappers(t *testing.T) {
	for _, wrapper := range []string{
		"%", "\uFEFF \n%\u00A0\t", "<!--%-->", " <!-- \uFEFF% --> ", "<![CDATA[%]]>", "//<![CDATA[\n%\n//]]>", "// <![CDATA[\n%\n// ]]>",
		"/*<![CDATA[*/%/*]]>*/", "/* <![CDATA[ */ % /* ]]> */", "<!--\n%\n//-->", "/* <!-- */%/* --> */",
	} {
		g := parse(t, strings.Replace(wrapper, "%", `{"a":"--> ]]> //"}`, 1))
		if got := dump(g); got != "^{a=--> ]]> //}" {
			t.Errorf("%q: got %s, errors %v", wrapper, got, g.Errors())
		}
	}
}

var faults = []struct {
	text   string
	line   int
	reason string
}{
	{" \n ", 2, "blank"},
	{"<!-- -->", 1, "blank"},
	{"{\"a\":1,\n\n}", 1, `trailing comma before "}"`},
	{"[\n1,]", 2, `trailing comma before "]"`},
	{"{\n\"a\":\"b\nc\"}", 2, "raw line break"},
	{"{\"a\":\"b\tc\"}", 1, "raw tab"},
	{"{\"a\":\"b\x00\"}", 1, "control character U+0000"},
	{`{"a":"it\'s"}`, 1, `escape \'`},
	{`{"a":"\u12g4"}`, 1, "four hexadecimal"},
	{`{"a":"\`, 1, "escapes nothing"},
	{"{&quot;a&quot;:1}", 1, "HTML entities"},
	{"{'a':1}", 1, "single quotes"},
	{`{"a":“b”}`, 1, "typographic quotes"},
	{"{\"a\":1 // one\n}", 1, "a comment"},
	{"{a:1}", 1, "without double quotes"},
	{`{"a":{{ price }}}`, 1, "template placeholder"},
	{`{"a":<?php echo 1 ?>}`, 1, "template placeholder"},
	{`{"a":1,<br />"b":2}`, 1, "HTML markup"},
	{`{\"a\":1}`, 1, "encoded twice"},
	{`"{\"a\":1}"`, 1, "encoded twice"},
	{"{\"a\":\u00A01}", 1, "invisible character U+00A0"},
	{"{\"a\":\"b\"\r\n\"c\":1}", 2, "missing comma"},
	{`{"a":"the "best" one"}`, 1, "double quote inside a string"},
	{`{"a":"a 27" screen"}`, 1, "double quote inside a string"},
	{`{"a":,"b":1}`, 1, "missing value"},
	{`{"a":1,,"b":1}`, 1, "comma with nothing before it"},
	{`{"a" 1}`, 1, "no colon"},
	{`["a":1]`, 1, "colon after a value"},
	{`{"a":undefined}`, 1, "not JSON"},
	{`{"a":True}`, 1, "not JSON"},
	{`{"a":007}`, 1, "malformed number"},
	{`{"a":1.}`, 1, "malformed number"},
	{`{"a":1,299.00}`, 1, "comma inside a number"},
	{`{"a":[1}`, 1, "does not match"},
	{`{"a":1;}`, 1, "where a comma should be"},
	{`{"a":1`, 1, "before its brackets are closed"},
	{`{"a":"<script>x()`, 1, "ends inside a string"},
	{"{}\n{}", 2, "several objects"},
	{"{};", 1, `stray ";"`},
	{"null", 1, "not a JSON object or array"},
	{"<!--{}", 1, "wrapper that is not closed"},
	{"<!--<![CDATA[{}]]>-->", 1, "a second one"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		g := parse(t, "[]", c.text)
		errs := g.Errors()
		if len(errs) != 1 || errs[0].Block != 1 || errs[0].Line != 100+c.line || errs[0].Limit || !strings.Contains(errs[0].Reason, c.reason) {
			t.Errorf("%q: got %+v, want line %d and %q", c.text, errs, 100+c.line, c.reason)
		}
		if g.Blocks() != 2 || dump(g) != "" || g.Limit() != "" {
			t.Errorf("%q: %d blocks, nodes %s, limit %q", c.text, g.Blocks(), dump(g), g.Limit())
		}
	}
}

func TestExcerptShowsTheFault(t *testing.T) {
	padding := strings.Repeat("é", 500)
	excerpt := parse(t, `{"a":"`+padding+`","b":oops,"c":"`+padding+`"}`).Errors()[0].Excerpt
	if !strings.Contains(excerpt, `é","b":oops,"c":"é`) || len(excerpt) > 80 || strings.ContainsRune(excerpt, utf8.RuneError) {
		t.Errorf("excerpt %q", excerpt)
	}
}

// checkPlaces holds every scalar against what encoding/json finds at its pointer.
func checkPlaces(t *testing.T, g *Graph) {
	t.Helper()
	var document any
	decoder := json.NewDecoder(strings.NewReader(g.sources[0].text))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		t.Fatal(err)
	}
	for n := range g.Nodes() {
		for prop := range n.Properties() {
			for v := range n.Values(prop) {
				want := follow(document, v.Place().Pointer)
				switch want := want.(type) {
				case string:
					if v.Text() != strings.TrimSpace(want) || v.IsNumber() {
						t.Errorf("%v holds %q, not %q", v.Place(), want, v.Text())
					}
				case json.Number:
					if v.Text() != string(want) || !v.IsNumber() {
						t.Errorf("%v holds %s, not %q", v.Place(), want, v.Text())
					}
				case nil:
					t.Errorf("%v points to nothing", v.Place())
				}
			}
		}
	}
}

func follow(at any, pointer string) any {
	for _, step := range strings.Split(pointer, "/")[1:] {
		switch container := at.(type) {
		case []any:
			i, _ := strconv.Atoi(step)
			at = container[i]
		case map[string]any:
			at = container[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		}
	}
	return at
}

func FuzzParse(f *testing.F) {
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Add(catalogue(2))
	f.Add(`/*<!--*/{"@context":[{"s":"http://schema.org/","@base":"/b"}],"@id":"x","@reverse":{"s:a":{"@list":[-1.5e+3,"\ud83d\ude00"]}}}/*-->*/`)
	f.Add(`{"action":{"@id":"#a","target":{"urlTemplate":"{?a,b*}"},"a-input":"name=a","object":{"@id":"#a"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		g := parse(t, text)
		if g.Limit() != "" {
			return
		}
		inner := g.sources[0].text
		valid := json.Valid([]byte(inner)) && hasPrefix(inner, "{", "[")
		if errs := g.Errors(); valid != (len(errs) == 0) {
			t.Fatalf("encoding/json says valid = %v; errors %v", valid, errs)
		} else if !valid && (errs[0].Reason == "" || !utf8.ValidString(errs[0].Reason+errs[0].Excerpt)) {
			t.Fatalf("unfit error %+v", errs[0])
		}
		if valid && utf8.ValidString(text) {
			checkPlaces(t, g)
		}
		if list, vague := g.Capabilities(); vague && len(list) > 0 {
			t.Error("vague, and yet with capabilities")
		}
	})
}
