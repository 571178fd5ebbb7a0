package prose

import (
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	for got, want := range map[string]string{
		Count(1, "word"):                      "1 word",
		Count(0, "word"):                      "0 words",
		List(nil):                             "",
		List([]string{"a"}):                   "a",
		List([]string{"a", "b", "c"}):         "a, b and c",
		List(strings.Split("abcdefghij", "")): "a, b, c, d, e, f, g, h and 2 more",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
