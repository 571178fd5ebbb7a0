package aibot

import (
	"strings"
	"testing"
)

func TestEachBotIsFoundByTokenAndUserAgent(t *testing.T) {
	for _, bot := range All() {
		if got, _ := Find(strings.ToUpper(bot.Token)); got != bot {
			t.Errorf("Find(%q) = %+v", bot.Token, got)
		}
		got, ok := InUserAgent(bot.UserAgent)
		if fetches := bot.Purpose != Control; ok != fetches || ok && got != bot {
			t.Errorf("InUserAgent of %s = %+v, %t", bot.Token, got, ok)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, ua := range []string{"", "Claude", "Googlebot-Image/1.0", "NotGPTBot/1.0", "GPTBot2", "Mozilla/5.0 Chrome/131.0.0.0"} {
		if bot, ok := InUserAgent(ua); ok {
			t.Errorf("%q is taken for %s", ua, bot.Token)
		}
	}
}

func TestPurposesOfOneOperatorDiffer(t *testing.T) {
	for token, want := range map[string]Purpose{
		"OAI-SearchBot": Search, "ChatGPT-User": User, "GPTBot": Training,
		"Applebot": Search, "Applebot-Extended": Control, "anthropic-ai": Unknown,
	} {
		if bot, _ := Find(token); bot.Purpose != want {
			t.Errorf("%s is for %q, want %q", token, bot.Purpose, want)
		}
	}
}

func TestAllIsACopy(t *testing.T) {
	All()[0].Token = "changed"
	if _, ok := Find("changed"); ok {
		t.Error("the table was changed")
	}
}
