package sitewide

import (
	"context"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/price"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/page"
)

// A converter rightly drops menus, banners and footers. So a page is held only to its
// sentences from the headline on, less those that the given page has too.
const (
	sentenceWords = 8
	// minMissedWords keeps a short page from failing for one notice.
	minMissedWords = 20
	// nearHeadline is the stretch, in bytes, in which a price is taken for the page's own.
	nearHeadline = 2000
	// maxCompared bounds the bytes of a page's text that are looked for.
	maxCompared = 200_000
)

// furnitureOf holds the lines of the given page's text.
var furnitureOf = check.Memo(func(ctx context.Context, site *check.Site) (map[uint64]bool, error) {
	p, lines := site.Homepage(ctx).Page, map[uint64]bool{}
	start, end := p.Main()
	if end == len(p.Text()) && p.CountByRole("main") == 0 {
		start = end // with no <main>, a footer cannot be told from the content
	}
	for _, part := range [...]string{p.Text()[:min(start, maxCompared)], p.Text()[max(end, len(p.Text())-maxCompared):]} {
		for line := range strings.SplitSeq(part, "\n") {
			lines[maphash.String(seed, line)] = true
		}
	}
	return lines, nil
})

// A comparison sets a page against its Markdown.
type comparison struct {
	page       *page.Page
	start, end int // of what is compared, in the page's text
	furniture  map[uint64]bool
	headline   page.Heading

	markdown string          // without its syntax
	pairs    map[uint64]bool // of its neighbouring words, and each word alone
}

var linkTarget = regexp.MustCompile(`\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*(?:\s+"[^"\n]*")?\)`)

// largeTurns lets one large file at a time be compared, which takes many times its size.
var largeTurns = check.Memo(func(context.Context, *check.Site) (*task.Gate, error) { return task.NewGate(1), nil })

func compare(ctx context.Context, site *check.Site, file check.File) *twin {
	const large = 128 << 10
	if len(file.Body) > large {
		turns, err := largeTurns(ctx, site.Given())
		if err != nil || turns.Enter(ctx, "") != nil {
			return &twin{hidden: &check.Evidence{URL: file.URL, Note: "was not compared in time"}}
		}
		defer turns.Leave("")
	}
	p := site.Homepage(ctx).Page
	c := comparison{page: p, headline: headline(p), pairs: map[uint64]bool{}}
	if c.start, c.end = p.Main(); c.headline.Offset >= c.start-1 && c.headline.Offset < c.end && c.headline.Text != "" {
		c.start = c.headline.Offset
	} else {
		c.headline = page.Heading{}
	}
	c.end = min(c.end, c.start+maxCompared)
	if site.Inner() {
		c.furniture, _ = furnitureOf(ctx, site.Given())
	}
	source := textfile.Decode(file.Body)
	c.markdown = strings.NewReplacer(`\`, "", "*", "", "`", "", "~~", " ", "[", "").Replace(html.UnescapeString(linkTarget.ReplaceAllString(source, "")))
	eachPair(c.markdown, func(word, pair uint64) { c.pairs[word], c.pairs[pair] = true, true })

	for _, find := range []func() (string, check.Evidence){
		func() (string, check.Evidence) { return c.otherHeadline(source) }, func() (string, check.Evidence) { return c.otherPrice(ctx) }, c.lostText,
	} {
		if fault, at := find(); fault != "" {
			at.URL, at.Excerpt = p.URL(), safetext.Excerpt(at.Excerpt, 120)
			return &twin{kind: &markdownDiffers, message: "The page's Markdown " + fault + ".", evidence: []check.Evidence{at, {URL: file.URL, Note: "its Markdown"}}}
		}
	}
	return new(twin)
}

// eachPair calls f with hashes of each word, and of that word with the one before. A
// character of a script that is written without spaces counts as a word.
func eachPair(text string, f func(word, pair uint64)) {
	const prime = 1099511628211
	var last, word uint64
	flush := func() {
		if word != 0 {
			f(word, last*prime*prime+word)
			last, word = word, 0
		}
	}
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			flush()
			continue
		}
		alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		if alone {
			flush()
		}
		if word = (word ^ uint64(unicode.ToLower(r))) * prime; alone {
			flush()
		}
	}
	flush()
}

// holds reports whether most of text's words stand in the Markdown in the same order.
func (c *comparison) holds(text string, percent int) (held bool, words int) {
	found := 0
	eachPair(text, func(word, pair uint64) {
		if words == 0 && c.pairs[word] || c.pairs[pair] {
			found++
		}
		words++
	})
	return found*100 >= words*percent, words
}

var markdownHeadline = regexp.MustCompile(`(?m)^# +(\S.*)$`)

