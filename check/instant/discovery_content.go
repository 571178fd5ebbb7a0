package instant

import (
	"context"
	"fmt"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/page"
)

func judgeContent(ctx context.Context, site *check.Site) check.Result {
	const enough, some, few = 150, 50, 25
	home := site.Page(ctx)
	words := prose.Count(home.Words(), "word")
	heading, found := mainHeading(home)
	r := verdict(pass, "Without JavaScript the page shows "+words+" and an h1.", heading...)
	switch {
	case home.Words() >= enough && found:
	case found && site.Inner() && hasOwnContent(home):
		r.Message = "Without JavaScript the page shows an h1 and its content, which is short: " + words + "."
	case home.Words() >= enough, site.Inner() && home.Words() >= few && !runsScripts(home):
		r.Status, r.Message = warn, "Without JavaScript the page shows "+words+", but no h1 with text."
		r.Fix = "Add one visible h1 that says what the page is about."
		r.Example = "<h1>TODO: what the page is about, in a few words</h1>"
	default:
		if r.Status = warn; home.Words() < some {
			r.Status = fail
		}
		r.Message = "Without JavaScript the page shows only " + words + "; 150 and an h1 are needed."
		if home.Words() == 0 {
			r.Message = "Without JavaScript the page shows no text; 150 words and an h1 are needed."
		}
		if text := home.Text(); text != "" {
			r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: home.LineAt(0), Excerpt: text, Note: "the visible text"})
		}
		if home.Words() >= some {
			r.Fix = "Say more in the HTML as served: what you offer, for whom, where and at what price. If scripts add that text, render it on the server."
		}
	}
	if outside := home.Words() - home.NoscriptWords(); r.Status != fail && outside < some {
		r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Note: "counted, but all except " + prose.Count(outside, "word") + " are in noscript, which many readers drop"})
	}
	return r
}

// mainHeading points at the first usable h1, or else at those that are not.
func mainHeading(p *page.Page) (evidence []check.Evidence, found bool) {
	for h := range p.Headings() {
		e := check.Evidence{URL: p.URL(), Line: h.Line, Excerpt: h.Text, Note: "the h1"}
		switch {
		case h.Level != 1:
			continue
		case !h.Visible:
			e.Note = "this h1 is hidden"
		case strings.TrimSpace(h.Text) == "":
			e.Note = "this h1 has no text or image alt"
		case !sitedata.IsGiven(h.Text):
			e.Note = "this h1 is still to be filled in"
		default:
			return []check.Evidence{e}, true
		}
		if len(evidence) < maxListed {
			evidence = append(evidence, e)
		}
	}
	if evidence == nil {
		for h := range p.Headings() {
			if h.Visible && h.Text != "" {
				return []check.Evidence{{URL: p.URL(), Line: h.Line, Excerpt: h.Text, Note: fmt.Sprintf("the first heading is an h%d", h.Level)}}, false
			}
		}
	}
	return evidence, false
}

// hasOwnContent tells a page that has little to say, such as a list of tags, from a
// shell that waits for its scripts.
func hasOwnContent(p *page.Page) bool {
	const fewestInMain, fewestWithFooter = 3, 25
	start, end := p.Main()
	_, content, _ := strings.Cut(strings.TrimSpace(p.Text()[start:end]), "\n") // after the heading
	words := len(strings.Fields(content)) - p.NoscriptWords()
	switch {
	case words < fewestWithFooter && isWaiting(content):
		return false
	case !runsScripts(p):
		return true
	case p.CountByRole("main") > 0:
		return words >= fewestInMain
	}
	return words >= fewestWithFooter
}

var isWaiting = phrase.List("loading, please wait, javascript, wird geladen, chargement, cargando, caricamento, carregando, загрузка, 読み込み中, 加载中")

func runsScripts(p *page.Page) bool {
	for script := range p.Scripts() {
		if !strings.HasSuffix(script.Type, "json") {
			return true
		}
	}
	return false
}
