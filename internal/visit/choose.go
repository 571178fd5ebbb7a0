package visit

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
)

// How many pages of a group a sample reads.
const (
	perGroup            = 5
	perDisagreeingGroup = 15
	perFlatGroup        = 40 // flat paths hide many templates, and the lone pages
	linkedFirst         = 20 // of those, the ones that the given page links to
	// besideCrawl is kept of a sample's requests for the checks of the given page and the root files.
	besideCrawl   = 70
	maxTriedFiles = 10_000
)

// A candidate is a page that could be read next. Lower fields go first.
type candidate struct {
	record *Record
	tier   int // listed pages, then linked ones
	turn   int // every group has its first turn before any has its second
	size   int // negated, so that larger groups go first
}

// nextRound chooses the pages to read next.
func (c *crawl) nextRound() []*Record {
	room := c.room()
	if round := c.takeRedirected(room); len(round) > 0 {
		return round
	}
	c.waiting = slices.DeleteFunc(c.waiting, func(r *Record) bool { return r.asked || r.cut })
	if room <= 0 || len(c.waiting) == 0 {
		return nil
	}
	// Half is kept for the groups that this round's links will show.
	share := min(room, max(room/2, 16))
	candidates := c.candidates(len(c.waiting) > share)
	if slices.ContainsFunc(candidates, func(one candidate) bool { return !isLinkedFacet(one.record) }) {
		candidates = slices.DeleteFunc(candidates, func(one candidate) bool { return isLinkedFacet(one.record) })
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.tier-b.tier, a.turn-b.turn, a.size-b.size)
	})
	round := make([]*Record, min(share, len(candidates)))
	for i := range round {
		round[i] = candidates[i].record
	}
	return round
}

func isLinkedFacet(r *Record) bool { return !r.listed && IsFacet(r.URL) }

// room is how many more pages may be read.
func (c *crawl) room() int {
	room := c.pages.Limit() - c.audited
	if !c.pages.Sample {
		// Redirects and files that look like pages must not make a small audit long.
		return min(room, 4*c.pages.Limit()+maxSitemaps-c.requests)
	}
	const keptForLinks, firstGuess = 20, 3
	cost := firstGuess
	if c.audited > 1 {
		cost = max((c.pageRequests+c.audited-2)/(c.audited-1), 1)
	}
	return min(room, (c.requestsLeft()-keptForLinks)/cost)
}

func (c *crawl) requestsLeft() int { return sampleRequests - besideCrawl - c.requests }

func (c *crawl) takeRedirected(room int) (round []*Record) {
	for _, r := range c.redirected {
		if !r.asked && len(round) < room {
			r.asked, round = true, append(round, r)
		}
	}
	c.redirected = nil
	return round
}

// candidates gives each waiting page its turn in its group. Where all will be read,
// what has been read already does not matter, and is not looked at again.
func (c *crawl) candidates(scarce bool) (all []candidate) {
	known := c.waiting
	if c.pages.Sample || scarce {
		known = slices.DeleteFunc(slices.Clone(c.Records), func(r *Record) bool { return !r.IsPage() || r.State == Closed || r.cut })
	}
	for _, g := range groupByPath(c.Scope, known) {
		done := slices.DeleteFunc(slices.Clone(g.records), func(r *Record) bool { return !r.asked })
		waiting := c.inOrderOfChoice(g)
		if c.pages.Sample {
			waiting = waiting[:min(len(waiting), max(quota(g, done)-len(done), 0))]
		}
		for i, r := range waiting {
			one := candidate{record: r, turn: 4 * (len(done) + i), size: -len(g.records)}
			if g.flat {
				one.turn /= 4
			}
			if (c.pages.Sample || scarce) && c.isOtherEdition(r.URL) {
				one.turn = 3*one.turn + 10
			}
			if !r.listed && !c.pages.Sample {
				one.tier = 1
			}
			all = append(all, one)
		}
	}
	return all
}

func quota(g *pathGroup, done []*Record) int {
	switch {
	case g.flat:
		return perFlatGroup
	case slices.ContainsFunc(done, func(r *Record) bool { return r.verdict != done[0].verdict }):
		return perDisagreeingGroup
	}
	return perGroup
}

// inOrderOfChoice shuffles a group's unread pages by a hash of their paths, which
// spreads a sample over the group and keeps it much the same as the site grows.
func (c *crawl) inOrderOfChoice(g *pathGroup) []*Record {
	type ranked struct {
		record *Record
		rank   uint64
	}
	var list []ranked
	favoured := 0
	for _, r := range g.records {
		if r.asked {
			continue
		}
		hash := fnv.New32a()
		_, _ = hash.Write([]byte(Stem(r.URL)))
		class := uint64(2)
		inMenu := g.flat && len(r.LinkedFrom) > 0 && r.LinkedFrom[0].URL == c.Records[0].URL
		switch {
		case r.isStart || inMenu && favoured < linkedFirst && (r.listed || c.pages.Sample):
			class, favoured = 0, favoured+1
		case r.listed:
			class = 1
		}
		list = append(list, ranked{r, class<<32 | uint64(hash.Sum32()*0x9E3779B1)})
	}
	// Of /a/ and /a/index.html, the one that is read first gives the page its address.
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), len(a.record.URL)-len(b.record.URL)) })
	records := make([]*Record, len(list))
	for i, one := range list {
		records[i] = one.record
	}
	return records
}

// isOtherEdition holds for an address in another language or version than the given page.
func (c *crawl) isOtherEdition(address string) bool {
	return IsOtherEdition(address, c.Records[0].URL, c.language)
}

// IsOtherEdition reports whether address names a language or a version that a page
// at home, written in language, does not have.
func IsOtherEdition(address, home, language string) bool {
	edition, _ := Edition(address)
	if edition == "" {
		return false
	}
	own, _ := Edition(home)
	return slices.ContainsFunc(segments(edition), func(segment string) bool {
		isOurs := strings.Contains(own+"/", "/"+segment+"/")
		speaksOurs := own == "" && len(language) > 1 && strings.EqualFold(segment[:2], language[:2])
		return !isOurs && !speaksOurs
	})
}

// linksToTry chooses addresses that are only asked whether they answer: files, and
// in a sample the pages that it leaves out, the likeliest to be dead first.
func (c *crawl) linksToTry() []*Record {
	room := min(c.pages.Limit(), maxTriedFiles) - c.tried
	if c.pages.Sample {
		room = c.requestsLeft()
	} else if c.pages.Max == MaxPages {
		room += c.audited // a file for each page, as when llms.txt links to Markdown
	}
	round := c.takeRedirected(room)
	if len(round) == 0 {
		round = slices.DeleteFunc(slices.Clone(c.Records), func(r *Record) bool {
			isLink := r.Links > 0 || r.LLMSTxt.URL != "" || r.Sitemap.URL != "" && !r.IsPage()
			return r.asked || r.cut || r.State != Unread || !isLink || r.IsPage() && !c.pages.Sample
		})
		doubt := func(r *Record) int {
			switch {
			case r.Sitemap.URL != "":
				return 2
			case r.Links > 0:
				return 0
			}
			return 1
		}
		slices.SortStableFunc(round, func(a, b *Record) int { return cmp.Or(doubt(a)-doubt(b), b.Links-a.Links) })
		round = round[:min(len(round), max(room*3/4, min(room, 1), 0))] // the rest is for their redirects
	}
	c.tried += len(round)
	return round
}
