package readiness_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch/fixture"
	"github.com/readiness/readiness/readinesstest"
)

const alderURL = "https://alder.example/"

// A mendable is a site whose owner can carry out any step of a plan.
type mendable struct {
	body string // what tells its kind
	// mended has the checks whose fix is in place, of those that take no JSON-LD.
	mended map[string]bool
	pasted string
}

var mendableBodies = map[string]string{
	"shop":    `<a href="/cart">Cart</a> <a href="/new">New arrivals</a>`,
	"service": `<a href="/services">Our services</a> <a href="/visit">Schedule a visit</a>`,
	"docs":    `<meta name="generator" content="mkdocs-1.6"><pre>pip install alder</pre>`,
	"public":  `<p>An official government website</p>`,
	"unknown": ``,
}

// pageFixes and fileFixes hold what an owner adds for each check that takes no JSON-LD.
var (
	pageFixes = [][2]string{
		{"DSC-02", "<h1>Alder Works</h1><p>" + strings.Repeat("We make stools of oak. ", 40) + "</p>"},
		{"DSC-08", `<link rel="canonical" href="` + alderURL + `">`},
		{"DSC-09", `<meta name="description" content="Alder Works makes oak stools by hand in Eastmere, and mends old ones too.">`},
		{"FCT-02", "<h2>Oak stool</h2><p>£62.50</p>"},
		{"FCT-04", `<a href="/terms">Terms</a> <a href="/privacy">Privacy</a> <a href="/refunds">Refund policy</a>`},
		{"AGI-01", `<link rel="alternate" type="text/markdown" href="/index.md">`},
		{"AGI-02", `<a href="/openapi.json">OpenAPI</a>`},
		{"ACT-01", `<form action="/ask" method="post"><label>Your question <textarea name="text"></textarea></label><button>Send</button></form>`},
	}
	fileFixes = [][3]string{
		{"DSC-06", "sitemap.xml", "<urlset><url><loc>" + alderURL + "</loc><lastmod>2026-09-20</lastmod></url></urlset>"},
		{"AGI-01", "index.md", "# Alder Works"},
		{"AGI-03", "llms.txt", "# Alder Works"},
		{"AGI-04", ".well-known/agent-card.json", `{"name": "Alder Works"}`},
	}
	// otherFixes take something away, or change robots.txt.
	otherFixes = []string{"DSC-03", "DSC-04", "DSC-05", "DSC-07", "ACT-03"}
)

func (m *mendable) when(id, mended, faulty string) string {
	if m.mended[id] {
		return mended
	}
	return faulty
}

func (m *mendable) audit(t *testing.T) *readiness.Report {
	t.Helper()
	text := "-- " + alderURL + " --\n200\nContent-Type: text/html; charset=utf-8\n\n<html lang=en-GB><title>Oak stools | Alder Works</title>" + m.pasted + m.body +
		m.when("DSC-07", "", `<meta name="robots" content="noindex">`) + m.when("ACT-03", "", `<script src="https://www.google.com/recaptcha/api.js"></script>`)
	for _, fix := range pageFixes {
		text += m.when(fix[0], fix[1], "")
	}
	text += "\n-- " + alderURL + "robots.txt --\n" + m.when("DSC-03", "200", "500") + "\n\n" +
		m.when("DSC-04", "", "User-agent: OAI-SearchBot\nDisallow: /\n") + m.when("DSC-05", "Sitemap: "+alderURL+"sitemap.xml\n", "") + "User-agent: *\nAllow: /\n"
	text += "-- " + alderURL + "logo.png --\n200\n\nPNG\n-- " + alderURL + "openapi.json --\n200\n\n{\"openapi\": \"3.1.0\"}\n"
	for _, fix := range fileFixes {
		text += m.when(fix[0], "-- "+alderURL+fix[1]+" --\n200\n\n"+fix[2]+"\n", "")
	}
	site, err := fixture.Parse("alder.txtar", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return mustAudit(t, alderURL, readiness.Options{Fetcher: site, Now: readinesstest.Now()})
}

// ownersFacts is what the owner puts for a TODO, by its property.
var ownersFacts = map[string]string{
	"name": "Oak stool", "email": "shop@alder.example", "telephone": "+44 1632 960100", "logo": alderURL + "logo.png", "areaServed": "Eastmere",
	"streetAddress": "1 Mill Lane", "addressLocality": "Eastmere", "price": "62.50", "priceCurrency": "GBP", "dateModified": "2026-09-20",
}

// filledIn returns the JSON-LD of an example as its owner would paste it. A TODO of
// which nothing is known is left as it is.
func filledIn(t *testing.T, example string) (scripts string) {
	t.Helper()
	var fill func(property string, value any) any
	fill = func(property string, value any) any {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				value[key] = fill(key, member)
			}
		case []any:
			if property == "sameAs" {
				return []string{"https://makers.example/alder", "https://register.example/alder"}
			}
			for i, item := range value {
				value[i] = fill(property, item)
			}
		case string:
			if fact := ownersFacts[property]; fact != "" && strings.HasPrefix(value, "TODO:") {
				return fact
			}
		}
		return value
	}
	for _, block := range jsonLDOf(t, example) {
		text, _ := json.Marshal(fill("", block))
		scripts += `<script type="application/ld+json">` + string(text) + "</script>"
	}
	return scripts
}

