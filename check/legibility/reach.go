package legibility

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/page"
)

var agentContract = criterion{
	id: "R1", title: "Agent contract",
	signals: "A real robots.txt; it names an AI agent, to allow or to refuse it; a real llms.txt or llms-full.txt; a sitemap, declared in robots.txt or at /sitemap.xml.",
	why:     "These files tell an agent whether it is welcome and where the content is.",
	fix:     "Serve a robots.txt that names the AI agents and your sitemap, and an llms.txt.",
	assess:  assessAgentContract,
}

// llms-full.txt can run to megabytes, and this much of it shows whether it is real.
const llmsFullBytes = 16 << 10

func assessAgentContract(ctx context.Context, site *check.Site, a *assessment) {
	var sitemaps []check.Sitemap
	var pending sync.WaitGroup
	pending.Go(func() { sitemaps = site.Sitemaps(ctx) })
	indexes := site.Files(ctx, fetch.Query{URL: "/llms.txt"}, fetch.Query{URL: "/llms-full.txt", MaxBytes: llmsFullBytes})
	robots := site.Robots(ctx)
	pending.Wait()

	// Crawlers obey records inside an HTML page, but that is no real file.
	if robots.Found && sniff.IsHTML(robots.Body) {
		robots.Found, robots.Problem = false, "answered 200 with an HTML page"
	}
	exists := observed(true, "robots.txt is there", robots.Evidence())
	if !robots.Found {
		exists.met, exists.value = false, "robots.txt "+whyMissing(robots.File)
	}
	agents := findAgents(robots)
	index, indexDoubted := findIndex(indexes)
	sitemap, sitemapDoubted := findSitemap(robots, sitemaps)
	a.inconclusive = indexDoubted || sitemapDoubted || robots.Inconclusive && !agents.met

	a.score("robots", "a real robots.txt", exists, "Serve /robots.txt as plain text.")
	a.score("ai-agents", "robots.txt names an AI agent", agents,
		"Give AI agents a group in robots.txt, to allow or to refuse them. A named agent ignores the * group, so repeat any Disallow lines in its own.")
	a.score("llms-txt", "a real llms.txt or llms-full.txt", index, "Serve /llms.txt: your name as a Markdown heading, a summary, and links to your main pages.")
	a.score("sitemap", "a sitemap", sitemap, "Publish a sitemap, and declare it in robots.txt.")
	suggestContract(ctx, site, a, robots)
}

// whyMissing words why a file is not there, to follow its name.
func whyMissing(file check.File) string {
	problem := safetext.Excerpt(file.Problem, 120)
	if file.Err != nil || strings.HasPrefix(problem, "read in part") {
		return "could not be read (" + problem + ")"
	}
	return problem
}

func findAgents(robots check.Robots) observation {
	var o observation
	var names []string
	for _, bot := range aibot.All() {
		// Sites named these search bots long before AI, so naming one states no policy on AI.
		if token := strings.ToLower(bot.Token); token == "googlebot" || token == "bingbot" || token == "applebot" {
			continue
		}
		if line, ok := robots.Rules.Names(bot.Token); ok {
			if names = append(names, bot.Token); len(names) <= 3 {
				o.evidence = append(o.evidence, check.Evidence{URL: robots.URL, Line: line.Number, Excerpt: line.String(), Note: "names an AI agent"})
			}
		}
	}
	if len(names) == 0 || !robots.Found {
		return observed(false, "no AI agent is named in a robots.txt")
	}
	return observed(true, "robots.txt names "+prose.List(names), o.evidence...)
}

func findIndex(files []check.File) (o observation, doubted bool) {
	var found []string
	sure := false
	for i, name := range []string{"llms.txt", "llms-full.txt"} {
		file := sitedata.Sampled(files[i])
		if o.evidence = append(o.evidence, file.Evidence()); file.Found {
			found, sure = append(found, name), sure || !file.Inconclusive || file.Cut != nil
		}
		doubted = doubted || file.Inconclusive
	}
	if len(found) == 0 {
		return observed(false, "there is no real llms.txt or llms-full.txt", o.evidence...), doubted
	}
	return observed(true, prose.List(found)+prose.Plural(len(found), " is there", " are there"), o.evidence...), !sure
}

func findSitemap(robots check.Robots, sitemaps []check.Sitemap) (o observation, doubted bool) {
	o.value, doubted = "no sitemap is declared or at /sitemap.xml", robots.Inconclusive
	for _, sitemap := range sitemaps {
		if sitemap.Found {
			return observed(true, "there is a sitemap", sitemap.Evidence()), false
		}
		o.evidence, doubted = append(o.evidence, sitemap.Evidence()), doubted || sitemap.Inconclusive
	}
	// The method asks only that it be declared.
	for line := range robots.Rules.Lines("sitemap") {
		if line.Value != "" && !strings.HasPrefix(line.Value, sitedata.Todo) {
			declared := check.Evidence{URL: robots.URL, Line: line.Number, Excerpt: line.String(), Note: "counted as declared, but no sitemap could be read"}
			return observed(true, "a sitemap is declared, though it could not be read", append(o.evidence, declared)...), false
		}
	}
	return o, doubted
}

