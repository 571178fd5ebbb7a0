package mdcode

import (
	"fmt"
	"strings"
	"testing"
)

// In each text, code stands between « and », and ' is a backtick.
var marked = []string{
	"", "a «'b'» c", "«''a ' b''»", "a '' b «'c'»", "a ' b", `\'a«'b'»`, `\\«'a'»`, `«'a\'»b'`, `\'«'a'»`,
	"«'a\nb'»", "'a\n\nb'", "'a\r\n\r\nb'", "'a\n# b'", "# 'a\nb'", "- 'a\n- b'", "'a\n---\nb'", "> «'a\nb'»",
	"a\n«'''go\n'\n\n'''»\nb", "«~~~\n'''\n~~~~ »\nb", "«''''\n'''\n''''»", "«'''\n''' x\n    '''\nunclosed»", "«'''\r\na\r\n'''»\r\nb",
	"«'''a'''»\nb", "«~~~ 'a'\n~~~»", "«   '''\n'''»", "    ~~~\na\n", "\t~~~\na", "~~a~~",
	"«> '''\n> a\n»b", "«> > ~~~\n> > a\n»> b", "1. a\n\n«    '''\n    b\n\n    '''»\nc", "- a\n  - b\n«\t~~~\n\tc\n»d", "«- ~~~\n  a\n»- b",
}

var unmark = strings.NewReplacer("«", "", "»", "", "'", "`")

func mark(t testing.TB, text string) string {
	var b strings.Builder
	covered := 0
	for span := range Split(t.Context(), text) {
		if span.Start != covered || span.End <= span.Start {
			t.Fatalf("%+v follows offset %d", span, covered)
		}
		if covered = span.End; span.Code {
			b.WriteString("«" + text[span.Start:span.End] + "»")
		} else {
			b.WriteString(text[span.Start:span.End])
		}
	}
	if covered != len(text) {
		t.Fatalf("the spans end at %d of %d", covered, len(text))
	}
	return strings.ReplaceAll(b.String(), "`", "'")
}

func TestSplit(t *testing.T) {
	for _, want := range marked {
		if got := mark(t, unmark.Replace(want)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// A splitter that went back over these would not finish.
func TestUnclosedInputIsLinear(t *testing.T) {
	for _, unit := range []string{"a \\`` ", "> ", "- ", "\\", "\n"} {
		if got := mark(t, "a ``` "+strings.Repeat(unit, 1<<20/len(unit))); strings.Contains(got, "«") {
			t.Errorf("%q holds code", unit)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, text := range marked {
		f.Add(unmark.Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) { mark(t, text) })
}

func BenchmarkSplit(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			text := strings.Repeat("## Set up\n\n- Run `make`, then wait for it to end.\n\n```sh\nmake\n```\n\n", n)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Split(b.Context(), text)(func(Span) bool { return true })
			}
		})
	}
}
