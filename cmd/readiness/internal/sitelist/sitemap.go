package sitelist

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/readiness/readiness/sitemap"
)

// markupStart matches the start of XML or HTML, but not "<https://a.example>".
var markupStart = regexp.MustCompile(`^\x{FEFF}?\s*<(?:[?!]|[a-zA-Z]+(?::[a-zA-Z]+)?[\s>])`)

// isMarkup looks at no more than has arrived, since a list may be arriving slowly.
func isMarkup(in *bufio.Reader) bool {
	head, _ := in.Peek(in.Buffered())
	return markupStart.Match(head)
}

// readSitemap yields the pages of a sitemap or a feed.
func readSitemap(in *bufio.Reader, opts Options, yield func(Row, error) bool) error {
	// What a file is comes out only at its end, and the limit on entries bounds them.
	var entries []sitemap.Entry
	summary, err := sitemap.Read(context.Background(), in, sitemap.Options{Visit: func(e sitemap.Entry) bool {
		entries = append(entries, e)
		return true
	}})
	switch {
	case err != nil:
		return fmt.Errorf("the sitemap cannot be read: %w", err)
	case summary.Kind == sitemap.Index:
		return errors.New("this is a sitemap index, which lists other sitemaps; give one of those, or audit the site with --pages all")
	case summary.Kind == sitemap.Unknown:
		return errors.New("this is HTML, or XML that is no sitemap; save the list as CSV or plain text")
	case summary.Limit != "":
		return fmt.Errorf("the sitemap is too large (%s); split it", summary.Limit)
	}
	opts.Note("reading the pages of a sitemap; to judge them as one site, use audit --pages all")
	for _, e := range entries {
		row := Row{Line: e.Line, URL: e.Loc}
		if _, row.Err = judge(e.Loc); row.Err != nil {
			row.URL = excerpt(e.Loc)
		}
		if !yield(row, nil) {
			break
		}
	}
	return nil
}
