// Package aibot lists the crawlers and fetchers of AI services.
//
// The facts are second-hand copies of what each operator publishes. Versions
// in the User-Agent strings drift, so a bot is identified by its token alone.
package aibot

import (
	"slices"
	"strings"
)

// Purpose is what an operator does with the pages that a bot fetches.
type Purpose string

// The purposes. Blocking Training or Control costs a site no place in answers.
const (
	Search   Purpose = "search"   // builds the index that answers cite
	User     Purpose = "user"     // fetches a page because a person asked
	Training Purpose = "training" // collects text to train models on
	Control  Purpose = "control"  // never fetches: a robots.txt name that limits use
	Unknown  Purpose = "unknown"  // the operator does not document it
)

// A Bot is one name that robots.txt can address.
type Bot struct {
	Token     string
	Operator  string
	Purpose   Purpose
	UserAgent string // empty for a Control token
}

const (
	gecko   = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko"
	mac     = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) "
	chrome  = " Chrome/131.0.0.0 Safari/537.36"
	metaDoc = " (+https://developers.facebook.com/docs/sharing/webmasters/crawler)"
)

var bots = [...]Bot{
	{"OAI-SearchBot", "OpenAI", Search, mac + "AppleWebKit/537.36 (KHTML, like Gecko)" + chrome + "; compatible; OAI-SearchBot/1.4; +https://openai.com/searchbot"},
	{"ChatGPT-User", "OpenAI", User, gecko + "); compatible; ChatGPT-User/1.0; +https://openai.com/bot"},
	{"GPTBot", "OpenAI", Training, gecko + "); compatible; GPTBot/1.4; +https://openai.com/gptbot"},
	{"Claude-SearchBot", "Anthropic", Search, gecko + "; compatible; Claude-SearchBot/1.0; +https://www.anthropic.com)"},
	{"Claude-User", "Anthropic", User, gecko + "; compatible; Claude-User/1.0; +Claude-User@anthropic.com)"},
	{"ClaudeBot", "Anthropic", Training, gecko + "; compatible; ClaudeBot/1.0; +claudebot@anthropic.com)"},
	{"PerplexityBot", "Perplexity", Search, gecko + "; compatible; PerplexityBot/1.0; +https://perplexity.ai/perplexitybot)"},
	{"Perplexity-User", "Perplexity", User, gecko + "; compatible; Perplexity-User/1.0; +https://perplexity.ai/perplexity-user)"},
	{"Googlebot", "Google", Search, gecko + "; compatible; Googlebot/2.1; +http://www.google.com/bot.html)" + chrome},
	{"Google-Extended", "Google", Control, ""},
	{"Bingbot", "Microsoft", Search, gecko + "; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)" + chrome},
	{"Applebot", "Apple", Search, mac + "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Safari/605.1.15 (Applebot/0.1; +http://www.apple.com/go/applebot)"},
	{"Applebot-Extended", "Apple", Control, ""},
	{"Amzn-SearchBot", "Amazon", Search, gecko + "; compatible; Amzn-SearchBot/0.1)" + chrome},
	{"Amzn-User", "Amazon", User, gecko + "; compatible; Amzn-User/0.1)" + chrome},
	{"Amazonbot", "Amazon", Training, gecko + "; compatible; Amazonbot/0.1)" + chrome},
	{"meta-webindexer", "Meta", Search, "meta-webindexer/1.1" + metaDoc},
	{"meta-externalfetcher", "Meta", User, "meta-externalfetcher/1.1" + metaDoc},
	{"meta-externalagent", "Meta", Training, "meta-externalagent/1.1" + metaDoc},
	{"DuckAssistBot", "DuckDuckGo", Search, "DuckAssistBot/1.2; (+http://duckduckgo.com/duckassistbot.html)"},
	{"MistralAI-User", "Mistral", User, gecko + "; compatible; MistralAI-User/1.0; +https://docs.mistral.ai/robots)"},
	{"MistralAI-Index", "Mistral", Search, gecko + "; compatible; MistralAI-Index/1.0; +https://docs.mistral.ai/robots)"},
	{"MistralAI-Training", "Mistral", Training, gecko + "; compatible; MistralAI-Training/1.0; +https://docs.mistral.ai/robots)"},
	{"CCBot", "Common Crawl", Training, "CCBot/2.0 (https://commoncrawl.org/faq/)"},
	{"Bytespider", "ByteDance", Training, "Mozilla/5.0 (Linux; Android 5.0) AppleWebKit/537.36 (KHTML, like Gecko) Mobile Safari/537.36; Bytespider"},
	{"anthropic-ai", "Anthropic", Unknown, "anthropic-ai"},
	{"cohere-ai", "Cohere", Unknown, "cohere-ai"},
}

// All returns every known bot, in a fixed order. The caller owns the slice.
func All() []Bot {
	return slices.Clone(bots[:])
}

// Find returns the bot with that token, in any case.
func Find(token string) (Bot, bool) {
	for i := range bots {
		if len(bots[i].Token) == len(token) && strings.EqualFold(bots[i].Token, token) {
			return bots[i], true
		}
	}
	return Bot{}, false
}

// InUserAgent returns the first bot whose token is a whole word of a
// User-Agent header.
func InUserAgent(ua string) (Bot, bool) {
	for word := range strings.FieldsFuncSeq(ua, endsWord) {
		if bot, ok := Find(word); ok {
			return bot, true
		}
	}
	return Bot{}, false
}

func endsWord(r rune) bool {
	letter := 'a' <= r|0x20 && r|0x20 <= 'z'
	return !letter && (r < '0' || r > '9') && r != '-' && r != '_'
}
