package sitedata

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

// Topics are the keywords in some text: the English ones, and those of the
// language that the page declares.
type Topics struct{ English, Local keyword.Topic }

// Has reports whether topic is there in English, or, if local is set, at all.
func (t Topics) Has(topic keyword.Topic, local bool) bool {
	return t.English&topic != 0 || local && t.Local&topic != 0
}

// A Link is a link of the homepage that holds a keyword.
type Link struct {
	page.Link
	InText, InPath Topics
}

// Has reports whether the link's text or path has the topic. See Topics.Has.
func (l Link) Has(topic keyword.Topic, local bool) bool {
	return l.InText.Has(topic, local) || l.InPath.Has(topic, local)
}

// LinkEvidence points at a link of page p.
func LinkEvidence(p *page.Page, link page.Link, note string) check.Evidence {
	excerpt := strings.TrimSpace(link.Href)
	if link.Text != "" {
		excerpt = safetext.Excerpt(link.Text, 80) + " → " + safetext.Clip(excerpt, 200)
	}
	return check.Evidence{URL: p.URL(), Line: link.Line, Excerpt: excerpt, Note: note}
}

// Links returns the homepage's links that hold a keyword, in order. The slice is
// shared, so must not be changed.
func Links(ctx context.Context, site *check.Site) []Link { return links(ctx, site) }

var links = shared(func(ctx context.Context, site *check.Site) (found []Link) {
	home := site.Page(ctx)
	matcher := Keywords(ctx, site)
	match := func(text string) (t Topics) {
		t.English, t.Local = matcher.Match(text)
		return t
	}
	// A relative link also holds the words of the path that it is relative to.
	var inBase, inFolder Topics
	if base, err := home.Resolve(""); err == nil {
		inBase, inFolder = match(base.Path), match(base.Path[:strings.LastIndexByte(base.Path, '/')+1])
	}
	// Past manyLinks, one that has the same keywords as many before it changes no verdict.
	const manyLinks, laterOfAKind = 5000, 100
	later := map[[2]Topics]int{}
	for link := range home.Links() {
		if ctx.Err() != nil {
			return nil
		}
		if strings.HasPrefix(link.Href, Todo) {
			continue
		}
		path := link.Path()
		l := Link{Link: link, InText: match(link.Text), InPath: match(path)}
		switch href := strings.TrimSpace(link.Href); {
		case inBase == (Topics{}), strings.HasPrefix(path, "/"):
		case href == "" || href[0] == '#' || href[0] == '?':
			l.InPath = inBase
		case path != "" && !strings.HasPrefix(path, ".."):
			l.InPath = Topics{l.InPath.English | inFolder.English, l.InPath.Local | inFolder.Local}
		}
		if l.InText != (Topics{}) || l.InPath != (Topics{}) {
			if len(found) >= manyLinks {
				kind := [2]Topics{l.InText, l.InPath}
				if later[kind]++; later[kind] > laterOfAKind {
					continue
				}
			}
			if len(found) == cap(found) {
				found = slices.Grow(found, len(found)) // doubling leaves less garbage than append's small steps
			}
			found = append(found, l)
		}
	}
	return found
})

// How plainly a link is about a topic. This chooses the evidence, and says when that
// is thin; it changes no score.
const (
	byChance = iota // in a headline, in a look-alike word, or on a link that leads nowhere
	byPath
	byText
	byBoth
)

func (l Link) clarity(topic keyword.Topic, local bool) (clarity int) {
	const longestLabel, longestPath = 60, 80
	if leadsNowhere(l.Href) || strings.Contains(l.Href, "//policies.google.com/") {
		return byChance
	}
	short := len(l.Text) <= longestLabel*utf8.UTFMax && utf8.RuneCountInString(l.Text) <= longestLabel
	inText := short && l.InText.Has(topic, local)
	inPath := short && l.InPath.Has(topic, local) && len(l.Path()) <= longestPath
	switch topic {
	case keyword.Action:
		inText = inText && local && l.InText.Local&topic != 0 || l.InText.English&topic != 0 && isCall(l.Text)
		inPath = inPath && (local && l.InPath.Local&topic != 0 || pathCalls(l.Path()))
	case keyword.NearPricing, keyword.NearAction, keyword.NearPolicy:
		// These are everyday words, so they must be nearly all that the link says.
		const mostWords = 4
		inText = inText && len(wordsOf(l.Text)) <= mostWords
		inPath = inPath && isOneWord(strings.Trim(l.Path(), "/"))
	}
	if inText {
		clarity += byText
	}
	if inPath {
		clarity += byPath
	}
	return clarity
}

// BestLink returns the link that is most plainly about a topic, or nil if none has
// it. sure is false if even that one may hold the keyword by chance.
func BestLink(links []Link, topic keyword.Topic, local bool) (best *Link, sure bool) {
	const maxWeighed = 500
	top, weighed := -1, 0
	for i := 0; i < len(links) && top < byBoth && weighed < maxWeighed; i++ {
		if links[i].Has(topic, local) {
			weighed++
			if clarity := links[i].clarity(topic, local); clarity > top {
				best, top = &links[i], clarity
			}
		}
	}
	return best, top > byChance
}
