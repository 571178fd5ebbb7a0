package aibot

import (
	"slices"
	"strings"
)

// The agents that the instant check names. They change only with its version.
var (
	searchEngines = []string{"OAI-SearchBot", "Claude-SearchBot", "PerplexityBot", "Googlebot", "Bingbot"}
	userTriggered = []string{"ChatGPT-User", "Claude-User", "Perplexity-User"}
)

// SearchEngines returns the tokens of the instant check's five search bots.
func SearchEngines() []string { return slices.Clone(searchEngines) }

// UserTriggered returns the tokens of its three fetchers that act for a person.
func UserTriggered() []string { return slices.Clone(userTriggered) }

// IsSearchEngine reports whether token, in any case, is one of the SearchEngines.
func IsSearchEngine(token string) bool {
	return slices.ContainsFunc(searchEngines, func(known string) bool { return strings.EqualFold(known, token) })
}
