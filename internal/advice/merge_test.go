package advice

import (
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	script := func(json string) string { return scriptStart + json + scriptEnd }
	for name, c := range map[string]struct {
		examples []string
		want     string
	}{
		"none":       {[]string{"<h1>Oak</h1>", script("[1]"), script("{")}, ""},
		"one @id":    {[]string{script(`{"@id":"a","name":"Oak"}`), script(`{"@id":"a","url":"/"}`)}, `{"@id":"a","name":"Oak","url":"/"}`},
		"two @ids":   {[]string{script(`{"@id":"a"}`) + script(`{"@id":"b"}`)}, `{"@id":"a"},{"@id":"b"}`},
		"no @id":     {[]string{script(`{"@type":"Event","a":1}`), script(`{"@type":"Offer"}`), script(`{"@type":"Event","b":2}`)}, `{"@type":"Event","a":1,"b":2},{"@type":"Offer"}`},
		"real value": {[]string{script(`{"@id":"a","o":{"p":"TODO:x"}}`), script(`{"@id":"a","o":{"p":"5"}}`)}, `{"@id":"a","o":{"p":"5"}}`},
		"subtype":    {[]string{script(`{"@type":"Organization","@id":"a"}`), script(`{"@type":"Store","@id":"a"}`)}, `{"@type":"Store","@id":"a"}`},
		"two types":  {[]string{script(`{"@type":"Store","@id":"a"}`), script(`{"@type":["Organization","TODO:x"],"@id":"a"}`)}, `{"@type":["Store","TODO:x"],"@id":"a"}`},
	} {
		got := strings.Join(strings.Fields(Merge(t.Context(), c.examples, nil)), "")
		if c.want != "" {
			c.want = strings.ReplaceAll(script(`{"@context":"https://schema.org","@graph":[`+c.want+"]}"), " ", "")
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
