package page

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
	"github.com/readiness/readiness/internal/weburl"
)

// ErrUnsafe is wrapped by the error of [Page.Document] for a page whose tree
// cannot be built whole, or only at a cost out of all proportion.
var ErrUnsafe = errors.New("page: unsafe to build a tree")

// Document builds the page's tree, for CSS selectors. Each call makes a new one,
// which the caller may change. As in the rest of the Page, <noscript> holds
// markup; unlike it, the tree includes what inert templates hold.
//
// Building a tree cannot be cancelled, and a few hostile kilobytes can take
// seconds or gigabytes. Parse works out the cost beforehand, and for such a page
// the error wraps [ErrUnsafe] and names the cause. It does too for a page with
// more than 512 elements open at once, or whose tree would pass 96 MiB.
func (p *Page) Document() (*goquery.Document, error) {
	if p.unsafe != "" {
		return nil, fmt.Errorf("%w: the page has %s", ErrUnsafe, p.unsafe)
	}
	root, err := html.ParseWithOptions(strings.NewReader(p.source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnsafe, err)
	}
	doc := goquery.NewDocumentFromNode(root)
	if p.url != "" {
		doc.Url, _ = weburl.Parse(p.url)
	}
	return doc, nil
}

// What html.Parse may be asked for, and what it takes.
const (
	maxTreeDepth  = 512
	maxTreeBytes  = 96 << 20
	maxCloneBytes = 4 << 20   // and four times the source
	maxTreeSteps  = 5_000_000 // and one for each byte of the source

	nodeBytes = 128
	attrBytes = 64
	attrSteps = 16 // to put an attribute in a map
)

// treeCost adds up what html.Parse would spend on the page. The reader follows
// the same rules, so it knows how deep the stack is and what gets cloned. Where
// the two are known to part ways, the sums mean nothing and the page is refused.
type treeCost struct {
	elements   int
	bytes      int64
	cloneBytes int64
	steps      int64 // elements and attributes looked at
	depth      int
	mostAttrs  int // on one tag
	rootAttrs  int
	framesets  int
	foreign    bool
	noscript   bool
	refusal    string
}

// refuse records why no tree may be built, unless an earlier reason has been.
func (c *treeCost) refuse(reason string) { c.refusal = cmp.Or(c.refusal, reason) }

// tag counts one tag. html.Parse may compare its name with that of each open
// element, and clears a table as large as the most attributes seen on any tag.
func (c *treeCost) tag(t *htmlscan.Token, open int) {
	c.mostAttrs = max(c.mostAttrs, len(t.Attrs))
	c.steps += int64(open*(1+len(t.Name)/16) + c.mostAttrs/8)
	c.bytes += int64(len(t.Attrs) * attrBytes)
}

// formatting counts the search for equals among so many active elements.
func (c *treeCost) formatting(t *htmlscan.Token, active int) {
	c.steps += int64(active) * int64(len(t.Attrs)+len(t.Raw)/64)
}

// leaf counts a text or comment.
func (c *treeCost) leaf(depth int) {
	c.bytes += nodeBytes
	c.steps += int64(depth / 4)
}

func (c *treeCost) element(depth int) {
	c.elements++
	c.bytes += nodeBytes
	c.depth = max(c.depth, depth)
}

// clone counts what a copied element costs beyond any other.
func (c *treeCost) clone(attrs, depth int) {
	c.bytes += int64(attrs * attrBytes)
	c.cloneBytes += int64(nodeBytes + attrs*attrBytes)
	c.steps += int64(depth)
}

// rootTag counts a tag whose attributes are merged with all those before it.
func (c *treeCost) rootTag(k *kind, attrs int) {
	if k.atom == atom.Frameset {
		c.framesets++
		c.bytes += nodeBytes
	}
	if attrs > 0 {
		c.rootAttrs += attrs
		c.steps += int64(c.rootAttrs) * attrSteps
	}
}

func (c *treeCost) foreignElement(k *kind) {
	c.foreign = true
	changesMode := k.atom == atom.Html || k.atom == atom.Template || k.atom == atom.Frameset
	if changesMode || k.is(tablePart|impliedEnd) {
		c.refuse("a <" + k.name + "> inside SVG or MathML, which the tree builder takes for HTML")
	}
}

// verdict returns why no tree may be built, or "".
func (c *treeCost) verdict(sourceBytes int) string {
	size := int64(sourceBytes)
	switch {
	case c.depth+1+c.framesets > maxTreeDepth: // one place of our stack is both html and body
		return "more than 512 elements open at once"
	case c.refusal != "":
		return c.refusal
	case c.framesets > 0 && (c.foreign || c.noscript):
		return "a frameset among markup that the tree builder would skip"
	case c.cloneBytes > maxCloneBytes+4*size:
		return "unclosed formatting tags that would be copied over and over"
	case c.bytes+size > maxTreeBytes:
		return "a tree of more than 96 MiB"
	case c.steps > maxTreeSteps+size:
		return "tags that would take too long to put in place"
	}
	return ""
}
