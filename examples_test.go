package readiness_test

import (
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/internal/testing/vocabulary"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/readinesstest"
)

func readExample(tb testing.TB, example string) *page.Page {
	tb.Helper()
	return readPage(tb, example, "text/html; charset=utf-8", alderURL)
}

func readPage(tb testing.TB, body, contentType, address string) *page.Page {
	tb.Helper()
	p, err := page.Parse(tb.Context(), body, contentType, address)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func jsonLDOf(tb testing.TB, example string) (blocks []any) {
	tb.Helper()
	for script := range readExample(tb, example).Scripts() {
		var block any
		if script.Type != "application/ld+json" {
			continue
		}
		if err := json.Unmarshal([]byte(script.Body), &block); err != nil {
			tb.Errorf("%v in\n%s", err, example)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// The page tells nothing but its name, so all else that pasting could gain is false.
func TestPastingExamplesUnchangedGainsNoFact(t *testing.T) {
	factual := []string{
		"SEM-03", "ENT-02", "ENT-03", "ENT-04", "ENT-05", "FCT-01", "FCT-02", "FCT-04", "FRS-01", "DSC-09", "AGI-02", "ACT-01", "CAP-01",
		"MLI-I2", "MLI-I3", "MLI-R3", "MLI-C1", "MLI-C2", "MLI-C3",
	}
	for kind, body := range mendableBodies {
		t.Run(kind, func(t *testing.T) {
			site := &mendable{body: body + "<p>Open Mon-Fri 9-17. Workshop on 7 November. Offer ends Sunday.</p>", mended: map[string]bool{"DSC-02": true, "DSC-03": true}}
			before := site.audit(t)
			for _, result := range before.Checks {
				site.pasted += result.Example + "\n"
			}
			site.pasted += before.Plan.JSONLD
			after := site.audit(t)
			for _, id := range factual {
				was, _ := before.Check(id)
				now, _ := after.Check(id)
				grade, _, _ := strings.Cut(was.Message, ":")
				if now.Status != was.Status || strings.HasPrefix(id, "MLI") && !strings.HasPrefix(now.Message, grade) {
					t.Errorf("%s was %s and is %s: %s\n%s", id, was.Status, now.Status, now.Message, was.Example)
				}
			}
			readinesstest.Status(t, after, check.Fail, "TRU-01")
			if *after.Score.Level > 1 {
				t.Errorf("pasting reached level %d", *after.Score.Level)
			}
		})
	}
}

func TestOnePasteExtendsTheSitesOwnNodes(t *testing.T) {
	site := &mendable{body: mendableBodies["service"], mended: map[string]bool{"DSC-02": true, "DSC-03": true}}
	site.pasted = `<script type="application/ld+json">[{"@type": "Plumber", "@id": "#us", "name": "Alder Works", "url": "/"}, {"@type": "Service", "name": "Repairs"}]</script>`
	merged := site.audit(t).Plan.JSONLD
	if strings.Count(merged, "<script") != 1 || strings.Count(merged, `"@id": "`+alderURL+`#us"`) != 1 || strings.Contains(merged, "#organization") ||
		!strings.Contains(merged, "Give your Service on line 1 the @id") {
		t.Errorf("the one paste is\n%s", merged)
	}
}

// A source is all that a page gives, in the forms in which an example may repeat it.
type source struct {
	text, origin string
	numbers      map[float64]bool
}

var figure = regexp.MustCompile(`\d[\d.,]*`)

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, html.UnescapeString(text))
}

func newSource(tb testing.TB, p *realPage, origin string) *source {
	tb.Helper()
	read := readPage(tb, p.body, p.ContentType, p.URL)
	resolved := func(ref string) string {
		if u, err := read.Resolve(ref); err == nil {
			return u.String()
		}
		return ref
	}
	title, _ := read.Title()
	parts := []string{p.URL, read.Lang(), title.Value, read.Text()}
	for meta := range read.Metas() {
		parts = append(parts, meta.Content)
	}
	for link := range read.Links() {
		unescaped, _ := url.PathUnescape(link.Href)
		parts = append(parts, link.Text, unescaped, resolved(link.Href))
	}
	for form := range read.Forms() {
		action, _ := form.Attr("action")
		parts = append(parts, resolved(action))
	}
	for link := range read.Relations() {
		parts = append(parts, resolved(link.Href))
	}
	for heading := range read.Headings() {
		parts = append(parts, heading.Text)
	}
	for script := range read.Scripts() {
		var block any
		if body := script.Body[max(strings.IndexAny(script.Body, "{"), 0):]; script.Type == "application/ld+json" {
			_ = json.NewDecoder(strings.NewReader(body)).Decode(&block) // what does not parse still stands as text
			_ = json.Unmarshal([]byte(script.Body), &block)
			eachValue("", block, func(_, value string) { parts = append(parts, value) })
			parts = append(parts, script.Body)
		}
	}
	for _, script := range read.InlineData(tb.Context()) {
		parts = append(parts, script.Body)
	}
	all := strings.Join(parts, "\n")
	s := &source{text: lettersOf(all), origin: origin, numbers: map[float64]bool{}}
	for _, written := range figure.FindAllString(all, -1) {
		written = strings.TrimRight(written, ".,")
		for _, reading := range []string{strings.ReplaceAll(written, ",", ""), strings.NewReplacer(".", "", ",", ".").Replace(written)} {
			number, _ := strconv.ParseFloat(reading, 64)
			s.numbers[number] = true
		}
	}
	return s
}

// gives reports whether a value is a TODO, a term of schema.org, or the page's own.
func (s *source) gives(property, value string) bool {
	switch {
	case strings.HasPrefix(value, "TODO:"), value == "[redacted]", slices.Contains([]string{"@context", "@type", "@id", "position", "query-input"}, property):
		return true
	case property == "price":
		number, err := strconv.ParseFloat(value, 64)
		return err == nil && s.numbers[number]
	case property == "priceCurrency": // the page gives its sign
		return len(value) == 3
	}
	path, _, _ := strings.Cut(strings.TrimPrefix(value, s.origin), "?")
	return strings.Contains(s.text, lettersOf(path))
}

func eachValue(property string, value any, visit func(property, value string)) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			eachValue(key, member, visit)
		}
	case []any:
		for _, item := range value {
			eachValue(property, item, visit)
		}
	case string:
		visit(property, value)
	case float64:
		visit(property, strconv.FormatFloat(value, 'f', -1, 64))
	case bool:
		visit(property, "a claim that is "+strconv.FormatBool(value))
	}
}

