package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestHeadersAreMaskedByTheirSecretPart(t *testing.T) {
	for _, c := range [][4]string{
		{"Authorization", "Bearer hunter22", "Bearer hunter22 is wrong", "Bearer [redacted] is wrong"},
		{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("ann:p&ssword")), "ann p%26ssword p&amp;ssword", "ann [redacted] [redacted]"},
		{"Cookie", "lang=en; sid=0123456789abcdef", "en 0123456789abcd…", "en [redacted]…"},
	} {
		var s Set
		if s.AddHeader(c[0], c[1]); s.Redact(c[2]) != c[3] {
			t.Errorf("%s: got %q", c[1], s.Redact(c[2]))
		}
	}
}

func TestOverwriteAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(size int) string {
		letters := make([]byte, size)
		for i := range letters {
			letters[i] = "aaab"[random.IntN(4)]
		}
		return string(letters)
	}
	for range 300 {
		s, text := Set{WholeOnly: true}, word(random.IntN(60))
		want := []byte(text)
		for range 6 {
			value := word(4 + random.IntN(7))
			for at := range text {
				if s.Add(value) && strings.HasPrefix(text[at:], value) {
					copy(want[at:], strings.Repeat("x", len(value)))
				}
			}
		}
		if got := s.Overwrite(text); got != string(want) {
			t.Fatalf("%v in %s: got %s, want %s", s.pieces, text, got, want)
		}
	}
}

func TestWholeOnlySparesPartsAndOtherCases(t *testing.T) {
	const value, text = "Autumn-catalogue-2026", "Autumn-catalogue-2026 autumn-catalogue-2026 Autumn-catalogue"
	whole, parts := Set{WholeOnly: true}, Set{}
	whole.Add(value)
	parts.Add(value)
	if got := whole.Redact(text); got != Mask+text[len(value):] {
		t.Errorf("whole only: %s", got)
	}
	if got := parts.Redact(text); got != Mask+" "+Mask+" "+Mask {
		t.Errorf("parts too: %s", got)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("before ", "0123456789ABCDEF", " after")
	f.Fuzz(func(t *testing.T, before, value, after string) {
		var s Set
		if s.Add(value) && !strings.ContainsAny(value, Mask) && strings.Contains(s.Redact(before+value+after), value) {
			t.Error("the secret is still there")
		}
	})
}
