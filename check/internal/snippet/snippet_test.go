package snippet

import (
	"strings"
	"testing"
)

func TestValuesStayValues(t *testing.T) {
	const hostile = "A & B\n\"</script>%s"
	for _, tc := range []struct{ got, want string }{
		{JSON(`{"a": %s, "b": %s}`, hostile, "x"), `{"a": "A & B \"\u003c/script\u003e%s", "b": "x"}`},
		{Markup(`<a title="%s">100%</a>`, hostile), `<a title="A &amp; B &#34;&lt;/script&gt;%s">100%</a>`},
		{Text("# %s", "a\nb"), "# a b"},
		{JSON("[%s, %s, %s]", `a\u0026`, " b  c ", ""), `["a\\u0026", "b c", ""]`},
		{Text("%s", strings.Repeat("a", 300)), strings.Repeat("a", 200) + "…"},
		{Markup("%s", "https://site.example/"+strings.Repeat("a", 300)), "https://site.example/" + strings.Repeat("a", 300)},
		{JSONLD("\"@type\": \"Thing\",\n\"name\": %s", "x"), `<script type="application/ld+json">
{
  "@context": "https://schema.org",
  "@type": "Thing",
  "name": "x"
}
</script>`},
	} {
		if tc.got != tc.want {
			t.Errorf("got  %s\nwant %s", tc.got, tc.want)
		}
	}
}
