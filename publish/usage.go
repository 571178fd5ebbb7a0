package publish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/robots"
)

// usageOf fills in the uses that the owner left unstated from what the site says.
func usageOf(stated indexai.UsagePreferences, rules *robots.File, headerLines []string) indexai.UsagePreferences {
	signals := signalsOf(rules, headerLines)
	searchBots := slices.DeleteFunc(aibot.SearchEngines(), func(token string) bool { return !isAISearch(token) })
	stated.Search = cmp.Or(stated.Search, signals["search"], granted(rules, searchBots))
	stated.Summarization = cmp.Or(stated.Summarization, signals["ai-input"])
	stated.AgentNavigation = cmp.Or(stated.AgentNavigation, granted(rules, aibot.UserTriggered()))
	return stated
}

// signalsOf returns the Content-Signal for the whole site. A use on which its lines
// differ is unstated.
func signalsOf(rules *robots.File, lines []string) map[string]indexai.Permission {
	for line := range rules.Lines("Content-Signal") {
		lines = append(lines, line.Value)
	}
	signals := map[string]indexai.Permission{}
	for _, line := range lines {
		if line = strings.TrimPrefix(strings.ToLower(line), "/ "); strings.HasPrefix(line, "/") {
			continue // it covers one path
		}
		for item := range strings.SplitSeq(strings.Join(strings.Fields(line), ""), ",") {
			use, value, _ := strings.Cut(item, "=")
			answer := map[string]indexai.Permission{"yes": indexai.Allowed, "no": indexai.Denied}[value]
			if earlier, said := signals[use]; said && earlier != answer {
				answer = ""
			}
			signals[use] = answer
		}
	}
	return signals
}

// granted returns what robots.txt says to some bots: no if it shuts them all out, and
// yes if it lets them all in and names one. Silence grants nothing.
func granted(rules *robots.File, tokens []string) indexai.Permission {
	allowed, named := 0, false
	for _, token := range tokens {
		_, isNamed := rules.Names(token)
		if named = named || isNamed; rules.Allowed(token, "/") {
			allowed++
		}
	}
	switch {
	case allowed == 0:
		return indexai.Denied
	case allowed == len(tokens) && named:
		return indexai.Allowed
	}
	return ""
}

func (v *View) usageNotes() []string {
	said := signalsOf(v.robots, nil)["ai-train"]
	if said == "" || v.usage.Training == "" || said == v.usage.Training {
		return nil
	}
	return []string{"The Content-Signal in robots.txt says the opposite of the manifest about training. Agents follow robots.txt, so make them agree."}
}

// contentSignal returns the line of robots.txt that states the usage, or "".
func (v *View) contentSignal() string {
	var items []string
	add := func(use string, answer indexai.Permission) {
		if value := map[indexai.Permission]string{indexai.Allowed: "yes", indexai.Denied: "no"}[answer]; value != "" {
			items = append(items, use+"="+value)
		}
	}
	add("search", v.usage.Search)
	add("ai-input", v.usage.Summarization)
	add("ai-train", v.usage.Training)
	if items == nil {
		return ""
	}
	return "Content-Signal: " + strings.Join(items, ", ") + "\n"
}

// robotsPointers returns the lines that robots.txt lacks to lead to the sitemaps and the manifest.
func (v *View) robotsPointers() (lines string) {
	has := func(key, address string) bool {
		return slices.ContainsFunc(slices.Collect(v.robots.Lines(key)), func(l robots.Line) bool { return address == "" || l.Value == address })
	}
	if !has("Sitemap", v.sitemapURL) {
		lines += "Sitemap: " + v.sitemapURL + "\n"
	}
	if v.hasManifest() && !has("Agent-Manifest", "") {
		lines += "Agent-Manifest: " + v.URL + manifestPath + "\n"
	}
	return lines
}
