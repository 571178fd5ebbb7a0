package protocol

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/visit"
)

const markdownType = "text/markdown"

func markdownCheck() check.Check {
	return define(check.Info{
		ID: "PRO-06", Title: "Markdown delivery",
		Rule: "Asks for the audited page as Markdown, and for its announced twin or, if it is the root or a directory, its index.md. Pass: what comes is Markdown, and a negotiated reply has Vary: Accept. " +
			"Warn: a wrong media type, a missing charset, or cacheable HTML without Vary. Fail: cacheable Markdown without Vary, also in answer to a request for HTML; HTML labelled as Markdown; or a dead pointer. NA: no Markdown is offered.",
		Why:    "Without Vary, a cache gives the Markdown to browsers, or the HTML to agents.",
		Fix:    "Send Markdown as text/markdown; charset=utf-8. Where one address gives both forms, add Vary: Accept to both.",
		Source: "RFC 9110, section 12.5.5; RFC 7763; llmstxt.org",
	}, judgeMarkdown, nil)
}

// A remedy mends one kind of fault.
type remedy struct{ fix, example string }

var (
	addVary = remedy{
		"Where one address gives both HTML and Markdown, send Vary: Accept with both, then purge the caches in front of it.",
		"Vary: Accept",
	}
	labelMarkdown = remedy{
		"Send the Markdown with its media type and charset.",
		"Content-Type: text/markdown; charset=utf-8",
	}
	labelHTML = remedy{
		"Answer a request for Markdown with real Markdown. Until then, label the HTML as HTML.",
		"Content-Type: text/html",
	}
	mendLink = remedy{
		"Publish the Markdown, open to everyone, at the address that the page announces; or correct or remove that link.",
		`<link rel="alternate" type="text/markdown" href="TODO: the address of this page as Markdown">`,
	}
)

// A markdownReview keeps the remedy for the fault that its message will name.
type markdownReview struct {
	review
	forError, forWarning remedy
}

// mendedBy gives the remedy for what was found since the last call.
func (r *markdownReview) mendedBy(m remedy) {
	if r.Errors > 0 {
		r.forError = cmp.Or(r.forError, m)
	}
	if r.Warnings > 0 {
		r.forWarning = cmp.Or(r.forWarning, m)
	}
}

func judgeMarkdown(ctx context.Context, site *check.Site) (check.Result, error) {
	r := markdownReview{review: review{site: site}}
	page := site.Homepage(ctx)
	negotiated := sitedata.Sampled(site.Files(ctx, sitedata.MarkdownQuery())[0])
	markChallenge(ctx, site, &negotiated, true)
	r.readNegotiated(ctx, page.File, negotiated)

	home, err := announcements(ctx, site)
	twins := home.twins
	if index := sitedata.IndexTwin(ctx, site); len(twins) == 0 && index != "" {
		twins = []lead{{url: index, postdatesRecordings: index != "/index.md"}}
	}
	if r.offered || len(r.unread) > 0 { // the page may name itself, to announce negotiation
		twins = slices.DeleteFunc(slices.Clone(twins), func(l lead) bool { return l.url == page.URL })
	}
	for i, file := range get(ctx, site, twins) {
		r.readTwin(ctx, twins[i], file)
		r.mendedBy(mendLink)
	}
	r.unread = append(r.unread, home.unread...)
	result := r.result("The Markdown version", "The page is not offered as Markdown.")
	chosen := cmp.Or(r.forError, r.forWarning)
	result.Fix, result.Example = chosen.fix, chosen.example
	return result, err
}

func (r *markdownReview) readNegotiated(ctx context.Context, page, file check.File) {
	mediaType := file.MediaType()
	same := file.Body != "" && strings.HasPrefix(page.Body, file.Body)
	otherText := !same && (mediaType == "text/plain" || mediaType == "text/x-markdown")
	switch {
	case file.Status == http.StatusOK && mediaType == markdownType && sniff.IsHTML(file.Body):
		r.offered = true
		r.failAt(header(file, "Content-Type"), "the reply is labelled text/markdown, but is HTML")
		r.mendedBy(labelHTML)
	case !file.Found:
		file.Problem = "asked for Markdown: " + file.Problem
		r.arrived(lead{}, file)
	case mediaType != markdownType && (!otherText || isStrayText(ctx, r.site, file, hasHeading(file.Body))):
		r.dismiss(lead{}, file, "something other than Markdown")
	default:
		r.fresh(file)
		r.describe(header(file, "Content-Type"), "the page as Markdown on request")
		r.labelled(file, markdownType)
		r.requireCharset(file)
		r.mendedBy(labelMarkdown)
		switch {
		case page.MediaType() == markdownType:
			r.readMarkdownForHTML(page)
		case !same:
			r.requireVary(ctx, page, file)
		}
		r.mendedBy(addVary)
	}
}

