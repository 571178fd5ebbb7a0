package words

import (
	"fmt"
	"strings"
	"testing"
)

var cases = map[string]int{
	"":                           0,
	"one two\nthree\u00a0four":   4,
	"it's well-made, e.g. 19.99": 4,
	"| — • *** (a) $5":           2,
	"привет мир مرحبا ٣":         4,
	"안녕하세요 여러분":                  2,
	"नमस्ते दुनिया":              2,
	"日本語です":                      3,
	"日、本。語":                      3,
	"コーヒー":                       2,
	"ｺｰﾋｰ":                       2,
	"か\u3099き":                   2,
	"東京・大阪":                      2,
	"iPhone15を買うnow":             4,
	"𠮷野家々":                       2,
	"สวัสดีครับ":                 3,
	"ภาษา ไทย":                   2,
	"日ไทย":                       2,
	"ສະບາຍດີ ខ្មែរ។ខ្មែរ မြန်မာ": 8,
}

func TestCount(t *testing.T) {
	for text, want := range cases {
		if got := new(Counter).Add([]byte(text)); got != want {
			t.Errorf("%q has %d words, want %d", text, got, want)
		}
	}
}

func FuzzPiecesCountAsTheWhole(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var c Counter
		got := 0
		for _, r := range text {
			got += c.Add([]byte(string(r)))
		}
		if want := new(Counter).Add([]byte(text)); got != want {
			t.Errorf("%q has %d words in pieces and %d whole", text, got, want)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	for _, n := range []int{200, 2_000} {
		text := []byte(strings.Repeat("Oak tables, made to order. 日本語です。", n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				new(Counter).Add(text)
			}
		})
	}
}
