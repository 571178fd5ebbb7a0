package legibility

import (
	"context"
	"net/url"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/keyword"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/page"
)

func findAccreditor(ctx context.Context, site *check.Site) observation {
	p := site.Page(ctx)
	found := func(link page.Link, u *url.URL, why string) observation {
		return observed(true, "a link to "+safetext.Excerpt(u.Hostname(), 60)+" "+why, sitedata.LinkEvidence(p, link, "a link that "+why))
	}
	elsewhere := func(link page.Link) *url.URL {
		if u, err := p.Resolve(link.Href); err == nil && weburl.IsWeb(u) && !site.SameHost(ctx, u) {
			return u
		}
		return nil
	}
	own := site.Origin(ctx) + "/"
	for link := range p.Links() {
		if ctx.Err() != nil || strings.HasPrefix(link.Href, own) || !leadsToAccreditor(link) {
			continue
		}
		if u := elsewhere(link); u != nil {
			return found(link, u, "leads to an accrediting body")
		}
	}
	absent := observed(false, "no link leads to an accrediting body on another host")
	const mostWeighed = 50 // each may take a search of the text
	weighed := 0
	for _, link := range sitedata.Links(ctx, site) {
		if !link.InText.Has(keyword.Accreditation, true) || !claimsCredential(link) {
			continue
		}
		if weighed++; weighed > mostWeighed || ctx.Err() != nil {
			break
		}
		if credentialWords(link.Text)&firstPerson == 0 && sitekind.Of(ctx, site).Article && isInSentence(p, link.Text) {
			continue // an article tells of others' credentials
		}
		switch u := elsewhere(link.Link); {
		case u != nil && domainAmong(weburl.Key(u.Hostname()), copyrightDomains) == "":
			o := found(link.Link, u, "says that you are accredited, certified or licensed")
			if home, err := url.Parse(own); err == nil && strings.HasSuffix(weburl.Key(u.Hostname()), "."+weburl.Key(home.Hostname())) {
				o.evidence[0].Note += ": counted, but it leads to a subdomain of yours, which confirms nothing"
			}
			return o
		case u == nil && absent.evidence == nil:
			absent.evidence = append(absent.evidence, sitedata.LinkEvidence(p, link.Link, "not counted: it does not lead to another host"))
		}
	}
	return absent
}

// The lists of credentialWords, in its order.
const (
	firstPerson phrase.Set = 1 << iota
	held                   // a credential that somebody has
	otherSense             // a work's licence, or something on sale
)

//nolint:misspell // some of the words are Italian
var credentialWords = phrase.Lists(
	`we, our, i am, wir, unser*, nous, notre, nos, somos, estamos, nuestr*, siamo, nostr*, noss*, wij, onze, nasz*, мы, наш*, 当社, 弊社`,

	`accredited, accreditation*, accredite, accreditee*, accreditat*, certified, certifie, certifiee*, certificad*, certificat, certificata, certificato,
	certificazion*, certificacion*, licensed, licenced, license no, licence no, license number, licence number, license lookup, license verification,
	state licen*, contractor licen*, contractors licen*, business licen*, operating licen*, iso*, verify, verification, validation`,

	`licensed under, licenced under, cc, gpl, mit license, apache, open source, font*, photo*, image*, music, content, data, software license, reprint*,
	eprint*, syndicat*, end user, lizenzbedingung*, ライセンス, 라이선스, course*, training, exam*, class, classes, program*, academy, degree*, curso*, kurs*,
	*schulung*, formation*, corso, corsi, курс*, get certified, become, becoming, earn, enrol*, how to, find a, hire, guide, pre owned, preowned, refurbished,
	used, merchandise, officially licensed, organic, mail, copy, copies, gift, ssl, birth, partners, professionals, developers, experts`,
)

// claimsCredential reports whether a link that speaks of accreditation, certification
// or licensing says that the site's owner has one.
func claimsCredential(link sitedata.Link) bool {
	const longestLabel, longestClaim = 80, 200
	if len(link.Text) > longestClaim {
		return false
	}
	said := credentialWords(link.Text)
	if said&firstPerson != 0 && said&held != 0 && strings.Contains(link.Text, " by ") {
		return true // whatever the body is called
	}
	// "Licensing" or "Certification" alone is more often what the site sells.
	isPlain := said&(held|firstPerson) != 0 || !link.InText.Has(keyword.Accreditation, false)
	if said&otherSense != 0 || !isPlain {
		return false
	}
	return said&firstPerson != 0 || len(link.Text) <= longestLabel
}

// isInSentence reports whether a link's text stands in the prose of the main content.
func isInSentence(p *page.Page, text string) bool {
	const fewBytes = 20
	start, end := p.Main()
	before, after, found := strings.Cut(p.Text()[start:end], text)
	after, _, _ = strings.Cut(after, "\n")
	return found && len(before)-strings.LastIndexByte(before, '\n')+len(after) > fewBytes
}
