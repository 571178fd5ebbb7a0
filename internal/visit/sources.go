package visit

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/format/llmstxt"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/system/exchangeinfo"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/sitemap"
)

// How many of the files that list pages a crawl reads, in a sample and otherwise.
const (
	sampleSitemaps, maxSitemaps = 30, 1000
	sampleLLMSTxts, maxLLMSTxts = 10, 200
	filesAtOnce                 = 4
	// validatedEndpoints is what an audit asks of an agent index, which a sample pays for.
	validatedEndpoints = 50
)

// gatherSources adds the pages that the site lists and the caller names. Its requests
// overlap, and their outcomes are taken in a fixed order.
func (c *crawl) gatherSources() {
	home, limits := c.Records[0].URL, c.site.Session.Limits()
	var (
		team                task.Team
		missing, folderList fetch.Reply
		endpoints           []string
		llmsTxts            = c.atRoots("llms.txt")
		llmsReplies         []fetch.Reply
	)
	team.Go(func() {
		missing, _ = c.site.get(c.ctx, MissingQuery(strings.TrimSuffix(c.Scope.String(), "/"), limits))
	})
	team.Go(func() { llmsReplies = c.getAll(llmsTxts, false) })
	team.Go(func() { endpoints = c.readAgentIndex() })
	if IsFromFolder(c.site.Home.Reply) {
		q := fetch.Query{URL: c.Scope.String() + exchangeinfo.PageListName, MaxBytes: maxAddressTotal, Unshared: true}
		team.Go(func() { folderList, _ = c.site.get(c.ctx, q) })
	}
	team.Wait()
	c.examiner = NewExaminer(c.ctx, home, Missing{missing})

	c.listLLMSTxts(llmsTxts, llmsReplies)
	for _, ref := range c.pages.Start {
		if r := c.list(weburl.NewBase(home), ref); r != nil {
			r.isStart = true
		} else if c.ctx.Err() == nil {
			c.note("The start URL %s was left out: it is outside the scope or the patterns, or could act.", ref)
		}
	}
	c.listSitemaps()
	c.requests += min(len(endpoints), validatedEndpoints)
	for _, address := range endpoints {
		c.expect(pageOfMarkdown(address))
	}
	if folderList.Status == http.StatusOK {
		for name := range strings.Lines(folderList.Body) {
			c.expect(c.Scope.String() + strings.TrimSpace(name))
		}
	}
}

// atRoots returns a file's address at the root of the host, and under a sub-path too.
func (c *crawl) atRoots(name string) []string {
	return slices.Compact([]string{c.Scope.origin + "/" + name, c.Scope.String() + name})
}

// getAll returns an empty reply for a request that failed.
func (c *crawl) getAll(addresses []string, unshared bool) []fetch.Reply {
	replies := make([]fetch.Reply, len(addresses))
	var team task.Team
	for i, address := range addresses {
		team.Go(func() { replies[i], _ = c.site.get(c.ctx, fetch.Query{URL: address, Unshared: unshared}) })
	}
	team.Wait()
	return replies
}

// list returns the record of an address that a list gives, or nil if it is no page of the site.
func (c *crawl) list(base weburl.Base, ref string) *Record {
	if c.ctx.Err() != nil {
		return nil
	}
	u, err := base.Target(ref)
	if err != nil {
		return nil
	}
	address := c.locate(u)
	if address == "" || isErrorDocument(address) {
		return nil
	}
	r := c.add(address)
	if r != nil && !r.listed {
		r.listed = true
		c.listedPages++
	}
	return r
}

func (c *crawl) listLLMSTxts(addresses []string, replies []fetch.Reply) {
	room := maxLLMSTxts
	if c.pages.Sample {
		room = sampleLLMSTxts
	}
	var nested []string
	for len(replies) > 0 {
		for _, reply := range replies {
			for _, address := range c.listLLMSTxt(reply) {
				if !slices.Contains(addresses, address) && c.mayFetch(address) {
					if room--; room < 0 {
						c.PartialLLMSTxt = true
						break
					}
					addresses, nested = append(addresses, address), append(nested, address)
				}
			}
		}
		batch := nested[:min(len(nested), filesAtOnce)]
		replies, nested, c.requests = c.getAll(batch, true), nested[len(batch):], c.requests+len(batch)
	}
	for _, r := range c.Records {
		r.InLLMSTxt = c.llmsStems[Stem(r.URL)]
	}
}

