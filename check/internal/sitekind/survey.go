package sitekind

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
	"github.com/readiness/readiness/page"
)

// A survey is what one page shows of its site.
type survey struct {
	page       *page.Page
	graph      *jsonld.Graph
	host, path string
	platform   platform
	// labels holds a few of the distinct link texts that show each sign, and paths
	// counts the links into the site whose path does.
	labels [signCount][]page.Link
	paths  [signCount]int
	// article means that the page is there to be read: a story, a post, a thread or a manual.
	article bool
}

func (s *survey) count(of sign) int { return len(s.labels[of.index()]) }

func (s *survey) has(of sign) bool { return s.count(of)+s.paths[of.index()] > 0 }

var surveyOf = check.Memo(func(ctx context.Context, site *check.Site) (*survey, error) {
	s := &survey{page: site.Page(ctx), graph: sitedata.AllEntities(ctx, site)}
	if u, err := url.Parse(site.Homepage(ctx).URL); err == nil {
		s.host, s.path = weburl.Key(u.Hostname()), strings.ToLower(u.Path)
	}
	s.platform = findPlatform(s.page, site.Header(ctx))
	s.readLinks(site.Origin(ctx))
	s.article = s.isArticle()
	return s, ctx.Err()
})

func (s *survey) readLinks(origin string) {
	const mostLinks, mostLabels = 3000, 8
	read := 0
	for link := range s.page.Links() {
		if read++; read > mostLinks {
			return
		}
		found := signsOfLink(link)
		if found&book != 0 && containsAny(link.Href, "career", "job", "vacanc") {
			found &^= book // to apply for work is not to apply for a service
		}
		for ; found != 0; found &= found - 1 {
			known := &s.labels[found.index()]
			if len(*known) < mostLabels && !slices.ContainsFunc(*known, func(l page.Link) bool { return strings.EqualFold(l.Text, link.Text) }) {
				*known = append(*known, link)
			}
		}
		if path := strings.TrimPrefix(link.Href, origin); strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
			if found := signsOfPath(path); found != 0 {
				s.paths[found.index()]++
			}
		}
	}
}

// storyPath matches a date, or a section such as /news-release/, before a story's name.
var storyPath = regexp.MustCompile(`/(20\d\d/\d\d|(news|press|blog)-[a-z]+)/.`)

// longRead is the words of a page that is more to be read than to be used.
const longRead = 1000

func (s *survey) isArticle() bool {
	if s.platform.kind == Docs || s.platform.kind == Publisher || s.isManual() {
		return true
	}
	// Plugins type even a front page, or a product's, as an Article.
	if strings.Trim(s.path, "/") == "" || s.pathHas("product", "products", "shop", "services", "service", "pricing") {
		return s.declares("NewsArticle", "DiscussionForumPosting")
	}
	published, _ := s.page.Meta("article:published_time")
	return published.Content != "" || s.declares("Article", "Recipe", "QAPage") || storyPath.MatchString(s.path) || s.isInSection() && s.page.Words() > longRead ||
		s.pathHas("blog", "blogs", "news", "article", "articles", "post", "posts", "wiki", "threads", "forum", "forums", "questions", "viewtopic.php", "showthread.php")
}

// isInSection reports whether the address is in the part where a firm keeps its articles.
func (s *survey) isInSection() bool {
	return strings.HasPrefix(s.host, "blog.") || strings.HasPrefix(s.host, "blogs.") || s.pathHas("blog", "blogs", "weblog", "resources", "resource-center", "insights", "learn", "hub", "academy")
}

// isManual goes by the address.
func (s *survey) isManual() bool {
	label, _, _ := strings.Cut(s.host, ".")
	return slices.Contains([]string{"docs", "doc", "documentation", "developer", "developers", "manual"}, label) ||
		strings.HasSuffix(s.host, ".readthedocs.io") || s.pathHas("docs", "doc", "documentation", "manual")
}

func (s *survey) pathHas(segments ...string) bool {
	for segment := range strings.SplitSeq(s.path, "/") {
		if slices.Contains(segments, segment) {
			return true
		}
	}
	return false
}

// declares reports whether the page has an entity of one of the types.
func (s *survey) declares(types ...string) bool {
	for range s.graph.OfType(types...) {
		return true
	}
	return false
}