func newMendable(random *rand.Rand, kind string) *mendable {
	m := &mendable{body: mendableBodies[kind], mended: map[string]bool{}}
	for _, id := range otherFixes {
		m.mended[id] = random.IntN(4) > 0
	}
	for _, fix := range pageFixes {
		m.mended[fix[0]] = random.IntN(2) > 0
	}
	for _, fix := range fileFixes {
		m.mended[fix[0]] = random.IntN(2) > 0
	}
	return m
}

// carryOut makes a step's changes other than its JSON-LD.
func (m *mendable) carryOut(step readiness.Step) {
	for _, id := range append(slices.Clone(step.Also), step.ID) {
		m.mended[id] = true
		m.mended["FCT-02"] = m.mended["FCT-02"] || id == "FCT-03" // the price must show
		m.mended["DSC-06"] = m.mended["DSC-06"] || id == "FRS-01"
	}
}

func keepsPromise(t *testing.T, after *readiness.Report, overall, level *int, what string) {
	t.Helper()
	if overall == nil {
		return
	}
	if got := after.Score; *got.Overall < *overall || *got.Level < *level {
		t.Errorf("%s promised %d and level %d, and came to %d and level %d", what, *overall, *level, *got.Overall, *got.Level)
	}
}

func TestAPlanKeepsItsPromise(t *testing.T) {
	promises := 0
	for kind := range mendableBodies {
		for seed := range uint64(4) {
			t.Run(fmt.Sprint(kind, seed), func(t *testing.T) {
				site := newMendable(rand.New(rand.NewPCG(seed, uint64(len(kind)))), kind)
				before := site.audit(t)
				for _, step := range before.Plan.Steps {
					result, _ := before.Check(step.ID)
					site.carryOut(step)
					site.pasted += filledIn(t, result.Example)
					keepsPromise(t, site.audit(t), step.Overall, step.Level, "the step "+step.ID)
				}
				// One paste does as much as all of them.
				site.pasted = filledIn(t, before.Plan.JSONLD)
				after := site.audit(t)
				keepsPromise(t, after, before.Plan.Overall, before.Plan.Level, "the plan")
				for _, step := range before.Plan.Steps {
					readinesstest.Status(t, after, check.Pass, append(slices.Clone(step.Also), step.ID)...)
				}
				if before.Plan.Overall != nil {
					promises++
				}
			})
		}
	}
	if promises < 10 {
		t.Errorf("only %d plans promised a score", promises)
	}
}

func TestAPlanPutsHarmFirstAndLeavesOutWhatDoesNotFit(t *testing.T) {
	site := &mendable{body: mendableBodies["docs"], mended: map[string]bool{"DSC-02": true, "DSC-03": true, "DSC-04": true}}
	site.pasted = `<script type="application/ld+json">{"@type": "Organization", "name": "Your Company"}</script>`
	report := site.audit(t)
	var steps []string
	for _, step := range report.Plan.Steps {
		steps = append(steps, step.ID)
	}
	if steps[0] != "DSC-07" || slices.Contains(steps, "FCT-01") || slices.Contains(steps, "SEM-03") || strings.Contains(report.Plan.JSONLD, "Offer") {
		t.Errorf("the steps are %v, with\n%s", steps, report.Plan.JSONLD)
	}
	barrier := report.Plan.Barrier
	if barrier == nil || barrier.Level != 2 || !slices.Contains(barrier.Checks, "FCT-01") || !strings.Contains(barrier.Message, "SoftwareApplication") {
		t.Errorf("the barrier is %+v", barrier)
	}
	if result, _ := report.Check("AGI-03"); !strings.HasSuffix(result.Fix, "On MkDocs: put the file in docs/.") {
		t.Errorf("the fix of AGI-03 is %q", result.Fix)
	}
}
