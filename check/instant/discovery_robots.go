package instant

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/robots"
)

// The agents of DSC-04. The method names them, so they change only with its version.
var (
	searchBots    = aibot.SearchEngines()
	userTriggered = aibot.UserTriggered()
	criticalBots  = []string{"OAI-SearchBot", "Googlebot", "Bingbot"}
)

func judgeRobots(ctx context.Context, site *check.Site) check.Result {
	file := site.Robots(ctx)
	r := verdict(pass, "robots.txt answers 200 and parses.", file.Evidence())
	r.Inconclusive = file.Inconclusive
	switch {
	case file.Unavailable:
		r.Status, r.Message = fail, "robots.txt is unavailable ("+file.Problem+"), so crawlers must stay out of the whole site."
	case file.Rules.Recognized():
		for problem := range file.Rules.Problems() {
			if len(r.Evidence) > maxListed {
				break
			}
			r.Evidence = append(r.Evidence, robotsLine(file, problem.Line, problem.Reason))
		}
	case file.Found:
		r.Message = "robots.txt holds no rules, so everything may be crawled."
	default:
		r.Message = "There is no robots.txt (" + file.Problem + "), so everything may be crawled."
	}
	return r
}

func robotsLine(file check.Robots, line robots.Line, note string) check.Evidence {
	if line.Number == 0 {
		return check.Evidence{URL: file.URL, Note: note}
	}
	return check.Evidence{URL: file.URL, Line: line.Number, Excerpt: line.String(), Note: note}
}

func rulesUnknown(file check.Robots) check.Result {
	r := verdict(na, "Not judged: robots.txt is unavailable.", file.Evidence())
	r.Inconclusive = true
	return r
}

// shutOut returns the agents that may not fetch "/", and the lines that say so.
func shutOut(file check.Robots, agents []string) (blocked []string, evidence []check.Evidence) {
	var decisions []robots.Decision
	byDecision := map[robots.Decision][]string{}
	for _, agent := range agents {
		if decision := file.Rules.Decide(agent, "/"); !decision.Allowed {
			blocked = append(blocked, agent)
			if byDecision[decision] == nil {
				decisions = append(decisions, decision)
			}
			byDecision[decision] = append(byDecision[decision], agent)
		}
	}
	for _, decision := range decisions {
		e := robotsLine(file, decision.Rule, "shuts out "+prose.List(byDecision[decision]))
		e.Excerpt = decision.Group.String() + " … " + e.Excerpt
		evidence = append(evidence, e)
	}
	return blocked, evidence
}

func judgeCrawlerAccess(ctx context.Context, site *check.Site) check.Result {
	file := site.Robots(ctx)
	if file.Unavailable {
		return rulesUnknown(file)
	}
	agents := slices.Concat(searchBots, userTriggered)
	blocked, evidence := shutOut(file, agents)
	r := verdict(pass, "All five search bots and three user-triggered agents may fetch /.", evidence...)
	if len(blocked) == 0 || file.Inconclusive {
		r.Evidence = append(r.Evidence, file.Evidence())
	}
	r.Inconclusive = file.Inconclusive
	r.Evidence = append(r.Evidence, ambiguities(file, agents)...)
	if len(blocked) == 0 {
		return r
	}
	among := func(group []string) bool {
		return slices.ContainsFunc(blocked, func(agent string) bool { return slices.Contains(group, agent) })
	}
	if r.Status = warn; among(searchBots) {
		r.Status, r.Severe = fail, among(criticalBots)
	}
	r.Message = "robots.txt shuts out " + prose.List(blocked) + "."
	r.Example = allowExample(blocked)
	return r
}

// ambiguities reports each line that some crawlers read differently, once.
func ambiguities(file check.Robots, agents []string) (evidence []check.Evidence) {
	for _, found := range file.Rules.Ambiguities(agents...) {
		if !slices.ContainsFunc(evidence, func(e check.Evidence) bool { return e.Line == found.Line.Number }) {
			evidence = append(evidence, robotsLine(file, found.Line, "ambiguous: "+found.Reason))
		}
	}
	return evidence
}

func allowExample(agents []string) string {
	return "# In place of any group that names them. Repeat here the paths that you disallow for *.\nUser-agent: " +
		strings.Join(agents, "\nUser-agent: ") + "\nAllow: /"
}

func judgeGoogleExtended(ctx context.Context, site *check.Site) check.Result {
	file := site.Robots(ctx)
	if file.Unavailable {
		return rulesUnknown(file)
	}
	r := verdict(pass, "Google-Extended may use the site.", file.Evidence())
	if blocked, evidence := shutOut(file, []string{"Google-Extended"}); len(blocked) > 0 {
		r = verdict(warn, "robots.txt shuts out Google-Extended, so Gemini does not ground answers in this site. Google Search is unaffected by that name.", evidence...)
		r.Example = allowExample(blocked)
	}
	r.Inconclusive = file.Inconclusive
	return r
}
