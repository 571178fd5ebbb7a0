package instant_test

import (
	"cmp"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/capability"
	"github.com/readiness/readiness/check/instant"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/corpus"
)

// exampleValue matches a JSON member, an attribute that holds a value, or an element's text.
var exampleValue = regexp.MustCompile(`"(name|email|telephone|price|priceCurrency|logo|target|dateModified|streetAddress)": "(.*?[^\\])"|(href|content|aria-label)="(.*?)"|<(title|h1|lastmod)>(.*?)<`)

// bare returns the letters and digits of a text, which no escaping or spacing changes.
func bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, html.UnescapeString(text))
}

// givenBy returns all that a page says, in its text, its tags, its links and its JSON-LD.
func givenBy(t *testing.T, site *check.Site) string {
	t.Helper()
	home := site.Homepage(t.Context())
	given := []string{home.URL, home.Page.Text()}
	title, _ := home.Page.Title()
	for meta := range home.Page.Metas() {
		given = append(given, meta.Content)
	}
	for form := range home.Page.Forms() {
		for field := range form.Fields() {
			placeholder, _ := field.Attr("placeholder")
			hint, _ := field.Attr("title")
			given = append(given, placeholder, hint)
		}
	}
	for link := range home.Page.Links() {
		if u, err := home.Page.Resolve(link.Href); err == nil {
			decoded, _ := url.PathUnescape(link.Href)
			given = append(given, u.String(), link.Text, decoded)
		}
	}
	for node := range site.Graph(t.Context()).Nodes() {
		given = append(given, node.Text("name"), node.Text("price"))
	}
	return bare(strings.Join(append(given, title.Value), " "))
}

func TestCorpusExamplesHoldOnlyWhatThePageGives(t *testing.T) {
	checks, values := slices.Concat(instant.Checks(), capability.Checks()), 0
	for _, p := range corpus.Pages(t) {
		address, err := url.Parse(cmp.Or(p.URL, origin))
		if err != nil {
			t.Fatal(err)
		}
		address.Scheme = "https"
		serve := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", p.ContentType)
			_, _ = w.Write([]byte(p.Body))
		})
		session, err := fetch.NewSession(t.Context(), address.String(), fetch.Options{Fetcher: fetch.Handler("https://"+address.Host, serve)})
		if err != nil {
			t.Fatal(err)
		}
		site := check.NewSite(session, check.Options{})
		given := givenBy(t, site)
		for i, r := range site.RunAll(t.Context(), checks) {
			for _, m := range exampleValue.FindAllStringSubmatch(r.Example, -1) {
				key, value := m[1]+m[3]+m[5], m[2]+html.UnescapeString(m[4]+m[6])
				if m[2] != "" && json.Unmarshal([]byte(`"`+m[2]+`"`), &value) != nil {
					t.Errorf("%s: %s is no JSON string", p.File, m[2])
				}
				isSetting := value == "index, follow"
				isCode := key == "priceCurrency" // the page may give a sign
				if strings.HasPrefix(value, "TODO: ") || isSetting || isCode {
					continue
				}
				if values++; !strings.Contains(given, bare(value)) {
					t.Errorf("%s: the example of %s has the %s %q", p.File, checks[i].Info().ID, key, value)
				}
			}
		}
		_ = session.Close()
	}
	t.Logf("%d values", values)
}
