package visit

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/linkheader"
	"github.com/readiness/readiness/internal/format/robotstag"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

// An Examiner tells what a reply is, in the light of the site's answer for a missing path.
type Examiner struct {
	Missing
	// Home is the URL of the given page, which is never taken for a missing one.
	Home string

	title, text string // of a catch-all page
}

// NewExaminer returns the Examiner of a site.
func NewExaminer(ctx context.Context, home string, missing Missing) *Examiner {
	e := &Examiner{Missing: missing, Home: home}
	if !missing.CatchesAll() {
		return e
	}
	if p, _ := ReadPage(ctx, missing.Reply, nil); p.HTML != nil {
		title, _ := p.HTML.Title()
		e.title, e.text = title.Value, p.HTML.Text()
	}
	return e
}

// An Outcome is an Examiner's conclusion.
type Outcome struct {
	State State
	// Problem says what is wrong, if anything is.
	Problem string
	// Location is where a Redirect leads, if that is a URL.
	Location string
	// Page is set if the State is Read.
	Page *Page
}

// Examine judges one reply, without following a redirect.
func (e *Examiner) Examine(ctx context.Context, reply fetch.Reply, err error) Outcome {
	switch location := reply.Header.Get("Location"); {
	case errors.Is(err, fetch.ErrRedirects):
		return Outcome{State: Gone, Problem: Detail(err)}
	case err != nil:
		return Outcome{State: Failed, Problem: Detail(err)}
	case IsGone(reply.Status):
		return Outcome{State: Gone, Problem: Answered(reply.Status)}
	case reply.Status/100 == 3 && location != "":
		if to, err := weburl.NewBase(reply.URL).Target(location); err == nil {
			return e.redirect(reply.URL, to.String())
		}
		return Outcome{State: Redirect}
	case reply.Status == http.StatusOK && !isHTML(reply):
		if e.CatchesAllWithText() && e.SameBytes(reply) && reply.URL != e.URL {
			return Outcome{State: SoftMissing, Problem: likeMissing}
		}
		return Outcome{State: File}
	}
	p, err := ReadPage(ctx, reply, nil)
	switch {
	case err != nil:
		return Outcome{State: Failed, Problem: "was not read in time"}
	case p.Wall != nil:
		return Outcome{State: Failed, Problem: Answered(reply.Status) + " with a bot challenge from " + p.Wall.Vendor}
	case reply.Status == http.StatusForbidden && e.Status == http.StatusForbidden: // as object stores do
		return Outcome{State: Gone, Problem: "answered 403, as does a path that does not exist"}
	case reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden:
		return Outcome{State: Login, Problem: Answered(reply.Status) + " without a login"}
	case reply.Status/100 == 2 && p.HTML == nil:
		return Outcome{State: File}
	case p.HTML == nil:
		return Outcome{State: Failed, Problem: Answered(reply.Status)}
	}
	return e.examinePage(p)
}

// TryQuery asks whether an address answers, for ExamineEnd.
func TryQuery(address string) fetch.Query {
	const triedBytes = 32 << 10
	return fetch.Query{URL: address, Page: !namesFile(address), MaxBytes: triedBytes, Unshared: true}
}

// ExamineEnd is Examine for a request whose redirects were followed.
func (e *Examiner) ExamineEnd(ctx context.Context, reply fetch.Reply, err error) Outcome {
	if failure, ok := errors.AsType[*fetch.Error](err); ok && len(failure.Via) > 0 {
		if to := weburl.ParseFull(failure.URL); to != nil && NeverAct(to) != nil {
			return Outcome{State: Redirect, Location: failure.URL}
		}
	}
	if via := reply.Via(); len(via) > 0 {
		if outcome := e.redirect(via[0], reply.URL); outcome.State != Redirect {
			return outcome
		}
	}
	return e.Examine(ctx, reply, err)
}

const likeMissing = "answered 200 with what the site gives for a path that does not exist"

func isHTML(reply fetch.Reply) bool {
	if mediaType := reply.MediaType(); mediaType != "" && !strings.Contains(mediaType, "html") {
		return false
	}
	return sniff.IsHTML(reply.Body) || strings.TrimSpace(reply.Body) == "" && !namesFile(reply.URL)
}

func (e *Examiner) redirect(from, to string) Outcome {
	if e.CatchesAll() && to == e.URL && Stem(from) != Stem(to) && !NamesLogin(to) && !strings.Contains(to, MissingPath) {
		return Outcome{State: SoftMissing, Problem: "redirects to " + safetext.Clip(to, 200) + ", as does a path that does not exist"}
	}
	return Outcome{State: Redirect, Location: to}
}

func (e *Examiner) examinePage(p *Page) Outcome {
	if to := p.forwardsTo(); to != "" {
		return Outcome{State: Redirect, Location: to}
	}
	if refresh, ok := p.HTML.Refresh(); ok && !refresh.Noscript && refresh.Seconds == 0 && p.HTML.Words() <= maxStubWords && refresh.Href != "" {
		return Outcome{State: Redirect} // to another host
	}
	switch isHome := Stem(p.Reply.URL) == Stem(e.Home); {
	case isHome:
	case p.Reply.Cut == nil && asksForLogin(p.HTML):
		return Outcome{State: Login, Problem: "shows only a login form"}
	case e.isCatchAll(p):
		return Outcome{State: SoftMissing, Problem: likeMissing}
	case saysMissing(p.HTML):
		return Outcome{State: SoftMissing, Problem: "answered 200, but says only that the page is missing"}
	}
	return readOutcome(p)
}