func (c *comparison) otherHeadline(source string) (string, check.Evidence) {
	at := check.Evidence{Line: c.headline.Line, Excerpt: c.headline.Text}
	// The heading's own text has image descriptions too, which a converter may drop.
	shown, _, _ := strings.Cut(strings.TrimLeft(c.page.Text()[c.start:c.end], " \n"), "\n")
	heldWhole, _ := c.holds(c.headline.Text, 80)
	if heldShown, _ := c.holds(shown, 80); heldWhole || heldShown {
		return "", at
	}
	if other := markdownHeadline.FindStringSubmatch(source); other != nil {
		return fmt.Sprintf("is headed %s, and the page %s", safetext.Quote(other[1]), safetext.Quote(c.headline.Text)), at
	}
	return "lacks the headline " + safetext.Quote(c.headline.Text), at
}

func (c *comparison) isFurniture(offset int) bool {
	text := c.page.Text()
	line, _, _ := strings.Cut(text[max(strings.LastIndexByte(text[max(offset-500, 0):offset], '\n')+1+max(offset-500, 0), 0):min(offset+500, len(text))], "\n")
	return c.furniture[maphash.String(seed, line)]
}

func (c *comparison) otherPrice(ctx context.Context) (string, check.Evidence) {
	const maxPrices = 200
	onPage := price.Text{Value: c.page.Text(), Edges: slices.Collect(c.page.InlineEdges()), Done: ctx.Done()}
	inMarkdown := price.Text{Value: c.markdown, Done: ctx.Done()}
	var own, given []price.Match
	for m := range price.Visible(onPage) {
		if m.Offset >= c.end || len(own) == maxPrices {
			break
		}
		if m.Offset >= c.start && !c.page.Struck(m.Offset) && !c.page.InCode(m.Offset) && !c.isFurniture(m.Offset) {
			own = append(own, m)
		}
	}
	lost := notShown(inMarkdown, own)
	if len(lost) == 0 {
		return "", check.Evidence{}
	}
	for m := range price.Visible(inMarkdown) {
		if given = append(given, m); len(given) == maxPrices {
			break
		}
	}
	at := check.Evidence{Line: c.page.LineAt(lost[0].Offset), Excerpt: lost[0].Text}
	onPage.Value = strings.Clone(onPage.Value[:min(len(onPage.Value), c.end+maxCompared)])
	if stale := notShown(onPage, given); len(stale) > 0 {
		return fmt.Sprintf("gives the price %s, and the page %s", safetext.Quote(stale[0].Text), safetext.Quote(lost[0].Text)), at
	}
	if len(lost) == len(own) && lost[0].Offset-c.start < nearHeadline {
		return "lacks the price " + safetext.Quote(lost[0].Text), at
	}
	return "", at
}

// notShown returns the prices of which text shows no reading.
func notShown(text price.Text, prices []price.Match) []price.Match {
	var wanted []price.Amount
	for _, m := range prices {
		wanted = append(wanted, m.Amounts...)
	}
	if wanted == nil {
		return nil
	}
	shown := price.Shown(text, wanted)
	return slices.DeleteFunc(slices.Clone(prices), func(m price.Match) bool {
		return slices.ContainsFunc(m.Amounts, func(a price.Amount) bool { _, ok := shown[a]; return ok })
	})
}

// lostText looks for the page's sentences, and for the headings that stand over some.
func (c *comparison) lostText() (string, check.Evidence) {
	var headings []page.Heading
	for h := range c.page.Headings() {
		if h.Visible && h.Level > 1 && h.Offset >= c.start && h.Offset < c.end {
			headings = append(headings, h)
		}
	}
	var firstLost check.Evidence
	var lostHeadings []page.Heading
	total, lost, sections, offset := 0, 0, 0, c.start
	for line := range strings.SplitSeq(c.page.Text()[c.start:c.end], "\n") {
		at := offset
		offset += len(line) + 1
		held, words := c.holds(line, 50)
		if words < sentenceWords || c.furniture[maphash.String(seed, line)] {
			continue
		}
		if total += words; !held {
			if lost += words; firstLost.Excerpt == "" {
				firstLost = check.Evidence{Line: c.page.LineAt(at), Excerpt: line}
			}
		}
		above := 0
		for above < len(headings) && headings[above].Offset < at-1 {
			above++
		}
		if above > 0 {
			if held, _ := c.holds(headings[above-1].Text, 60); !held {
				lostHeadings = append(lostHeadings, headings[above-1])
			}
			sections, headings = sections+1, headings[above:]
		}
	}
	switch {
	case lost*2 > total && lost >= minMissedWords:
		return fmt.Sprintf("lacks %d%% of the page's text", lost*100/total), firstLost
	case len(lostHeadings) > 1 && len(lostHeadings)*2 >= sections:
		return fmt.Sprintf("lacks %d of the page's %d headings", len(lostHeadings), sections), check.Evidence{Line: lostHeadings[0].Line, Excerpt: lostHeadings[0].Text}
	}
	return "", firstLost
}