// listLLMSTxt takes in one llms.txt, and returns the further ones that it links to.
func (c *crawl) listLLMSTxt(reply fetch.Reply) (nested []string) {
	c.PartialLLMSTxt = c.PartialLLMSTxt || IsBusy(reply.Status) || reply.Status == http.StatusOK && reply.Cut != nil
	isCatchAll := c.examiner.SameBytes(reply) || c.examiner.SameButForPath(reply.Body, weburl.Path(reply.URL))
	if reply.Status != http.StatusOK || strings.TrimSpace(reply.Body) == "" || sniff.IsHTML(reply.Body) || isCatchAll || slices.Contains(c.LLMSTxts, reply.URL) {
		return nil
	}
	c.LLMSTxts = append(c.LLMSTxts, reply.URL)
	file := llmstxt.Parse(c.ctx, reply.Body, reply.URL)
	c.PartialLLMSTxt = c.PartialLLMSTxt || file.Limit != ""
	for _, link := range file.Links {
		r := c.list(weburl.Base{}, link.URL)
		if r == nil || r.LLMSTxt.URL != "" {
			continue
		}
		r.LLMSTxt, c.llmsStems[Stem(r.URL)] = Place{reply.URL, link.Line}, true
		switch at, _ := splitAddress(r.URL); {
		case isNestedLLMSTxt(at):
			nested = append(nested, r.URL)
		case path.Ext(at) == ".md":
			c.expect(pageOfMarkdown(r.URL))
		}
	}
	return nested
}

// isNestedLLMSTxt holds for a further list of links, and not for the full text.
func isNestedLLMSTxt(at string) bool {
	name := path.Base(at)
	isFullText := strings.Contains(name, "full") || strings.Contains(name, "ctx") || strings.Contains(name, "small")
	return path.Ext(at) == ".txt" && strings.Contains(at, "llms") && !isFullText
}

// pageOfMarkdown returns the likely address of the page whose Markdown is at address.
func pageOfMarkdown(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if folder, ok := strings.CutSuffix(address, "/index.md"); ok {
		return folder + "/"
	}
	return strings.TrimSuffix(strings.TrimSuffix(address, "index.html.md"), ".md")
}

// expect notes a page that is likely to exist. It is looked for last, and only if no
// list or link has given it another address.
func (c *crawl) expect(address string) {
	if len(c.expected) < c.capacity && len(address) <= maxAddressBytes && c.expectedBytes < maxAddressTotal {
		c.expected, c.expectedBytes = append(c.expected, address), c.expectedBytes+len(address)
	}
}

// addExpected reports whether any of the expected pages was new.
func (c *crawl) addExpected() (added bool) {
	if len(c.expected) == 0 || c.hasStopped() {
		return false
	}
	known := make(map[string]bool, len(c.Records))
	for _, r := range c.Records {
		if !namesFile(r.URL) && !strings.Contains(r.URL, "?") {
			known[Stem(r.URL)] = true
		}
	}
	for _, address := range c.expected {
		if stem := Stem(address); !known[stem] && !namesFile(address) {
			if r := c.list(weburl.Base{}, address); r != nil {
				r.guessed, known[stem], added = true, true, true
			}
		}
	}
	c.expected = nil
	return added
}

// readAgentIndex returns the addresses of the content that index-ai lists.
func (c *crawl) readAgentIndex() (endpoints []string) {
	get := func(base, ref string, size int64) fetch.Reply {
		u, err := weburl.NewBase(base).Target(ref)
		if err != nil || ref == "" || !c.Scope.onHost(u) || CouldAct(u) {
			return fetch.Reply{}
		}
		reply, _ := c.site.get(c.ctx, fetch.Query{URL: u.String(), MaxBytes: size, Unshared: !strings.Contains(ref, "/.well-known/")})
		return reply
	}
	limits := c.site.Session.Limits()
	for _, address := range c.atRoots(".well-known/index-ai.json") {
		// What does not parse is the validator's to report.
		manifest, _ := jsondoc.Parse(address, get(address, address, sizelimit.Card(limits)).Body)
		reply := get(address, manifest.Get("access").Get("agent_index").Text(), sizelimit.Index(limits, len(c.site.Home.Reply.Body)))
		index, _ := jsondoc.Parse(reply.URL, reply.Body)
		base, room := weburl.NewBase(reply.URL), min(c.capacity, weburl.MostRefs(len(reply.URL)))
		for node := range index.Get("nodes").Items() {
			if room--; room < 0 || c.ctx.Err() != nil {
				break
			}
			ref := node.Get("content").Get("llm_url").Text()
			if ref == "" {
				continue
			}
			if endpoint, err := base.Text(ref); err == nil && len(endpoint) <= maxAddressBytes {
				endpoints = append(endpoints, strings.Clone(endpoint))
			}
		}
	}
	return endpoints
}

