package instant

import "github.com/readiness/readiness/check"

func discoveryChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "DSC-01", Title: "HTTPS",
			Rule: "Pass: the page ends in a 200 over HTTPS within 5 redirects. Warn: it stays on plain HTTP although HTTPS works. Otherwise fail.",
			Why:  "An agent that cannot load the page securely reads nothing else.",
			Fix:  "Serve the page with a 200 over HTTPS, with a valid certificate.",
		}, judgeHTTPS, pass, warn, fail),
		define(check.Info{
			ID: "DSC-02", Title: "Content without JavaScript", Scope: check.EachPage,
			Rule: "Pass: the HTML as served shows 150 words and an h1. Warn: 150 words and no h1, or 50 to 149 words. Otherwise fail. An inner page may be shorter, if it has an h1 and content of its own.",
			Why:  "Most AI crawlers run no scripts, so to them a page drawn in the browser is blank.",
			Fix:  "Render the page's main text on the server or at build time, so that it is in the HTML as served.",
		}, judgeContent, pass, warn, fail),
		define(check.Info{
			ID: "DSC-03", Title: "robots.txt",
			Rule: "Pass: /robots.txt answers, whether with rules, with something else or with a 4xx. Fail: a 5xx, a 429 or no answer.",
			Why:  "A crawler that cannot learn the rules must treat the whole site as closed.",
			Fix:  "Make /robots.txt answer 200 with your rules, or 404 if you have none, and exempt it from rate limits.",
		}, judgeRobots, pass, fail),
		define(check.Info{
			ID: "DSC-04", Title: "AI crawler access",
			Rule: "Pass: robots.txt lets five search bots and three user-triggered agents fetch /. Warn: only user-triggered agents are shut out. Fail: a search bot is, which is critical for Googlebot, Bingbot and OAI-SearchBot. Na: robots.txt could not be read.",
			Why:  "Assistants can cite only what their search bots may index and their fetchers may open.",
			Fix:  "Allow these agents in robots.txt. They do not collect training data; GPTBot and ClaudeBot do, and may stay blocked.",
		}, judgeCrawlerAccess, pass, warn, fail, na),
		define(check.Info{
			ID: "DSC-05", Title: "Google-Extended",
			Rule: "Pass: robots.txt allows Google-Extended for /. Warn: it does not. Na: robots.txt could not be read.",
			Why:  "This one name controls both Gemini's training and its use of your pages to ground answers.",
			Fix:  "Allow Google-Extended if you want Gemini to answer from your pages. That also allows training, so blocking it can be a fair choice.",
		}, judgeGoogleExtended, pass, warn, na),
		define(check.Info{
			ID: "DSC-06", Title: "Sitemap",
			Rule: "Pass: a sitemap named in robots.txt, or /sitemap.xml, is well-formed XML with a loc and a lastmod. Warn: it has no readable lastmod. Otherwise fail.",
			Why:  "A sitemap tells crawlers which pages exist and which have changed.",
			Fix:  "Publish an XML sitemap with a lastmod for each page, and name it in robots.txt.",
		}, judgeSitemap, pass, warn, fail),
		define(check.Info{
			ID: "DSC-07", Title: "No noindex", Scope: check.EachPage,
			Rule: "Fail: a robots meta tag or X-Robots-Tag header says noindex or none, to all bots or to one of the five search bots. Na: it is an inner page that no sitemap or llms.txt lists. Otherwise pass.",
			Why:  "A page marked noindex is dropped from the indexes that assistants search.",
			Fix:  "Remove the noindex rule. It is often left over from a staging site or a \"discourage search engines\" setting.",
		}, judgeNoindex, pass, fail, na),
		define(check.Info{
			ID: "DSC-08", Title: "Canonical URL", Scope: check.EachPage,
			Rule: "Pass: a canonical link or Link header names the same host. Warn: there is none, or it is no http(s) URL. Fail: it names another host. Of several, the worst counts.",
			Why:  "The canonical URL decides which address is indexed and cited.",
			Fix:  "Give the page one canonical link, with its own full address.",
		}, judgeCanonical, pass, warn, fail),
		define(check.Info{
			ID: "DSC-09", Title: "Title and description", Scope: check.EachPage,
			Rule: "Pass: a title of 10 to 70 characters and a meta description of 50 to 170. Warn: both are there, and one is out of range. Fail: one is missing or blank.",
			Why:  "They are the summary from which an agent decides whether to open the page.",
			Fix:  "Write a title of 10 to 70 characters and a meta description of 50 to 170 that say who you are and what you offer.",
		}, judgeTitle, pass, warn, fail),
		define(check.Info{
			ID: "DSC-10", Title: "CDN or firewall blocking",
			Rule: "Warn: the page answers us with a 200, but the user agent of OAI-SearchBot, ClaudeBot or PerplexityBot with a 403, a 429 or a challenge. Otherwise pass. It never fails, since the real bot may be treated better than its name alone.",
			Why:  "A firewall rule can shut out the bots that robots.txt invites.",
			Fix:  "Check the bot settings of your CDN or firewall, and let verified AI search bots through. If it already checks their addresses, the real bots may be unaffected.",
		}, judgeEdgeBlocking, pass, warn),
	}
}
