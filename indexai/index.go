package indexai

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/prose"
)

const (
	maxIndexBytes = 32 << 20 // of all pages together
	maxNodes      = 100_000
	maxPageSize   = 200
	maxPages      = 10_000
	// maxSampledPages keeps a quick look quick, and still holds maxNodes.
	maxSampledPages = maxNodes / maxPageSize
	// maxPagingBytes bounds the pages' URLs, which are kept to resolve llm_url.
	maxPagingBytes = 4 << 20

	advisedIndexBytes = 100 << 10
	advisedPageBytes  = 2 << 20
	// nodeBytes is less than a usual node takes.
	nodeBytes = 256

	expectedWithinLimits = "an index of at most 32 MiB and 100,000 nodes"
	expectedWithinAudit  = "a smaller index in an audit; indexai.Validate and \"readiness indexai\" read up to 32 MiB and 100,000 nodes"
)

// An indexPage is one document of the index.
type indexPage struct {
	address string
	url     *url.URL // nil if there are only bytes
	total   jsonview.Value
}

// An index gathers the nodes of all pages.
type index struct {
	v       *validation
	l       *findingLog
	summary *IndexSummary
	pages   []*indexPage
	nodes   []node
	byID    map[string]int32
	bytes   int
	// gaps is true if some of the nodes could not be read.
	gaps bool
	// offset and limit are those of the page to ask for next.
	offset, limit int64
}

func (v *validation) newIndex(l *findingLog) *index {
	return &index{v: v, l: l, summary: &IndexSummary{Generated: []string{}}, byID: map[string]int32{}}
}

// fetchIndex reads the index that m declares. It returns nil if no page was served.
func (v *validation) fetchIndex(l *findingLog, m *manifest, allowed *scope) *index {
	first, err := resolve(m.url, m.index.Text())
	if refused(l, m.at(m.index), err) {
		return nil
	}
	x, pageLimit := v.newIndex(l), maxPages
	if v.Sample > 0 {
		pageLimit = maxSampledPages
	}
	for address, urlBytes := first.String(), 0; ; address = pageURL(first, x.limit, x.offset) {
		if len(x.pages) == pageLimit || urlBytes > maxPagingBytes {
			x.overLimit(address, "more than the limit of "+prose.Count(len(x.pages), "page"))
			break
		}
		q := allowed.query(address)
		q.MaxBytes = int64(x.v.indexBytes-x.bytes) + 1
		reply, err := allowed.Session.Do(v.ctx, q)
		if !allowed.served(l, indexFound, m.at(m.index), address, reply, err) {
			x.gaps = true
			break
		}
		judgeMediaType(l, indexMediaType, place{url: reply.URL}, reply, "application/json")
		judgeCORS(l, indexDelivery, reply)
		p := &indexPage{address: reply.URL}
		if p.url, err = url.Parse(reply.URL); err != nil || !x.fits(p, len(reply.Body)) {
			break
		}
		if reply.Cut != nil {
			x.gaps = true
			l.addCause(indexFound, place{url: reply.URL}, cutCause(reply.Cut), "the whole index")
			break
		}
		if urlBytes += len(reply.URL); !x.readPage(p, reply.Body) {
			break
		}
	}
	if len(x.pages) == 0 {
		return nil
	}
	x.summary.URL = cleanURL(x.pages[0].address)
	return x
}

func pageURL(first *url.URL, limit, offset int64) string {
	u, query := *first, first.Query()
	query.Set("limit", strconv.FormatInt(limit, 10))
	query.Set("offset", strconv.FormatInt(offset, 10))
	u.RawQuery = query.Encode()
	return u.String()
}

func (v *validation) readIndexFiles(files [][]byte) *index {
	x := v.newIndex(v.findingLog)
	for i, file := range files {
		p := &indexPage{address: "index"}
		if len(files) > 1 {
			p.address += " page " + strconv.Itoa(i+1)
		}
		if !x.fits(p, len(file)) {
			break
		}
		more, given := x.readPage(p, string(file)), i+1 < len(files)
		if more != given && !x.gaps {
			x.gaps = true
			x.l.add(paging, place{url: p.address}, prose.Count(len(files), "page"), "next_offset to be null on the last of them, and on no other")
		}
		if !more {
			break
		}
	}
	return x
}

// fits charges a page to the limit on size, and reports whether it is within it.
func (x *index) fits(p *indexPage, size int) bool {
	if x.bytes += size; x.bytes > x.v.indexBytes {
		x.overLimit(p.address, fmt.Sprintf("more than the limit of %d MiB", x.v.indexBytes>>20))
	}
	return x.bytes <= x.v.indexBytes
}

func (x *index) overLimit(address, found string) {
	x.gaps = true
	expected := expectedWithinLimits
	if x.v.indexBytes < maxIndexBytes {
		expected = expectedWithinAudit
	}
	x.l.addCause(indexFound, place{url: address}, cause{found, true}, expected)
}