func readOutcome(p *Page) Outcome {
	outcome := Outcome{State: Read, Page: p}
	if p.Reply.Cut != nil {
		outcome.Problem = "read in part: " + Detail(p.Reply.Cut)
	} else if limit := p.HTML.Limit(); limit != "" {
		outcome.Problem = "read in part: " + limit
	}
	return outcome
}

func (e *Examiner) isCatchAll(p *Page) bool {
	if !e.CatchesAll() || p.Reply.URL == e.URL {
		return false
	}
	if p.Reply.Cut != nil { // the start of one page is like that of any other
		return namesFile(p.Reply.URL)
	}
	title, _ := p.HTML.Title()
	return title.Value == e.title && p.HTML.Text() == e.text || e.SameButForPath(p.Reply.Body, weburl.Path(p.Reply.URL))
}

// mainWords counts the words of the main content, up to a few hundred.
func mainWords(p *page.Page) int {
	start, end := p.Main()
	text := p.Text()[start:min(end, start+2000)]
	return max(strings.Count(text, " ")+strings.Count(text, "\n")+1, len(text)/12)
}

func asksForLogin(p *page.Page) bool {
	for form := range p.Forms() {
		for field := range form.Fields() {
			if field.Type == "password" && field.Visible {
				return mainWords(p) < 50 && inMain(p, form.Line)
			}
		}
	}
	return false
}

// inMain tells a login form that is the page from one in every page's header.
func inMain(p *page.Page, line int) bool {
	start, end := p.Main()
	return p.Words() < 50 || start == end || line >= p.LineAt(start) && line <= p.LineAt(end-1) || end == len(p.Text()) && line >= p.LineAt(start)
}

var missingPhrases = strings.Split("not found|404|not be found|n't find|not find|n't be found|does not exist|doesn't exist|no longer exists|no such page|"+
	"page is missing|page has gone|nothing here|nothing found|nicht gefunden|existiert nicht|introuvable|non trouvée|no encontrada|no existe|non trovata|"+
	"não encontrada|niet gevonden|nie znaleziono|не найден|bulunamadı|غير موجودة|見つかりません|찾을 수 없|未找到|不存在|找不到", "|")

// saysMissing holds for a short page whose headline, or only sentence, says that it is not there.
func saysMissing(p *page.Page) bool {
	const maxWords, maxHeadline, maxSentence = 80, 60, 25
	words := mainWords(p)
	if words > maxWords {
		return false
	}
	title, _ := p.Title()
	headline, _, _ := strings.Cut(strings.NewReplacer(" - ", "|", " – ", "|", " — ", "|").Replace(safetext.Clip(title.Value, 300)), "|")
	said := []string{headline}
	for heading := range p.Headings() {
		if heading.Level == 1 && heading.Visible {
			said = append(said, heading.Text)
			break
		}
	}
	for _, text := range said {
		if len(text) <= maxHeadline && holdsMissingPhrase(text, true) {
			return true
		}
	}
	start, end := p.Main()
	return words <= maxSentence && holdsMissingPhrase(p.Text()[start:end], false)
}

func holdsMissingPhrase(text string, isHeadline bool) bool {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	for _, phrase := range missingPhrases {
		if phrase != "404" && strings.Contains(text, phrase) {
			return true
		}
	}
	// The number alone may be a model's name, as in "Peugeot 404".
	rest := strings.Trim(strings.NewReplacer("error", "", "page", "", "oops", "").Replace(text), " .:!-")
	return isHeadline && rest == "404"
}

// facts copies what a page says of itself, so that its body can be let go.
func (p *Page) facts() *Facts {
	title, _ := p.HTML.Title()
	return &Facts{
		Title: safetext.Excerpt(title.Value, 200), Canonical: p.canonical(),
		Language: safetext.Excerpt(strings.ToLower(p.HTML.Lang()), 20), Noindex: p.noindex(),
	}
}

func (p *Page) canonical() string {
	href := ""
	for link := range p.HTML.Relations() {
		if link.Has("canonical") {
			href = link.Href
			break
		}
	}
	for _, link := range linkheader.Parse(p.Reply.Header.Values("Link"), p.Reply.URL) {
		if href == "" && link.Has("canonical") {
			href = link.URL
		}
	}
	if href == p.Reply.URL {
		return p.Reply.URL
	}
	u, err := p.HTML.Resolve(href)
	if href == "" || len(href) > maxAddressBytes || err != nil || weburl.Normalize(u) != nil {
		return ""
	}
	Untrack(u)
	return strings.Clone(u.String())
}

func (p *Page) noindex() bool {
	for _, line := range p.Reply.Header.Values("X-Robots-Tag") {
		if forbidsIndexing(robotstag.Header(line)) {
			return true
		}
	}
	for meta := range p.HTML.Metas() {
		if (meta.Name == "robots" || aibot.IsSearchEngine(meta.Name)) && forbidsIndexing(robotstag.Meta(meta.Name, meta.Content)) {
			return true
		}
	}
	return false
}

func forbidsIndexing(rules []robotstag.Rule) bool {
	for _, rule := range rules {
		if (rule.Name == "noindex" || rule.Name == "none") && (rule.Bot == "" || aibot.IsSearchEngine(rule.Bot)) {
			return true
		}
	}
	return false
}
