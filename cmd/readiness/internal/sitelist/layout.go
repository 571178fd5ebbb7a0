package sitelist

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	// sampleLines is how many lines with content decide the layout, and
	// maxSampleBytes how much may be held while looking for them.
	sampleLines    = 100
	maxSampleBytes = 1 << 20
	// maxHeadingRows is how far down a header may be.
	maxHeadingRows = 20
)

// A layout says where a list keeps its URLs.
type layout struct {
	delimiter byte // 0 in a plain list
	column    int
	header    string
	// headerLine is the header's, and headingsEnd the last that may be a title.
	headerLine, headingsEnd int
}

// A candidate is a layout with what the sample says for it.
type candidate struct {
	layout
	sites, weight int // how many of its cells name sites, and how surely in all
	hosts, roots  int // how many different hosts they name, and how many have no path
	headerRank    int
}

func (l layout) describe() string {
	if l.header == "" {
		return fmt.Sprintf("column %d", l.column+1)
	}
	return fmt.Sprintf("column %d (%s)", l.column+1, safetext.Quote(excerpt(l.header)))
}

// cell returns the text that should be the record's URL.
func (l layout) cell(rec record) string {
	if l.column >= len(rec.cells) {
		return ""
	}
	if l.delimiter != 0 {
		return clean(rec.cells[l.column])
	}
	// A line of a plain list may still have a stray delimiter, or a note after one.
	text := clean(strings.TrimRight(rec.text, delimiters+" "))
	if !strings.ContainsAny(text, delimiters) || likenessOf(text) != noSite && !strings.Contains(text, "/,") {
		return text
	}
	var sites []string
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(delimiters, r) }) {
		if part = clean(part); likenessOf(part) != noSite {
			sites = append(sites, part)
		}
	}
	if len(sites) == 1 && likenessOf(sites[0]) >= knownHost && !strings.Contains(text, "@") && !strings.HasPrefix(strings.ToLower(text), "www,") {
		return sites[0]
	}
	return text
}

// detect works out the layout from the first lines, and leaves them to be read.
func detect(source *lines, column string) (layout, error) {
	sample := takeSample(source)
	if source.err != nil && len(sample) == 0 {
		return layout{}, source.err
	}
	delimiter := findDelimiter(sample, column != "")
	rows := parse(sample, delimiter)
	candidates := survey(rows, delimiter)
	if column != "" && len(rows) > 0 {
		return named(rows, delimiter, column)
	}
	if len(candidates) == 0 {
		return weigh(rows, layout{}).layout, nil
	}
	return choose(candidates)
}

// sharesHost reports whether a column is shaped like profiles or map links, which
// differ in their paths. Websites differ in their hosts.
func (c candidate) sharesHost() bool { return c.hosts*2 <= c.sites }

func (c candidate) holdsWebsites() bool { return !c.sharesHost() && c.weight >= c.sites*int(knownHost) }

// choose returns the column that holds the sites, or an error if that is in doubt.
func choose(candidates []candidate) (layout, error) {
	inDoubt := func(a, b candidate) error {
		if a.column > b.column {
			a, b = b, a
		}
		return fmt.Errorf("both %s and %s hold URLs; choose one with --column", a.describe(), b.describe())
	}
	if slices.ContainsFunc(candidates, func(c candidate) bool { return c.holdsWebsites() && c.headerRank >= siteRank }) {
		candidates = slices.DeleteFunc(candidates, candidate.sharesHost)
	}
	// A heading decides, unless its column seldom holds a site.
	most := slices.MaxFunc(candidates, func(a, b candidate) int { return a.sites - b.sites }).sites
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.sites*4 < most })
	if websites := slices.IndexFunc(candidates, candidate.holdsWebsites); websites >= 0 {
		// A column headed "URL" may well be the pages of one site.
		pages := slices.IndexFunc(candidates, func(c candidate) bool { return c.sharesHost() && c.headerRank >= exactRank })
		if pages >= 0 {
			return layout{}, inDoubt(candidates[pages], candidates[websites])
		}
		candidates = slices.DeleteFunc(candidates, candidate.sharesHost)
	}
	better := func(a, b candidate) int { return cmp.Or(b.headerRank-a.headerRank, b.weight-a.weight) }
	slices.SortStableFunc(candidates, better)
	best := candidates[0]
	for _, other := range candidates[1:] {
		// Too few rows to show a shared host may still be profiles beside websites.
		rival := other.headerRank == best.headerRank && best.roots == 0 && other.roots == other.sites && other.holdsWebsites()
		if rival || better(best, other) == 0 {
			return layout{}, inDoubt(best, other)
		}
	}
	return best.layout, nil
}

// takeSample stops at once in a plain list, which may be arriving slowly.
func takeSample(source *lines) []line {
	size, plain := 0, true
	for i, filled := 0, 0; filled < sampleLines && size < maxSampleBytes; i++ {
		next, ok := source.peek(i)
		if !ok {
			break
		}
		size += len(next.text) + 16 // or blank lines would be free
		if isComment(next.text) || !isFilled(next.text) {
			continue
		}
		filled++
		if plain = plain && !strings.ContainsAny(next.text, delimiters); plain && likenessOf(clean(next.text)) >= knownHost {
			break
		}
	}
	return source.ahead
}