// readPage judges a page and its nodes, and reports whether another follows.
func (x *index) readPage(p *indexPage, body string) (more bool) {
	x.pages = append(x.pages, p)
	root, ok := x.v.parseObject(x.l, indexJSON, p.address, body)
	if !ok {
		x.gaps = true
		return false
	}
	c, top := &fieldCheck{findingLog: x.l, rule: indexFields, url: p.address}, root.Fields()
	paged := len(x.pages) > 1 || top.Get("offset").Exists() || top.Get("limit").Exists() || top.Get("next_offset").Exists()
	x.judgeHead(c, p, &top, paged, len(body))
	x.v.scanJSON(c, root)
	if offset, ok := top.Get("offset").Int(); len(x.pages) > 1 && (ok && offset < x.offset || !ok && !top.Get("next_offset").Exists()) {
		// A static host ignores the query. The nodes came before, and are no duplicates.
		c.advise(paging, false, top.Get("offset"), fmt.Sprintf("%d, as was asked for", x.offset))
		x.gaps = true
		return false
	}
	count, whole := x.readNodes(c, p, top.Get("nodes"))
	if x.gaps = x.gaps || !whole; !paged {
		return false
	}
	return x.judgePaging(c, &top, count, whole)
}

func (x *index) judgeHead(c *fieldCheck, p *indexPage, top *jsonview.Fields, paged bool, size int) {
	if generated := top.Get("generated"); c.need(generated, aTime) {
		if times, text := x.summary.Generated, cleanName(generated.Text()); len(times) < maxListed && !slices.Contains(times, text) {
			x.summary.Generated = append(x.summary.Generated, text)
		}
	}
	c.need(top.Get("spec_version"), aVersion)
	c.may(top.Get("$schema"), aString)
	p.total = top.Get("total_nodes")
	c.may(p.total, aCount)
	c.may(top.Get("returned_nodes"), aCount)
	c.may(top.Get("offset"), aCount)
	c.may(top.Get("limit"), aPositive)
	c.may(top.Get("next_offset"), anOffset)
	c.advise(noPagesArray, !anArray.fits(top.Get("pages")), top.Get("pages"), "no such field")
	advised, expected := advisedPageBytes, "a page of at most 2 MiB"
	if !paged {
		advised, expected = advisedIndexBytes, "at most 100 KiB, or pages"
		c.advise(advisedFields, p.total.Exists(), p.total, "the number of nodes")
	}
	c.check(indexDelivery, size <= advised, place{url: p.address}, prose.Count(size, "byte"), expected)
}

func (x *index) readNodes(c *fieldCheck, p *indexPage, nodes jsonview.Value) (count int64, whole bool) {
	if !c.need(nodes, anArray) {
		return 0, false
	}
	most := min(maxNodes, x.v.indexBytes/nodeBytes/1000*1000)
	for value := range nodes.Elements() {
		if len(x.nodes) == most {
			x.overLimit(p.address, fmt.Sprintf("more than the limit of %d,000 nodes", most/1000))
			return count, false
		}
		if len(x.nodes) == cap(x.nodes) { // append's small steps would leave four times the list as garbage
			x.nodes = slices.Grow(x.nodes, min(len(x.nodes)+1, most-len(x.nodes)))
		}
		x.nodes = append(x.nodes, x.readNode(*c, p, value))
		count++
	}
	return count, true
}

// judgePaging reports whether there is a next page that can be asked for.
func (x *index) judgePaging(c *fieldCheck, top *jsonview.Fields, count int64, counted bool) (more bool) {
	for _, name := range []string{"offset", "limit", "next_offset", "total_nodes", "returned_nodes"} {
		c.advise(paging, top.Get(name).Exists(), top.Get(name), "all five paging fields on every page")
	}
	if returned := top.Get("returned_nodes"); counted && aCount.fits(returned) {
		n, _ := returned.Int()
		c.advise(paging, n == count, returned, fmt.Sprintf("%d, the number of nodes on this page", count))
	}
	x.limit, _ = top.Get("limit").Int()
	c.advise(paging, x.limit <= maxPageSize, top.Get("limit"), "at most 200")
	offset, _ := top.Get("offset").Int()
	total, _ := top.Get("total_nodes").Int()
	next := top.Get("next_offset")
	if next.Kind() == jsonview.Null {
		// The declared URL may be that of a later page.
		x.gaps = x.gaps || len(x.pages) == 1 && offset > 0 && count < total
		return false
	}
	at := max(offset, x.offset)
	x.offset, more = next.Int()
	more = more && c.advise(paging, x.offset > at, next, fmt.Sprintf("more than %d, or null", at)) && x.limit >= 1 && counted
	x.gaps = x.gaps || !more
	return more
}

// judgeWhole applies the rules that need every page.
func (x *index) judgeWhole() {
	x.summary.Pages, x.summary.Nodes, x.summary.Complete = len(x.pages), len(x.nodes), !x.gaps
	if x.v.report.Index = x.summary; x.gaps {
		return
	}
	x.l.check(someNode, len(x.nodes) > 0, place{url: x.pages[0].address}, "no node", "at least one")
	expected := strconv.Itoa(len(x.nodes))
	for _, p := range x.pages {
		if total, _ := p.total.Int(); aCount.fits(p.total) {
			x.l.check(totalNodes, total == int64(len(x.nodes)), place{url: p.address, value: p.total}, "", expected)
		}
	}
	if len(x.nodes) > 0 && !x.l.broken(uniqueIDs) {
		x.v.report.Graph = x.judgeGraph()
		x.v.sawGraph = x.v.report.Graph.Attempted
	}
}