// eachClaim visits what an example states about a site, in JSON-LD or in HTML.
func eachClaim(tb testing.TB, example string, visit func(property, value string)) {
	tb.Helper()
	for _, block := range jsonLDOf(tb, example) {
		eachValue("", block, visit)
	}
	p := readExample(tb, example)
	title, _ := p.Title()
	visit("title", title.Value)
	visit("lang", p.Lang())
	for meta := range p.Metas() {
		if meta.Name != "robots" {
			visit("meta", meta.Content)
		}
	}
	for heading := range p.Headings() {
		visit("heading", heading.Text)
	}
	for link := range p.Links() {
		visit("link", link.Href)
	}
	for t := range p.Times() {
		visit("time", t.DateTime)
	}
}

func TestCorpusNoExampleInventsAValue(t *testing.T) {
	pages := corpus.Pages(t)
	if testing.Short() {
		pages = pages[:80]
	}
	values, filled := 0, 0
	for _, p := range pages {
		served := newRealPage(t, p)
		report := mustAudit(t, served.URL, readiness.Options{Fetcher: served, Now: readinesstest.Now()})
		address, _ := url.Parse(report.FinalURL)
		given := newSource(t, served, "https://"+address.Host)
		for _, result := range append(report.Checks, readiness.Result{ID: "the plan", Result: check.Result{Example: report.Plan.JSONLD}}) {
			eachClaim(t, result.Example, func(property, value string) {
				if value != "" && property[0] != '@' {
					if values++; !strings.HasPrefix(value, "TODO:") {
						filled++
					}
				}
				if !given.gives(property, value) {
					t.Errorf("%s: %s has %s %q", p.File, result.ID, property, value)
				}
			})
		}
		for _, block := range jsonLDOf(t, report.Plan.JSONLD) {
			text, _ := json.Marshal(block)
			if faults := vocabulary.Check(string(text)); len(faults) > 0 {
				t.Errorf("%s: the one paste is not schema.org: %v", p.File, faults)
			}
		}
	}
	t.Logf("%d values in the examples for %d pages, of which %d are filled in", values, len(pages), filled)
}
