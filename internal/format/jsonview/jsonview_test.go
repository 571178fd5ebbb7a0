package jsonview

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// tree reads a value as encoding/json does.
func tree(v Value) any {
	switch v.Kind() {
	case String:
		return v.Text()
	case Number:
		return json.Number(v.Raw())
	case Bool:
		return v.Raw() == "true"
	case Array:
		list := []any{}
		for element := range v.Elements() {
			list = append(list, tree(element))
		}
		return list
	case Object:
		object, fields := map[string]any{}, v.Fields()
		for key := range v.Members() {
			if _, seen := object[key]; !seen {
				object[key] = tree(fields.Get(key))
			}
		}
		return object
	}
	return nil
}

func FuzzParse(f *testing.F) {
	long := strings.Repeat(" ", longSpan+1)
	for _, seed := range []string{
		"", "0", "-", "01", "1.", "-0.5E+3", "nul", "truefalse", `"\ud83c\udf31\ud83c\u0041\udf31\/\\"`, `"\u+123"`, `"\x"`, "\"\n\"", "\"\xff\"", `"é`,
		"\uFEFF {\"a\" : [ 1 , {} , [ ] ] , \"a\":null } ", `{"a":1,}`, `[1,]`, `[1 2]`, `{"a"}`, `{a:1}`, `{"]\\":"}\""}`, "{\x00}",
		`{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"m":1,"a":2}`,
		long + `{"` + long + `"` + long + `:[` + long + `"` + long + `",1` + long + `]}`, "[" + long[1:] + "1" + strings.Repeat("0", longSpan) + "]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(t.Context(), text)
		if syntax := (*SyntaxError)(nil); errors.As(err, &syntax) && syntax.Limit {
			return
		}
		text = strings.TrimPrefix(text, "\uFEFF")
		if valid := json.Valid([]byte(text)) && utf8.ValidString(text); valid != (err == nil) {
			t.Fatalf("valid is %t, but the error is %v", valid, err)
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.UseNumber(); err == nil && (decoder.Decode(&want) != nil || !reflect.DeepEqual(tree(root), want)) {
			t.Fatalf("got %#v, want %#v", tree(root), want)
		}
		for _, place := range Locate(slices.Collect(root.Strings())) {
			if place.Line == 0 || root.Kind() != String && len(place.Path) == 0 {
				t.Fatalf("a string was not placed: %+v", place)
			}
		}
	})
}

func TestLocate(t *testing.T) {
	root, err := Parse(t.Context(), "\n{\"a\": [0,\n{\"b\\u0063\": \"x\"}],\n\"d\": {}}")
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Collect(root.Strings())
	got := fmt.Sprint(Locate([]Value{root.Get("d").Get("e"), all[2], {}, all[1], root, root.Get("z").Get("y")}))
	if want := "[{[d e] 4} {[a 1 bc] 3} {[] 0} {[a 1 bc] 3} {[] 2} {[] 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":        "'}' in place of a key in double quotes on line 3",
		"\xff\xfe{\x00}\x00":     "UTF-16 or binary data in place of UTF-8 on line 1",
		strings.Repeat("[", 1e6): "nesting deeper than the limit of 100 levels on line 1",
	} {
		if _, err := Parse(t.Context(), text); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// countdown is a context that ends after it has been asked some times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestParseStopsPartWay(t *testing.T) {
	for _, unit := range [][3]string{{"[", "0,", "0]"}, {`"`, "a", `"`}, {`"`, `\n`, `"`}, {`"`, "é", `"`}, {"", " ", "0"}, {"1", "0", ""}} {
		text := unit[0] + strings.Repeat(unit[1], 8*longSpan) + unit[2]
		if _, err := Parse(&countdown{t.Context(), 4}, text); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: got %v", unit, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			text := "[" + strings.Repeat(`{"id": "brakes", "content": {"chars": 120, "summary": "How to set the brakes."}},`, n) + "0]"
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Parse(b.Context(), text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
