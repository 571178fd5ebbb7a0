// Package markdown gives the main content of a page as Markdown or plain text.
//
// It keeps headings, lists, tables, code, formulas, links and images, every tab
// and closed details, and a product's name, price and availability. It drops
// navigation, banners, footers, consent notices, sidebars, share buttons,
// permalink marks and what is hidden. The rules read markup and text alone: none
// names a site, and no style sheet or script is run.
//
// The Markdown is CommonMark with GitHub's tables and strikethrough. A page's text
// stays text in it: it never forms markup or raw HTML, and only http, https, mailto
// and tel addresses become links.
//
// Any page is safe to convert. Time and memory are linear in its size.
package markdown

import (
	"context"
	"regexp"
	"strings"

	"github.com/readiness/readiness/markdown/internal/content"
	"github.com/readiness/readiness/page"
)

// Content is the main content of one page. It is immutable and safe for concurrent use.
type Content struct {
	page  *page.Page
	part  content.Part
	limit string
}

// Extract finds the main content of p. The only error is that of ctx.
//
// A page whose tree is unsafe to build (see [page.Page.Document]) gives all its
// visible text instead, a paragraph a line, and [Content.Limit] says why.
func Extract(ctx context.Context, p *page.Page) (*Content, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	document, err := p.Document()
	if err != nil {
		return &Content{page: p, limit: strings.TrimPrefix(err.Error(), "page: ")}, nil
	}
	body, err := content.Read(ctx, document.Get(0))
	if err != nil {
		return nil, err
	}
	return &Content{page: p, part: content.Main(body, factsOf(p)), limit: p.Limit()}, nil
}

// Markdown returns the content as Markdown, which is empty or ends in a line break.
// Addresses are absolute if the page has one.
func (c *Content) Markdown() string { return c.write(false) }

// Text returns the same content without markup, images or addresses.
func (c *Content) Text() string { return c.write(true) }

// Title returns the page's main heading, or else its <title>, as plain text on one line.
func (c *Content) Title() string {
	if c.part.Heading != nil {
		w := newWriter(c.page, true)
		if title := w.oneLine(c.part.Heading, style{}); title != "" {
			return title
		}
	}
	title, _ := c.page.Title()
	return title.Value
}

// Opening returns the first paragraphs of the content as plain text, a line each, until
// they come to 500 bytes. Headings, captions, code and tables are left out.
func (c *Content) Opening() string {
	const enough = 500
	if c.part.Root == nil {
		start, end := c.page.Main()
		return strings.TrimSpace(strings.ToValidUTF8(c.page.Text()[start:min(end, start+enough)], ""))
	}
	w := newWriter(c.page, true)
	var lines []string
	size := 0
	for n := range c.part.Root.Paragraphs() {
		line := w.oneLine(n, style{})
		if lines, size = append(lines, line), size+len(line); size >= enough {
			break
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Limit names what kept the page from being converted whole, or is "".
func (c *Content) Limit() string { return c.limit }

func (c *Content) write(plain bool) string {
	w := newWriter(c.page, plain)
	if c.part.Root == nil {
		for line := range strings.Lines(c.page.Text()) {
			w.paragraph(line, style{})
		}
		return w.finish()
	}
	w.out = make([]byte, 0, c.part.Root.Chars()*3/2)
	for _, n := range c.part.Lead {
		w.node(n, style{})
	}
	w.children(c.part.Root, style{})
	return w.finish()
}

var (
	threadPath  = regexp.MustCompile(`(?i)//(?:forums?|community|discuss\w*)\.|/(?:forums?|threads?|t|questions|discussions?|comments|issues)/|viewtopic|showthread|/item\?id=`)
	productPath = regexp.MustCompile(`(?i)/(?:dp|pdp|itm|product)/[^/]`)
	schemaType  = regexp.MustCompile(`"@type"\s*:\s*\[?\s*"(\w+)"`)
)

// factsOf reads what kind of page p says it is.
func factsOf(p *page.Page) content.Facts {
	kind, _ := p.Meta("og:type")
	facts := content.Facts{Thread: threadPath.MatchString(p.URL()), Product: strings.Contains(kind.Content, "product")}
	facts.Product = facts.Product || productPath.MatchString(p.URL())
	lists := false
	for script := range p.Scripts() {
		if script.Type != "application/ld+json" {
			continue
		}
		for _, m := range schemaType.FindAllStringSubmatch(script.Body, -1) {
			switch m[1] {
			case "DiscussionForumPosting", "QAPage":
				facts.Thread = true
			case "Product", "ProductGroup":
				facts.Product = true
			case "ItemList", "CollectionPage":
				lists = true
			case "Article", "NewsArticle", "BlogPosting":
				facts.Article = true
			}
		}
	}
	if _, dated := p.Meta("article:published_time"); dated {
		facts.Article = true
	}
	facts.Product = facts.Product && !facts.Article && !lists && kind.Content != "product.group"
	return facts
}
