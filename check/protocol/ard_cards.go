package protocol

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
)

const (
	nestedCatalogType = "application/ai-catalog+json"
	maxNesting        = 4
	maxNestedRequests = 6
)

// A cardSearch gathers the MCP and A2A cards of a catalog and of those nested in it.
// Its review says what went unread; the nested catalogs are not judged.
type cardSearch struct {
	review
	cards    []lead
	perType  map[string]int
	asked    []string // the addresses of catalogs
	requests int
}

func searchCards(ctx context.Context, site *check.Site, catalogs []jsondoc.Value) *cardSearch {
	s := &cardSearch{review: review{site: site}, perType: map[string]int{}}
	for _, catalog := range catalogs {
		s.asked = append(s.asked, catalog.URL())
	}
	for depth := 0; len(catalogs) > 0; depth++ {
		var nested []lead
		for _, catalog := range catalogs {
			nested = s.read(catalog, depth, nested)
		}
		if depth == maxNesting && len(nested) > 0 {
			s.leaveUnread(catalogs[0], "catalogs are nested more than 4 deep")
			break
		}
		catalogs = nil
		s.each(ctx, nested, func(_ check.File, catalog jsondoc.Value) { catalogs = append(catalogs, catalog) })
	}
	return s
}

// read keeps the first cards of each type, and adds further catalogs to nested.
func (s *cardSearch) read(catalog jsondoc.Value, depth int, nested []lead) []lead {
	for entry := range catalog.Get("entries").Items() {
		mediaType, _, _ := strings.Cut(cmp.Or(entry.Get("type").Text(), entry.Get("mediaType").Text()), ";")
		mediaType = strings.ToLower(strings.TrimSpace(mediaType))
		address, data := entry.Get("url"), entry.Get("data")
		if hasAddress := strings.TrimSpace(address.Text()) != ""; hasAddress == data.Exists() {
			continue
		}
		switch mediaType {
		case mcpCardType, a2aCardType:
			if s.perType[mediaType]++; s.perType[mediaType] <= maxLeads {
				card := lead{inline: data}
				if !data.Exists() {
					card = leadAt(address)
				}
				card.mediaType, card.postdatesRecordings = mediaType, depth > 0
				s.cards = append(s.cards, card)
			}
		case nestedCatalogType:
			if data.Exists() {
				nested = append(nested, lead{inline: data})
			} else if url := resolve(catalog.URL(), address.Text()); s.mayAsk(catalog, url) {
				nested = append(nested, lead{url: url, postdatesRecordings: true})
			}
		}
	}
	return nested
}

func (s *cardSearch) mayAsk(catalog jsondoc.Value, url string) bool {
	switch {
	case slices.Contains(s.asked, url):
		return false
	case s.requests == maxNestedRequests:
		s.leaveUnread(catalog, "more than 6 further catalogs are named")
		return false
	}
	s.asked, s.requests = append(s.asked, url), s.requests+1
	return true
}

func (s *cardSearch) leaveUnread(catalog jsondoc.Value, why string) {
	if len(s.unread) == 0 {
		s.unread = append(s.unread, check.Evidence{URL: catalog.URL(), Note: why})
	}
}
