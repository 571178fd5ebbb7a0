package phrase

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/text/spelling"
)

var (
	lists = []string{"sign up, book*, !bookcase*", "*bedingungen, términos,\n up to", "料金, 약관, условия"}
	match = Lists(lists...)
)

func TestLists(t *testing.T) {
	for text, want := range map[string]Set{
		"": 0, "Facebook": 0, "design update": 0, "Book a bookcase": 0, "\xff": 0,
		"/SIGN--up": 1, "Booking": 1, "Lieferbedingungen": 2, "TERMINOS": 2, "sign up to": 3, "ご利用料金": 4, "이용약관": 4, "Условия": 4,
	} {
		if got := match(text); got != want {
			t.Errorf("%q: got %03b, want %03b", text, got, want)
		}
	}
}

// slowMatch is the definition that the automaton must agree with.
func slowMatch(text string) Set {
	normal := func(s string) string {
		s = strings.Map(spelling.Fold, s)
		for strings.Contains(s, "  ") {
			s = strings.ReplaceAll(s, "  ", " ")
		}
		return s
	}
	var found, ruledOut Set
	for i, list := range lists {
		for phrase := range Split(list) {
			switch phrase, veto := strings.CutPrefix(phrase, "!"); {
			case !strings.Contains(normal(" "+text+" "), normal(bounded(phrase))):
			case veto:
				ruledOut |= 1 << i
			default:
				found |= 1 << i
			}
		}
	}
	return found &^ ruledOut
}

func FuzzAgreesWithSubstringSearch(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("sign up to book case bedingungen be tér minos 料 金 약관 усло вия x")
	for range 200 {
		var text strings.Builder
		for range 5 {
			text.WriteString(pieces[random.IntN(len(pieces))] + []string{"", " ", "--", "\u00AD"}[random.IntN(4)])
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := match(text), slowMatch(text); got != want {
			t.Errorf("%q: got %03b, want %03b", text, got, want)
		}
	})
}
