package page

import (
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// Each limit is far above what an honest page of 10 MiB needs. Together they
// bound what a hostile one can make a Page hold.
const (
	maxSource      = 256 << 20
	maxDecoded     = 16 << 20 // for a source that grows in decoding
	maxText        = 12 << 20
	maxLinkText    = 6 << 20
	maxHeadingText = 2 << 20
	maxCaption     = 1 << 10 // the text of one link or heading
	maxBase        = 2 << 10 // copied into each link that is resolved
	maxDepth       = 10_000
	maxKinds       = 5_000
	maxEdges       = 500_000
	maxLineMarks   = 500_000 // then lines are only sampled
	maxIDs         = 250_000
	maxLinks       = 200_000
	maxHeadings    = 100_000
	maxMany        = 50_000 // controls, labels, times
	maxFew         = 25_000 // meta and link elements, scripts, forms, frames, navs
)

// What Page.Limit says of each.
const (
	limitSource      = "a source too long once decoded"
	limitText        = "more than 12 MiB of text"
	limitLinkText    = "more than 6 MiB of link text"
	limitHeadingText = "more than 2 MiB of heading text"
	limitBase        = "a base URL of more than 2 KiB"
	limitDepth       = "elements nested more than 10,000 deep"
	limitKinds       = "more than 5,000 different tag names"
	limitEdges       = "more than 500,000 inline tags inside words"
	limitIDs         = "more than 250,000 ids"
	limitLinks       = "more than 200,000 links"
	limitHeadings    = "more than 100,000 headings"
	limitControls    = "more than 50,000 form controls"
	limitLabels      = "more than 50,000 labels"
	limitTimes       = "more than 50,000 time elements"
	limitMetas       = "more than 25,000 meta elements"
	limitRelations   = "more than 25,000 link elements"
	limitScripts     = "more than 25,000 scripts"
	limitForms       = "more than 25,000 forms"
	limitFrames      = "more than 25,000 frames"
	limitNavs        = "more than 25,000 nav elements"
	limitRepairs     = "too many misnested tags to repair"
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
func (p *Page) hit(limit string) {
	if p.limit == "" {
		p.limit = limit
	}
}

// add appends item to list, or records the limit if the list is full. It returns
// the item's number, counted from 1, or 0.
func add[T any](p *Page, list *[]T, item T, most int, limit string) int32 {
	if len(*list) >= most {
		p.hit(limit)
		return 0
	}
	*list = append(grown(*list, 1, most), item)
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
