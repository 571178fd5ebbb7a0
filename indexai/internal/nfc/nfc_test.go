package nfc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func whole(t testing.TB, text string) string {
	return strings.Join(slices.Collect(Pieces(t.Context(), text)), "")
}

// If this fails, package norm can take this package's place.
func TestNormGivesAnotherCount(t *testing.T) {
	text := "q" + strings.Repeat("\u0301", 31) // already NFC
	ours, theirs := utf8.RuneCountInString(whole(t, text)), utf8.RuneCountInString(norm.NFC.String(text))
	if ours != 32 || theirs != 33 {
		t.Errorf("we count %d characters and norm %d; want 32 and 33", ours, theirs)
	}
}

func TestLongRunsOfMarks(t *testing.T) {
	const acute, dotBelow, graveBelow = "\u0301", "\u0323", "\u0316"
	for _, n := range []int{29, 30, 31, 100, pieceBytes + 1} {
		many := func(s string) string { return strings.Repeat(s, n) }
		for text, want := range map[string]string{
			"a" + many(acute) + acute:         "á" + many(acute),
			"a" + many(graveBelow) + acute:    "á" + many(graveBelow),
			"q" + many(acute+graveBelow):      "q" + many(graveBelow) + many(acute),
			"a" + many(acute) + dotBelow:      "ạ" + many(acute),
			many(acute) + "e" + acute:         many(acute) + "é",
			"\u1100" + many("\u1161"):         "가" + many("\u1161")[3:],
			"a\u034F" + many(acute):           "a\u034F" + many(acute),
			"x" + many("e"+acute) + "\u212B!": "x" + many("é") + "Å!",
		} {
			if got := whole(t, text); got != want {
				t.Errorf("n = %d, %+.8q: got %+.8q of %d bytes, want %+.8q of %d", n, text, got, len(got), want, len(want))
			}
		}
	}
}

// A grapheme joiner at the end sends a text down the slow path. Short of 30 marks
// in a row, that must agree with package norm.
func agreesWithNorm(t *testing.T, text string) {
	if want := norm.NFC.String(text); !strings.Contains(want, graphemeJoiner) {
		if got := whole(t, text+graphemeJoiner); got != want+graphemeJoiner {
			t.Fatalf("%+q: got %+q, want %+q", text, got, want)
		}
	}
}

func TestAgreesWithNorm(t *testing.T) {
	alphabet := []rune("aeAsα=\u0301\u0302\u0307\u0308\u0313\u0323\u0327\u0328\u0338\u0344\u0345\u0F73\u0F71\u0958\u09C7\u09BE\u1100\u1161\u11A8가\u212B\u1E69\u1EAD\u304B\u3099")
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := make([]rune, r.IntN(8))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		agreesWithNorm(t, string(text))
	}
}

func FuzzPieces(f *testing.F) {
	f.Add("s\u0307\u0323\u1100\u1161\u11A8")
	f.Add("a" + strings.Repeat("\u0301\u0323", 20))
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			if got := whole(t, text); whole(t, got) != got || strings.Count(got, graphemeJoiner) != strings.Count(text, graphemeJoiner) {
				t.Fatalf("%+q gives %+q", text, got)
			}
		}
	})
}

func BenchmarkPieces(b *testing.B) {
	for name, unit := range map[string]string{"prose": "Le cafe\u0301 est servi. ", "marks": "\u0301\u0323"} {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				text := strings.Repeat(unit, n)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					whole(b, text)
				}
			})
		}
	}
}