func suggestContract(ctx context.Context, site *check.Site, a *assessment, robots check.Robots) {
	if a.lacks("ai-agents", "sitemap") {
		a.suggest("# In /robots.txt")
	}
	if a.lacks("ai-agents") {
		rule := "Allow: /"
		if !robots.Rules.Allowed("OAI-SearchBot", "/") {
			rule = "Disallow: /" // an example must not open a closed site
		}
		a.suggest("User-agent: OAI-SearchBot\nUser-agent: Claude-SearchBot\nUser-agent: PerplexityBot\n" + rule + "\n")
	}
	if a.lacks("sitemap") {
		a.suggest("Sitemap: TODO: the full address of your sitemap\n")
	}
	if a.lacks("llms-txt") {
		a.suggest(snippet.Text("<!-- In /llms.txt -->\n# %s\n\n> TODO: what you do, and for whom\n\n## Pages\n\n- [Home](%s/): TODO: what is on it", sitedata.Name(ctx, site), site.Origin(ctx)))
	}
}

var initialHTML = criterion{
	id: "R2", title: "Complete initial HTML",
	signals: "150 words; 3 semantic elements; a native form or action link; " +
		"50 words outside noscript, and no framed third-party form on a page without a native one.",
	why:    "Most agents run no JavaScript and cannot fill in a form inside another site's frame.",
	fix:    "Render the text, the landmarks and the form on the server.",
	assess: assessInitialHTML,
}

const (
	minWords           = 150
	minScriptlessWords = 50
	minSemantic        = 3
)

func assessInitialHTML(ctx context.Context, site *check.Site, a *assessment) {
	p := site.Page(ctx)
	words, semantic := p.Words(), countSemantic(p)
	a.score("words", "150 words", observed(words >= minWords, "the HTML has "+prose.Count(words, "word")+shortfall(words, minWords)),
		"Put the page's text in the HTML as served, by rendering it on the server or at build time.")
	a.score("semantic-elements", "3 semantic elements", observed(semantic >= minSemantic, "there "+prose.Plural(semantic, "is ", "are ")+prose.Count(semantic, "semantic element")+shortfall(semantic, minSemantic)),
		"Mark its parts with header, nav, main and footer.")
	action := observed(false, "no native form or link starts a task")
	if found := sitedata.MainAction(ctx, site, true); found.Found {
		action = observed(true, found.What+" starts a task", found.Evidence)
	}
	a.score("action", "a native form or action link", action, "Offer a plain form, or a link that says what it starts, such as booking or getting in touch.")

	forms, native := countForms(p)
	frames, hosted := surveyFrames(p)
	outside, framed := words-p.NoscriptWords(), hosted.Src != "" && native == 0
	ungated := observed(true, "nothing essential is left to scripts or frames")
	var faults, fixes []string
	if outside < minScriptlessWords {
		faults = append(faults, "the text outside noscript has "+prose.Count(outside, "word")+shortfall(outside, minScriptlessWords))
		fixes = append(fixes, "Serve the same content to every visitor, not an empty shell or a noscript fallback.")
	}
	if framed {
		host, _ := splitAddress(hosted.Src)
		faults = append(faults, "the only form is in a frame from "+safetext.Excerpt(host, 60))
		fixes = append(fixes, "Add a form of your own beside the framed one.")
		ungated.evidence = []check.Evidence{{URL: p.URL(), Line: hosted.Line, Excerpt: hosted.Src, Note: "a form or booking widget that an agent on this page cannot fill in"}}
	}
	if len(faults) > 0 {
		ungated.met, ungated.value = false, strings.Join(faults, "; ")
	}
	a.score("not-gated", "50 words outside noscript, and no form that is only in a frame", ungated, strings.Join(fixes, " "))
	a.note("forms", "forms in the HTML", Unscored, fmt.Sprintf("%d, of which %d with a visible field and a submit button", forms, native))
	a.note("frames", "frames, and where they come from", Unscored, frames)
	a.note("noscript", "words in noscript", Unscored, strconv.Itoa(p.NoscriptWords()))
	if !action.met || framed {
		a.suggest(`<form action="TODO: the address that takes the request" method="post">
  <label>Your email <input type="email" name="email" required></label>
  <label>Your request <textarea name="request" required></textarea></label>
  <button>Send</button>
</form>`)
	}
}

func shortfall(have, need int) string {
	if have >= need {
		return ""
	}
	return " (needs " + strconv.Itoa(need) + ")"
}

// countForms counts as native the forms that can be filled in and sent.
func countForms(p *page.Page) (all, native int) {
	for form := range p.Forms() {
		all++
		for field := range form.Fields() {
			if field.Visible && form.HasSubmit {
				native++
				break
			}
		}
	}
	return all, native
}

// surveyFrames counts the frames and names their hosts, and returns the first that
// is a hosted form.
func surveyFrames(p *page.Page) (value string, hosted page.Frame) {
	const maxHosts = 5
	var hosts []string
	count := 0
	own, _ := splitAddress(p.URL())
	for frame := range p.Frames() {
		count++
		host, path := splitAddress(frame.Src)
		if host == "" {
			continue
		}
		thirdParty := strings.TrimPrefix(host, "www.") != strings.TrimPrefix(own, "www.")
		if hosted.Src == "" && thirdParty && isFormHost(host, path) {
			hosted = frame
		}
		if len(hosts) < maxHosts {
			hosts = appendDistinct(hosts, safetext.Excerpt(host, 60))
		}
	}
	if value = strconv.Itoa(count); len(hosts) > 0 {
		value += ", from " + prose.List(hosts)
	}
	return value, hosted
}
