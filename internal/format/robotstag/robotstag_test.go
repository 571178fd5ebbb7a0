package robotstag

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHeader(t *testing.T) {
	noindex := Rule{Name: "noindex"}
	until := func(date string) Rule { return Rule{Name: "unavailable_after", Value: date} }
	for line, want := range map[string][]Rule{
		"":                                  nil,
		" NOINDEX ,, NoFollow, noindex":     {noindex, {Name: "nofollow"}},
		"noindex nofollow;none":             {noindex, {Name: "nofollow"}, {Name: "none"}},
		"all, noimageindex":                 {{Name: "all"}, {Name: "noimageindex"}},
		"a: noindex, nofollow, B :nofollow": {{"a", "noindex", ""}, {"a", "nofollow", ""}, {"b", "nofollow", ""}},
		"noindex, a: none, *: nofollow":     {noindex, {"a", "none", ""}, {Name: "nofollow"}},
		"max-image-preview:none":            {{"", "max-image-preview", "none"}},
		"max-image-preview : none, noindex": {{"", "max-image-preview", "none"}, noindex},
		"max-snippet:, noindex":             {{Name: "max-snippet"}, noindex},
		"noindex: true":                     {noindex, {Name: "true"}},

		"a: max-snippet: -1, max-video-preview:0, none":              {{"a", "max-snippet", "-1"}, {"a", "max-video-preview", "0"}, {"a", "none", ""}},
		"unavailable_after: 2025-01-01T10:00:00Z, noindex":           {until("2025-01-01T10:00:00Z"), noindex},
		"unavailable_after: Friday, 25-Jun-10 15:00:00 GMT, noindex": {until("Friday, 25-Jun-10 15:00:00 GMT"), noindex},
		"Unavailable_After: Fri, June 25, 2010, a: none":             {until("Fri, June 25, 2010"), {"a", "none", ""}},
		"unavailable_after: soon, noindex":                           {until("soon"), noindex},
		"unavailable_after: 2025-01-01, 360spider: noindex":          {until("2025-01-01"), {"360spider", "noindex", ""}},
		"unavailable_after: 25 Jun 2010 noindex":                     {until("25 Jun 2010"), noindex},
	} {
		if diff := cmp.Diff(want, Header(line)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", line, diff)
		}
	}
}

func TestMeta(t *testing.T) {
	tests := []struct {
		name, content string
		want          []Rule
	}{
		{" ROBOTS ", "NONE", []Rule{{Name: "none"}}},
		{"Googlebot", "noindex,\n\u00a0follow", []Rule{{"googlebot", "noindex", ""}, {"googlebot", "follow", ""}}},
		{"robots", "max-image-preview:none", []Rule{{"", "max-image-preview", "none"}}},
		{"robots", "new-rule: none, noindex", []Rule{{"", "new-rule", "none"}, {Name: "noindex"}}}, // a tag has no prefixes
		{"", "noindex", nil},
	}
	for _, tt := range tests {
		if diff := cmp.Diff(tt.want, Meta(tt.name, tt.content)); diff != "" {
			t.Errorf("%q, %q (-want +got):\n%s", tt.name, tt.content, diff)
		}
	}
}

func TestPaddingHidesNoNoindex(t *testing.T) {
	var distinct strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&distinct, "x%d,", i)
	}
	for _, padding := range []string{distinct.String(), strings.Repeat("unavailable_after:1,", 20_000), "unavailable_after:" + strings.Repeat("1,", 200_000)} {
		if got := Meta("robots", padding+"noindex"); len(got) > maxRules+1 || !slices.Contains(got, Rule{Name: "noindex"}) {
			t.Errorf("%.20q: %d rules, the last %.20q", padding, len(got), got[len(got)-1].Name)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: noindex, max-snippet: 1, unavailable_after: Fri, 25 Jun 2010, b:none")
	f.Fuzz(func(t *testing.T, text string) {
		for _, rule := range Header(text) {
			if rule.Name == "" || strings.ContainsFunc(rule.Bot+rule.Name, isSeparator) {
				t.Errorf("bad rule %+v", rule)
			}
		}
		if got := Meta("robots", text+", noindex"); !slices.Contains(got, Rule{Name: "noindex"}) {
			t.Errorf("noindex is lost in %+v", got)
		}
	})
}

func BenchmarkHeader(b *testing.B) {
	for _, n := range []int{1, 10} {
		line := strings.Repeat("googlebot: index, follow, max-image-preview:large, ", n)
		b.Run(fmt.Sprint("times=", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Header(line)
			}
		})
	}
}