// listSitemaps takes in the sitemaps that have been read, and reads the rest.
func (c *crawl) listSitemaps() {
	walk := &sitemapWalk{session: c.site.Session, now: c.site.Now, claimed: map[string]bool{}}
	for _, m := range c.site.Sitemaps {
		walk.claimed[m.URL] = true
	}
	for line := range c.site.Robots.Rules.Lines("sitemap") {
		walk.add(c.site.Robots.URL, line.Value, Sitemap{DeclaredAt: line.Number})
	}
	if c.Scope.IsSubPath() {
		walk.add(c.Scope.String(), "sitemap.xml", Sitemap{})
		walk.add(c.Scope.String(), "sitemap-index.xml", Sitemap{})
	}
	room := min(max(c.pages.Limit(), sampleSitemaps), maxSitemaps)
	if c.pages.Sample {
		room = sampleSitemaps
	}
	var foreign foreignEntries
	for batch := c.site.Sitemaps; len(batch) > 0 && c.ctx.Err() == nil; {
		queued := len(walk.queue)
		for _, m := range batch {
			walk.addChildren(m, max(10*maxSitemaps-len(walk.claimed), 0))
		}
		if len(walk.queue) > queued {
			c.spread(walk.queue)
		}
		for i, m := range batch {
			// Each file gets its share of the room, so that the last are not crowded out.
			c.listSitemap(m, (c.capacity-len(c.Records))/(len(batch)-i+min(len(walk.queue), room)/2), &foreign)
		}
		batch = walk.read(c.ctx, min(len(walk.queue), room, filesAtOnce))
		room, c.requests = room-len(batch), c.requests+len(batch)
	}
	if len(walk.queue) > 0 && c.ctx.Err() == nil {
		c.Unlisted = true
		c.note("%s not read, so there are more pages than were found.", prose.Count(len(walk.queue), "further sitemap")+prose.Plural(len(walk.queue), " was", " were"))
	}
	if foreign.count > foreign.ours {
		c.note("The sitemap lists %s on another host, such as %s, which were left out. If this is a preview or a build folder, give that host as the base URL.",
			prose.Count(foreign.count, "page"), foreign.example)
	}
}

// spread orders sitemaps so that the first few stand for all: those in the given page's
// language first, and the first of each numbered series before the second of any.
func (c *crawl) spread(queue []*Sitemap) {
	seen, turns := map[string]int{}, make(map[*Sitemap]int, len(queue))
	for _, m := range queue {
		series := withoutNumbers(m.URL)
		turns[m], seen[series] = seen[series], seen[series]+1
		// A file's name may hold its language, as in sitemap-de.xml.
		if at, _ := splitAddress(m.URL); c.isOtherEdition(strings.NewReplacer("sitemap-", "", "sitemap_", "", ".xml", "/").Replace(at)) {
			turns[m] += maxSitemaps
		}
	}
	slices.SortStableFunc(queue, func(a, b *Sitemap) int { return turns[a] - turns[b] })
}

// foreignEntries counts what the sitemaps list on other hosts.
type foreignEntries struct {
	count, ours int
	example     string
}

func (c *crawl) listSitemap(m *Sitemap, room int, foreign *foreignEntries) {
	if wasNamed := m.DeclaredAt > 0 || m.Parent != "" || m.Reply.Status == http.StatusOK; m.Partial() && wasNamed {
		c.Partial = true
		c.note("The sitemap %s was not read whole, so there may be more pages than were found.", m.URL)
	}
	if !m.ListsPages() || slices.Contains(c.Sitemaps, m.Reply.URL) {
		return
	}
	c.Sitemaps = append(c.Sitemaps, m.Reply.URL)
	base, before, refs := weburl.NewBase(m.Reply.URL), len(c.Records), weburl.MostRefs(len(m.Reply.URL))
	for entry := range m.Entries.All() {
		if c.ctx.Err() != nil {
			return
		}
		if !strings.Contains(entry.Loc, "://") {
			refs--
		}
		if len(c.Records)-before >= room || refs < 0 || c.ruleWork.Spent() {
			c.overflowed = true
			return
		}
		if r := c.list(base, entry.Loc); r != nil {
			foreign.ours++
			r.noteEntry(m.Reply.URL, entry)
		} else if u := weburl.ParseFull(entry.Loc); u != nil && !c.Scope.onHost(u) && len(entry.Loc) <= maxAddressBytes {
			foreign.count, foreign.example = foreign.count+1, cmp.Or(foreign.example, entry.Loc)
		}
	}
}

func (r *Record) noteEntry(sitemapURL string, entry sitemap.Entry) {
	if r.Sitemap.URL == "" {
		hasScheme := len(entry.Loc) > 4 && strings.EqualFold(entry.Loc[:4], "http") && strings.Contains(entry.Loc, "://")
		r.Sitemap, r.LastMod, r.Relative = Place{sitemapURL, entry.Line}, entry.LastMod, !hasScheme
	}
}
