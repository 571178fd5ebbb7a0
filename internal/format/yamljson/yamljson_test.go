package yamljson

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

const limit = 256 << 10

var conversions = map[string]string{
	"":                                    "null",
	"# note\na: 1\nb:\n  - x\n  - ~\n":    "\n{\"a\":1,\n\"b\":[\n\"x\",\nnull]}",
	"a: 1\r\nb: |\r\n  c: d\r\ne: TRUE":   "{\"a\":1,\n\"b\":\"c: d\\n\",\n\n\"e\":true}",
	"{a: 1.0.0, 200: [2026-01-31, .inf]}": `{"a":"1.0.0","200":["2026-01-31",".inf"]}`,
	"{a: 1, a: 2}\n---\nb: 1":             `{"a":2}`,
	"a: &x {p: 1, q: 1}\nb: {<<: [*x, {r: 1, p: 3}], q: 2}\nc: *x": "{\"a\":{\"p\":1,\"q\":1},\n\"b\":{\"q\":2,\"p\":1,\"r\":1},\n\"c\":{\"p\":1,\"q\":1}}",
}

func TestConvertKeepsValuesAndLines(t *testing.T) {
	for text, want := range conversions {
		if got, err := Convert(t.Context(), text, limit); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestSyntaxErrorNamesTheLine(t *testing.T) {
	_, err := Convert(t.Context(), "a: 1\nb: 2\nc: d: e\n", limit)
	if fault, ok := errors.AsType[*SyntaxError](err); !ok || fault.Line != 3 {
		t.Errorf("got %v", err)
	}
}

func TestCostlyDocumentsAreRefused(t *testing.T) {
	doubling := func(form string) string {
		text := "k0: &k0 {a: b}\n"
		for i := range 25 {
			text += fmt.Sprintf("k%d: &k%[1]d "+form+"\n", i+1, fmt.Sprintf("*k%d, *k%[1]d", i))
		}
		return text
	}
	for name, text := range map[string]string{
		"large":   strings.Repeat("a", limit+1),
		"dense":   strings.Repeat("- a\n", limit/4),
		"deep":    strings.Repeat("[", 101) + strings.Repeat("]", 101),
		"aliases": doubling("[%s]"),
		"merges":  doubling("{<<: [%s]}"),
		"cycle":   "a: &a [*a]",
	} {
		_, err := Convert(t.Context(), text, limit)
		if _, ok := errors.AsType[LimitError](err); !ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Convert(ctx, "a: 1", limit); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzConvert(f *testing.F) {
	for text := range conversions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := Convert(t.Context(), text, limit); err == nil && !json.Valid([]byte(got)) {
			t.Fatalf("%q is not JSON", got)
		}
	})
}

// BenchmarkDensest gives the most that a document at the limit allocates.
func BenchmarkDensest(b *testing.B) {
	for name, text := range map[string]string{
		"keys":   "{" + strings.Repeat("a,", limit/bytesPerMark-1) + "}",
		"quotes": "[" + strings.Repeat(`""`, 2*limit/bytesPerMark-2) + "]",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = Convert(b.Context(), text, limit)
			}
		})
	}
}
