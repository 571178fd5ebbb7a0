// Package sizelimit shares out the memory of one audit. A site can point at some
// eighty documents, so not every one may be as large as the largest. Each share
// follows from the limits and the homepage alone, never from what arrived first.
package sizelimit

import "github.com/readiness/readiness/fetch"

// Card bounds a document that is small by nature, such as an agent card.
func Card(l fetch.Limits) int64 { return part(l.FileBytes, 8, 256<<10) }

// Metadata bounds an OAuth document, of which there can be thirty.
func Metadata(l fetch.Limits) int64 { return part(l.FileBytes, 32, 64<<10) }

// ForeignRobots bounds the robots.txt of an origin other than the site's.
func ForeignRobots(l fetch.Limits) int64 { return part(l.RobotsBytes, 10, 50<<10) }

// Page bounds a page other than the homepage: a third of what the homepage leaves
// of PageBytes, rounded up to whole mebibytes.
func Page(l fetch.Limits, homeBytes int) int64 {
	third := (l.PageBytes - int64(homeBytes)) / 3
	return min(l.PageBytes, max((third+mebibyte-1)/mebibyte, 1)*mebibyte)
}

// File bounds a large document that the site points at. A homepage of more than 2 MiB
// and an eighth of PageBytes leaves it a quarter of FileBytes.
func File(l fetch.Limits, homeBytes int) int64 {
	if int64(homeBytes) <= max(l.PageBytes/8, 2*mebibyte) {
		return l.FileBytes
	}
	return part(l.FileBytes, 4, 512<<10)
}

// Index bounds the index-ai index that an audit reads beside everything else.
func Index(l fetch.Limits, homeBytes int) int64 { return 2 * max(Page(l, homeBytes), mebibyte) }

const mebibyte = 1 << 20

// part grows with a limit that is raised, and falls below usual only to the limit itself.
func part(limit, divisor, usual int64) int64 { return min(limit, max(limit/divisor, usual)) }