func parse(sample []line, delimiter byte) []record {
	return slices.Collect((&lines{ahead: slices.Clone(sample)}).records(delimiter))
}

// findDelimiter returns the delimiter that sets most sites apart from other cells,
// or 0 if the lines do as well whole. isTable says that the user named a column.
func findDelimiter(sample []line, isTable bool) (best byte) {
	whole := map[int]bool{} // by line, whether it is a URL as it stands
	for _, rec := range parse(sample, 0) {
		text := clean(rec.text)
		whole[rec.number] = likenessOf(text) != noSite && !strings.Contains(text, `"`)
	}
	most := 0
	for _, delimiter := range []byte(delimiters) {
		rows := parse(sample, delimiter)
		votes := 0
		for i, rec := range rows {
			hasSite := slices.ContainsFunc(rec.cells, func(cell string) bool { return likenessOf(clean(cell)) != noSite })
			switch {
			case len(rec.cells) == 1 && hasSite:
				votes--
			case len(rec.cells) == 1:
			case !hasSite:
				if i < maxHeadingRows && slices.ContainsFunc(rec.cells, func(cell string) bool { return headerRank(clean(cell)) >= exactRank }) {
					votes += sampleLines
				}
			case !whole[rec.number] || strings.HasSuffix(rec.cells[0], "/"):
				votes++
			// The delimiter may be part of the URL, as in /?size=2,3 and /road,gravel.
			case strings.Contains(rec.cells[0], "?"):
			case delimiter == ',' && !isTable && continuesPath(rec.cells[0], rec.cells[1]):
			case isTable || len(rows) > 1 && len(rec.cells) == len(rows[(i+1)%len(rows)].cells):
				votes++
			}
		}
		if votes > most {
			best, most = delimiter, votes
		}
	}
	return best
}

// continuesPath reports whether what follows a comma may be the rest of a URL's path.
// Another site is not, and nor is a count, unless it follows a number as in /@52.1,13.4.
func continuesPath(before, after string) bool {
	const digits = "0123456789"
	isCount := strings.Trim(after, digits+".") == "" && strings.TrimRight(before, digits) == before
	return !isCount && likenessOf(clean(after)) < knownHost
}

// survey weighs each column that holds a site.
func survey(rows []record, delimiter byte) (candidates []candidate) {
	var columns []int
	for _, rec := range rows {
		for i := range rec.cells {
			if likenessOf(layout{delimiter: delimiter, column: i}.cell(rec)) != noSite {
				columns = append(columns, i)
			}
		}
	}
	slices.Sort(columns)
	for _, i := range slices.Compact(columns) {
		candidates = append(candidates, weigh(rows, layout{delimiter: delimiter, column: i}))
	}
	return candidates
}

// weigh counts the sites in a column, and finds the rows above them that are headings.
func weigh(rows []record, l layout) candidate {
	c, start, hosts := candidate{layout: l}, -1, map[string]bool{}
	for i, rec := range rows {
		text := l.cell(rec)
		like, rank := likenessOf(text), 0
		if like == noSite && i < maxHeadingRows && !attemptsURL(text) {
			rank = headerRank(text)
		}
		// A header is above the sites, though a title above it may cite a URL.
		if c.sites == 0 && rank >= max(c.headerRank, 1) || c.sites == 1 && rank >= exactRank && c.headerRank < exactRank {
			c.header, c.headerLine, c.headerRank = text, rec.number, rank
		} else if like != noSite {
			if c.sites == 0 {
				start = i
			}
			c.sites, c.weight = c.sites+1, c.weight+int(like)
			u, _, _ := fetch.ParseURL(text)
			if hosts[weburl.Key(u.Hostname())+" "+u.Port()] = true; u.RequestURI() == "/" {
				c.roots++
			}
		}
	}
	c.headingsEnd, c.hosts = c.headerLine, len(hosts)
	if c.headerRank < exactRank && start > 0 && start <= maxHeadingRows {
		above := rows[start-1]
		c.headingsEnd = max(c.headingsEnd, above.number)
		if text := l.cell(above); c.header == "" && l.delimiter != 0 && text != "" && !attemptsURL(text) {
			c.header, c.headerLine = text, above.number
		}
	}
	return c
}

// named finds the column that the user asked for.
func named(rows []record, delimiter byte, column string) (layout, error) {
	widest := slices.MaxFunc(rows, func(a, b record) int { return len(a.cells) - len(b.cells) })
	if n, err := strconv.Atoi(column); err == nil {
		if n < 1 || n > len(widest.cells) {
			return layout{}, fmt.Errorf("there is no column %d; the columns run from 1 to %d", n, len(widest.cells))
		}
		return weigh(rows, layout{delimiter: delimiter, column: n - 1}).layout, nil
	}
	for _, rec := range rows[:min(len(rows), maxHeadingRows)] {
		for i, cell := range rec.cells {
			if strings.EqualFold(clean(cell), column) || strings.EqualFold(trim(cell), column) {
				return layout{delimiter, i, clean(cell), rec.number, rec.number}, nil
			}
		}
	}
	return layout{}, fmt.Errorf("no column is headed %s; line %d has %s", safetext.Quote(column), widest.number, safetext.Quote(excerpt(widest.text)))
}
