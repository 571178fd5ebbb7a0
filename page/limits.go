package page

import (
	"cmp"
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// Each limit is far above what an honest page of 10 MiB needs. Together they
// bound what a hostile one can make a Page hold.
const (
	maxSource    = 256 << 20
	maxDecoded   = 16 << 20 // for a source that grows in decoding
	maxCaption   = 1 << 10  // the text of one link or heading
	maxLineMarks = 500_000  // then lines are only sampled
)

// A limit is the most that is kept of something, with what Page.Limit says of it.
type limit struct {
	most   int
	phrase string
}

var (
	sourceLimit      = limit{maxSource, "a source too long once decoded"}
	textLimit        = limit{12 << 20, "more than 12 MiB of text"}
	linkTextLimit    = limit{6 << 20, "more than 6 MiB of link text"}
	headingTextLimit = limit{2 << 20, "more than 2 MiB of heading text"}
	baseLimit        = limit{2 << 10, "a base URL of more than 2 KiB"} // it is copied into each link that is resolved
	depthLimit       = limit{10_000, "elements nested more than 10,000 deep"}
	tagNameLimit     = limit{5_000, "more than 5,000 different tag names"}
	edgeLimit        = limit{500_000, "more than 500,000 inline tags inside words"}
	stretchLimit     = limit{250_000, "more than 250,000 pieces of code or struck-out text"}
	itemLimit        = limit{20_000, "more than 20,000 elements of Microdata or RDFa"}
	idLimit          = limit{250_000, "more than 250,000 ids"}
	linkLimit        = limit{200_000, "more than 200,000 links"}
	headingLimit     = limit{100_000, "more than 100,000 headings"}
	controlLimit     = limit{50_000, "more than 50,000 form controls"}
	labelLimit       = limit{50_000, "more than 50,000 labels"}
	timeLimit        = limit{50_000, "more than 50,000 time elements"}
	metaLimit        = limit{25_000, "more than 25,000 meta elements"}
	relationLimit    = limit{25_000, "more than 25,000 link elements"}
	scriptLimit      = limit{25_000, "more than 25,000 scripts"}
	formLimit        = limit{25_000, "more than 25,000 forms"}
	frameLimit       = limit{25_000, "more than 25,000 frames"}
	navLimit         = limit{25_000, "more than 25,000 nav elements"}
	// Repairing misnested tags is the one part of HTML parsing that is not linear.
	// A page may take this many steps for it, and one more for each byte.
	repairLimit = limit{4 << 20, "too many misnested tags to repair"}
)

// clipNULs cuts a source that would pass most bytes if each NUL in it became
// U+FFFD, as those in attributes do.
func clipNULs(source string, most int) string {
	if 3*len(source) <= most {
		return source
	}
	for end, size := 0, 0; end < len(source); {
		piece := htmlscan.Piece(source[end:])
		if size += len(piece) + 2*strings.Count(piece, "\x00"); size > most {
			return source[:end]
		}
		end += len(piece)
	}
	return source
}

// hit records a limit, unless an earlier one has been.
func (p *Page) hit(phrase string) { p.limit = cmp.Or(p.limit, phrase) }

// add appends item to list, or records the limit if the list is full. It returns
// the item's number, counted from 1, or 0.
func add[T any](p *Page, list *[]T, item T, l limit) int32 {
	if len(*list) >= l.most {
		p.hit(l.phrase)
		return 0
	}
	*list = append(grown(*list, 1, l.most), item)
	return int32(len(*list))
}

// grown makes room for n more items by doubling, up to most. Left to itself,
// append grows a large slice in small steps, and leaves four times it as garbage.
func grown[T any](list []T, n, most int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return append(make([]T, 0, max(min(2*cap(list)+8, most), len(list)+n)), list...)
}