// readMarkdownForHTML judges Markdown that came when HTML was asked for, as it does
// from a cache that an agent's request has filled.
func (r *markdownReview) readMarkdownForHTML(page check.File) {
	const fault = "a request for HTML got Markdown, and Vary does not name Accept"
	switch {
	case variesByAccept(page.Header), sitedata.PathEnds(page.URL, ".md", ".markdown", ".txt"): // a file has one form
	case readCaching(page.Header).private:
		r.warnAt(header(page, "Vary"), fault)
	default:
		r.failAt(header(page, "Vary"), fault+", so a cache may be giving it to browsers")
	}
}

func (r *markdownReview) requireVary(ctx context.Context, page, file check.File) {
	if len(file.Via()) > 0 { // the choice was made by the redirect
		query := sitedata.MarkdownQuery()
		query.MaxRedirects = -1
		if reply, err := r.site.Fetch(ctx, query); err == nil {
			file.Reply = reply
		}
	}
	caching := readCaching(file.Header)
	temporary := file.Status == http.StatusFound || file.Status == http.StatusSeeOther || file.Status == http.StatusTemporaryRedirect
	switch {
	case variesByAccept(file.Header):
	case caching.private || temporary && caching.seconds == 0:
		r.warnAt(header(file, "Vary"), "Vary does not name Accept, which is safe only while the reply stays out of caches")
	default:
		r.failAt(header(file, "Vary"), "Vary does not name Accept, so a cache may give the Markdown to browsers")
	}
	caching = readCaching(page.Header)
	if cacheable := !caching.private && caching.seconds > 0; cacheable && !variesByAccept(page.Header) {
		r.warnAt(header(page, "Vary"), "the HTML can be cached and its Vary does not name Accept, so a cache may give it to agents")
	}
}

func (r *markdownReview) readTwin(ctx context.Context, l lead, file check.File) {
	if file = sitedata.Sampled(file); !file.Inconclusive {
		file.Cut = nil // its start is enough
	}
	if !r.arrived(l, file) {
		return
	}
	mediaType := file.MediaType()
	switch {
	case !sniff.IsText(file.Body), isStrayText(ctx, r.site, file, mediaType == markdownType || hasHeading(file.Body)):
		r.dismiss(l, file, "something other than Markdown")
		return
	case mediaType != "text/plain":
		r.labelled(file, markdownType)
	}
	r.fresh(file)
	r.requireCharset(file)
	r.mendedBy(labelMarkdown)
	r.describe(check.Evidence{URL: file.URL}, "a Markdown twin of the page")
}

func hasHeading(text string) bool {
	return strings.HasPrefix(text, "#") || strings.Contains(text, "\n#")
}

func (r *review) requireCharset(file check.File) {
	if visit.IsFromFolder(file.Reply) {
		return
	}
	if !strings.Contains(strings.ToLower(file.Header.Get("Content-Type")), "charset=") && strings.ContainsFunc(file.Body, func(c rune) bool { return c > '~' }) {
		r.warnAt(header(file, "Content-Type"), "the text is not plain ASCII and its Content-Type names no charset")
	}
}

func variesByAccept(h fetch.Header) bool {
	for name := range strings.SplitSeq(strings.Join(h.Values("Vary"), ","), ",") {
		if name = strings.TrimSpace(name); name == "*" || strings.EqualFold(name, "Accept") {
			return true
		}
	}
	return false
}

// caching is what Cache-Control says.
type caching struct {
	public  bool
	private bool // a shared cache may not reuse the reply as it is
	maxAge  int
	seconds int // the longer of max-age and s-maxage
}

func readCaching(h fetch.Header) (c caching) {
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(h.Values("Cache-Control"), ",")), ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(directive), "=")
		n, _ := strconv.Atoi(strings.Trim(value, `"`))
		switch name {
		case "public":
			c.public = true
		case "private", "no-store", "no-cache":
			c.private = c.private || value == "" // with a value, it covers only the headers named
		case "max-age":
			c.maxAge, c.seconds = n, max(c.seconds, n)
		case "s-maxage":
			c.seconds = max(c.seconds, n)
		}
	}
	return c
}
