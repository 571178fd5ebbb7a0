package indexai

import (
	"context"
	"strings"
	"unicode"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/prose"
)

// A node is what the graph and endpoint stages need of one. A field that is
// malformed, or lacks what it depends on, is left zero.
type node struct {
	page      *indexPage
	value     jsonview.Value
	relations jsonview.Value
	id        string
	ref       string // llm_url
	hash      string
	chars     int64
	isMax     bool
	// sharesWith is the next node with the same endpoint, or 0.
	sharesWith int32
}

func (n *node) at(v jsonview.Value) place { return place{url: n.page.address, value: v, node: n.id} }

// field returns the place of a field of the node's content.
func (n *node) field(name string) place { return n.at(n.value.Get("content").Get(name)) }

func (x *index) readNode(c fieldCheck, p *indexPage, value jsonview.Value) node {
	n := node{page: p, value: value}
	if !c.need(value, anObject) {
		return n
	}
	f := value.Fields()
	if id := f.Get("id"); c.need(id, aText) {
		n.id = id.Text()
		_, taken := x.byID[n.id]
		if c.advise(uniqueIDs, !taken, id, "an id that no earlier node has") {
			x.byID[n.id] = int32(len(x.nodes))
		}
		c.node = n.id
	}
	kind := f.Get("type")
	if c.need(kind, aText) {
		c.advise(nodeType, aKnownType.fits(kind) || strings.HasPrefix(kind.Text(), "x-"), kind, expectedType)
	}
	c.may(f.Get("label"), aString)
	c.may(f.Get("description"), aString)
	x.v.scanForOverride(&c, f.Get("description"))
	meta := f.Get("meta")
	c.may(meta, anObject)
	if content := f.Get("content"); c.need(content, anObject) {
		fields := content.Fields()
		x.judgeSummary(&c, &fields)
		n.readEndpoint(&c, &fields)
		adviseOnEndpoint(&c, &fields, kind.Text(), meta.Get("refresh_frequency").Text())
	}
	if n.relations = f.Get("relations"); c.may(n.relations, anObject) {
		relations := n.relations.Fields()
		c.may(relations.Get("parent"), anID)
		c.mayList(relations.Get("children"), aString)
		c.mayList(relations.Get("related"), aString)
	}
	return n
}

const expectedType = `collection, page, article, product, category or dataset, or a name that starts with "x-"`

func (x *index) judgeSummary(c *fieldCheck, content *jsonview.Fields) {
	summary, method, language := content.Get("llm_summary"), content.Get("summary_method"), content.Get("language")
	c.may(method, aMethod)
	c.advise(advisedFields, method.Exists(), method, aMethod.expected)
	c.may(language, aLang)
	if !c.need(summary, aText) {
		return
	}
	text := x.v.scanProse(c, summary, factualSummary)
	if lang := language.Text(); lang == "zh" || lang == "ja" || lang == "th" {
		return
	}
	words := countWords(x.v.ctx, text)
	if words < 20 && !language.Exists() && isUnspaced(text) {
		return
	}
	if !c.holds(summaryLength, words >= 20 && words <= 300) {
		c.add(summaryLength, c.at(summary), prose.Count(words, "word"), "20 to 300")
	}
}

func countWords(ctx context.Context, text string) (words int) {
	inWord, checkpoint := false, 0
	for i, r := range text {
		if i >= checkpoint {
			if checkpoint += 64 << 10; ctx.Err() != nil {
				break
			}
		}
		isSpace := (r <= ' ' || r > '~') && unicode.IsSpace(r)
		if !isSpace && !inWord {
			words++
		}
		inWord = !isSpace
	}
	return words
}

// isUnspaced reports whether text opens mostly in Chinese, Japanese or Thai.
func isUnspaced(text string) bool {
	text = text[:min(len(text), 600)]
	unspaced := 0
	for _, r := range text {
		if r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced += 3 // bytes
		}
	}
	return 2*unspaced > len(text)
}

// readEndpoint judges what a node declares about its clean text.
func (n *node) readEndpoint(c *fieldCheck, content *jsonview.Fields) {
	ref, chars, mode, hash := content.Get("llm_url"), content.Get("content_chars"), content.Get("content_chars_mode"), content.Get("content_sha256")
	c.may(ref, aText)
	hasChars, hasMode, hasHash := c.may(chars, aPositive), c.may(mode, aMode), c.may(hash, aHash)
	c.may(content.Get("content_version"), aString)
	if measurement := content.Get("content_chars_measurement"); c.may(measurement, anObject) {
		c.may(measurement.Get("window_seconds"), aPositive)
		c.may(measurement.Get("measured_at"), aTime)
	}
	n.ref, n.isMax = ref.Text(), mode.Text() == "max"
	sound := true
	require := func(ok bool, field jsonview.Value, expected string) {
		sound = c.advise(countCompanions, ok, field, expected) && sound
	}
	if hasChars {
		require(ref.Exists(), ref, "the URL of the text that content_chars counts")
		require(mode.Exists(), mode, "exact or max, to go with content_chars")
	}
	if hasHash {
		require(chars.Exists(), chars, "a count, to go with content_sha256")
		require(!n.isMax && (mode.Exists() || hasChars), mode, "exact, to go with content_sha256")
	}
	if !sound || !hasMode {
		return
	}
	if hasChars {
		n.chars, _ = chars.Int()
	}
	if hasHash {
		n.hash = hash.Text()
	}
}

func adviseOnEndpoint(c *fieldCheck, content *jsonview.Fields, kind, frequency string) {
	ref, mode, measurement := content.Get("llm_url"), content.Get("content_chars_mode"), content.Get("content_chars_measurement")
	c.advise(advisedFields, ref.Exists() || kind == "category", ref, "the URL of the node's clean text")
	c.advise(advisedFields, measurement.Exists() || mode.Text() != "max", measurement, "when and for how long the maximum was measured")
	if frequency == "continuous" && aMode.fits(mode) {
		c.advise(continuousMax, mode.Text() == "max", mode, `"max"`)
	}
}
