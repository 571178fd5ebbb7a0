package sitedata

import (
	"context"
	"path"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/internal/text/phrase"
)

// PolicyLinks returns the homepage's links that hold a policy's keyword, with only those
// topics left that they name a policy of, and the first that names none.
func PolicyLinks(ctx context.Context, site *check.Site) (named []Link, chance *Link) {
	const maxRead = 2000
	matcher, siteName, read := Keywords(ctx, site), letters(GuessedName(ctx, site)), 0
	for _, l := range Links(ctx, site) {
		if !l.Has(keyword.Policies, true) {
			continue
		}
		if read++; read > maxRead {
			break
		}
		byText, byPath := matcher.Policies(l.Text, siteName), policiesInPath(matcher, l.Path(), siteName)
		// "/conditions" is also where a clinic lists what it treats.
		if byText == 0 && l.Text != "" && isBareConditions(l.Path()) && !isLegalLabel(l.Text) {
			byPath = 0
		}
		if byText|byPath != 0 && !isArchive(l.Path()) {
			named = append(named, Link{Link: l.Link, InText: Topics{English: byText}, InPath: Topics{English: byPath}})
		} else if chance == nil {
			chance = &l
		}
	}
	return named, chance
}

var isLegalLabel = phrase.List("legal, t c*, small print, fine print, rules, policies, mentions légales")

// policiesInPath reads the last segment that says something: not a language, an id or "index".
func policiesInPath(matcher *keyword.Matcher, linkPath, siteName string) keyword.Topic {
	const longestCode, mostSkipped = 5, 3
	for range mostSkipped {
		parent, segment := path.Split(strings.TrimRight(linkPath, "/"))
		if found := matcher.Policies(segment, siteName); found != 0 {
			return found
		}
		name := strings.TrimSuffix(segment, path.Ext(segment))
		isLanguage := len(name) == 2 || len(name) == longestCode && (name[2] == '-' || name[2] == '_')
		if !isLanguage && name != "index" && name != "default" && countWords(name) > 0 && !isPartOfPolicy(name) && letters(name) != siteName {
			break
		}
		linkPath = parent
	}
	return 0
}

var isPartOfPolicy = phrase.List("policy, notice, statement, overview, website, general, consumer, customer*, user*, latest, current")

func isBareConditions(linkPath string) bool {
	return strings.EqualFold(strings.TrimSuffix(path.Base(linkPath), path.Ext(linkPath)), "conditions")
}

// isArchive reports whether a path lists the articles on a subject, such as /tag/privacy.
func isArchive(linkPath string) bool {
	parent, last := path.Split(strings.TrimRight(linkPath, "/"))
	switch path.Base(parent) {
	case "tag", "tags", "category", "topic", "topics", "collections", "glossary":
		return !strings.Contains(last, "polic") && !strings.Contains(parent, "help") && !strings.Contains(parent, "support")
	}
	return false
}
