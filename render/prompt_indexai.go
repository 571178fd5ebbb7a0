package render

import (
	"cmp"
	"slices"

	"github.com/readiness/readiness/indexai"
)

// levelBriefs say what each level of index-ai adds. The findings and the rules say the rest.
var levelBriefs = map[indexai.Level]string{
	indexai.Level1: `Publish a manifest at /.well-known/index-ai.json, and the same bytes at /index-ai.json. Write it when the site is built.

- Required: spec_version "1.0"; identity, with a name and a factual description; freshness, with content_updated_at. That is when the content last changed, never the time of the build.
- Also give identity.domain, identity.language, freshness.manifest_generated_at, and entrypoints, each with a topic, a description and a url.
- Point to it with <link rel="agent-manifest" href="/.well-known/index-ai.json" type="application/json"> in each page's head, a Link header with the same rel, and the line "Agent-Manifest: /.well-known/index-ai.json" in robots.txt.
- Serve it with "Access-Control-Allow-Origin: *".`,

	indexai.Level2a: `Publish an agent index, such as /agent-index.json, and name it in the manifest as access.agent_index. Write it when the site is built.

- It has generated (a time), spec_version, total_nodes, and nodes: one for each page.
- A node has a unique id, a type, a label, a description, content and meta. meta has updated (a time) and refresh_frequency.
- content has an llm_summary of 20 to 300 words and its summary_method; llm_url, where the page's clean text is served as text/markdown; content_chars; and content_chars_mode "exact".
- Compute content_chars from the very text that is served: its Unicode code points after NFC, not its bytes or UTF-16 units.`,

	indexai.Level2b: `Make the agent index a graph: give each node relations, with a parent (null for a root) and children, by id.

- Take the structure from the site's own sections or breadcrumbs.
- Declare each link on both sides.`,

	indexai.Level3: `Run an MCP server over Streamable HTTP that answers queries from the site's content. Name it in the manifest as access.mcp_server, with its tools in access.mcp_tools.

- Make the tools read-only, such as one to search and one to fetch a node.
- This needs a running service, so ask the owner first if the site is only static files.`,
}

// nextLevel returns the lowest level that a failure denies, else the next one up, else "".
func (v *validation) nextLevel() indexai.Level {
	ladder := v.Ladder()
	i := slices.IndexFunc(ladder, func(l levelState) bool { return v.denied[l.Level] })
	if i < 0 {
		i = slices.IndexFunc(ladder, func(l levelState) bool { return !v.Level.AtLeast(l.Level) })
	}
	if i < 0 {
		return ""
	}
	return ladder[i].Level
}

func validationPrompt(v *validation) string {
	b, level := new(brief), v.nextLevel()
	if level == "" {
		b.say("# Keep this site at the top level of index-ai")
	} else {
		b.say("# Bring this site to level %s of index-ai", level)
	}
	b.say("You are working in the source of a website. index-ai is a standard by which a site describes its content to AI agents, and the tool `readiness` has validated the site against it. Do the work below, then verify it.")
	b.say("%s", promptRules)
	b.say("## The site")
	b.data(append([]fact{{"Address", v.URL}, {"Verdict", v.Verdict()}}, v.Facts()...)...)
	if v.Inconclusive {
		b.say("An outage or a limit kept something from being judged. Validate again before you take a file for missing.")
	}
	todo := slices.DeleteFunc(slices.Clone(v.Rules.Attention), func(e entry) bool { return severity(e) == 0 })
	if len(todo) > 0 {
		b.say("## Fixes, in order")
	}
	for i, e := range todo {
		b.fix(i+1, e, v.Files)
	}
	verify := []string{"readiness", "indexai", cmp.Or(v.URL, "URL")}
	if level != "" {
		b.level(level, cmp.Or(v.URL, "URL"))
		verify = append(verify, "--target-level", string(level))
	}
	b.say("## Verify")
	b.say("Once the changes are deployed, run the command below. Before that, give your preview's address or build folder in place of the URL, and the URL as `--base-url`. It exits with 0 when the work is done.")
	b.command(verify...)
	return b.String()
}

// level says what a level takes, and lists the rules that can deny it.
func (b *brief) level(level indexai.Level, address string) {
	b.say("## What level %s takes", level)
	b.say("%s", levelBriefs[level])
	rules := "The level is reached when all of these hold:\n"
	for _, rule := range indexai.Rules() {
		if rule.Denies == level {
			rules += "\n- " + rule.ID + ": " + rule.Passes
		}
	}
	b.say("%s", rules)
	if level == indexai.Level3 {
		b.say("%s", serveAdvice)
		return
	}
	b.generate(nil, address)
	if level == indexai.Level1 {
		b.say("## Values that only the owner can give")
		b.say("- policy.usage_preferences: whether the content may be used for search, summarization, citation, agent_navigation, training and commercial_reuse. These are licensing decisions. Never choose `training` yourself.\n- publisher.name and publisher.contact, unless the site states them.")
	}
}
