// Package sitelist reads lists of sites as people save them: one URL a line, or
// a column of a table, in any common encoding, or a sitemap. A list is streamed.
package sitelist

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/readiness/readiness/internal/text/safetext"
)

// A Row is a row of a list that names a site, or should have.
type Row struct {
	// Line is where the row starts, from 1.
	Line int
	// URL is as it was written. In a bad row it is an excerpt, with no password.
	URL string
	// Err says why the row names no site.
	Err error
	// Columns are the rest of a table's row. All rows of a list have the same names.
	Columns []Column
}

// Options configure Read.
type Options struct {
	// Column names the column of URLs by its heading, or by its number from 1. If it
	// is empty the column is found by its content and heading.
	Column string
	// Note, if set, is told what was guessed or passed over.
	Note func(text string)
}

// Read yields the rows of a list, less headings, comments and blank rows. An error
// is the last thing yielded: r failed, or is no list, or its column is in doubt.
//
// A plain list is yielded as its lines arrive. A table's first rows wait until
// enough of it has arrived to tell its layout.
func Read(r io.Reader, opts Options) iter.Seq2[Row, error] {
	if opts.Note == nil {
		opts.Note = func(string) {}
	}
	return func(yield func(Row, error) bool) {
		if err := read(r, opts, yield); err != nil {
			yield(Row{}, err)
		}
	}
}

func read(r io.Reader, opts Options, yield func(Row, error) bool) error {
	source, err := openLines(r)
	if err != nil {
		return err
	}
	if isMarkup(source.in) {
		return readSitemap(source.in, opts, yield)
	}
	table, err := detect(source, strings.TrimSpace(opts.Column))
	if err != nil {
		return err
	}
	if table.delimiter != 0 {
		opts.Note("reading the URLs in " + table.describe())
	}
	others := table.otherColumns(parse(source.ahead, table.delimiter))
	guessed, keptComma := false, false
	for rec := range source.records(table.delimiter) {
		row, meant := table.row(rec)
		if !meant {
			// A header goes unremarked if it is plainly one, or was named above.
			if rec.number <= table.headingsEnd && (rec.number != table.headerLine || table.delimiter == 0 && headerRank(table.header) < exactRank) {
				opts.Note(fmt.Sprintf("line %d is taken as a heading: %s", rec.number, safetext.Quote(row.URL)))
			}
			continue
		}
		if rec.legacy && row.Err == nil && !guessed && !isASCII(row.URL) {
			guessed = true
			opts.Note(fmt.Sprintf("line %d is not UTF-8, and is read as Windows-1252: %s; if that is wrong, save the list as UTF-8", rec.number, safetext.Quote(row.URL)))
		}
		if table.delimiter == 0 && row.Err == nil && !keptComma && strings.Contains(row.URL, ",") {
			keptComma = true
			opts.Note(fmt.Sprintf("the comma in line %d is taken as part of its URL; if the list is a table, give --column 1", rec.number))
		}
		if row.Columns = columnsOf(rec, others); !yield(row, nil) {
			return nil
		}
	}
	return source.err
}

// row reads a record, and reports whether it was meant to name a site.
func (l layout) row(rec record) (row Row, meant bool) {
	if rec.tooLong {
		return Row{Line: rec.number, URL: excerpt(rec.text), Err: fmt.Errorf("the line is longer than %d KiB", maxLineBytes>>10)}, true
	}
	text := l.cell(rec)
	if text == "" {
		row = Row{Line: rec.number, URL: excerpt(rec.text), Err: fmt.Errorf("there is no URL in %s", l.describe())}
		return row, rec.number > l.headingsEnd
	}
	_, err := judge(text)
	if err == nil {
		return Row{Line: rec.number, URL: text}, rec.number > l.headerLine || l.delimiter == 0 && rec.number < l.headerLine
	}
	// Lists that were joined repeat their header.
	isHeading := strings.EqualFold(text, l.header) || rec.number <= l.headingsEnd && !attemptsURL(text)
	return Row{Line: rec.number, URL: excerpt(text), Err: err}, !isHeading
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > '~' })
}
