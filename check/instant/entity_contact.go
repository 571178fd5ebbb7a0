package instant

import (
	"context"
	"net/url"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/phrase"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

func judgeContact(ctx context.Context, site *check.Site) check.Result {
	if claim := sitedata.Contact(ctx, site); claim.Holder != nil {
		return passByClaim(ctx, site, claim)
	}
	home, org := site.Page(ctx), sitedata.Organization(ctx, site)
	r := missingMarkup(ctx, site, fail, "No email, telephone or contactPoint is in the JSON-LD, and no mailto: or tel: link gives one.", "")
	for value := range org.Values("contactPoint") {
		r.Message = "The contactPoint gives no way to make contact, and no mailto: or tel: link gives one."
		r.Evidence = append(r.Evidence, sitedata.At(ctx, site, value.Place(), value.Text(), "not counted: it has no email, telephone or url"))
		break
	}
	r.Evidence = append(r.Evidence, nearProperty(ctx, site, org, "telephone", "phone", "phoneNumber", "tel")...)
	r.Evidence = append(r.Evidence, nearProperty(ctx, site, org, "email", "mail", "emailAddress")...)
	links, masked := contactLinks(home)
	if len(links) == 0 {
		r.Evidence = append(r.Evidence, masked...)
	} else {
		r.Status, r.Message = warn, "The "+links[0].property+" "+safetext.Quote(links[0].address)+" is only in a link, not in the JSON-LD."
		r.Evidence = append([]check.Evidence{sitedata.LinkEvidence(home, links[0].Link, "")}, r.Evidence...)
	}
	email, telephone := ownContacts(ctx, site, links)
	switch {
	case email != "" && telephone == "":
		return amendOrganization(ctx, site, r, contactFix, ",\n\"email\": %s", email)
	case email == "" && telephone != "":
		return amendOrganization(ctx, site, r, contactFix, ",\n\"telephone\": %s", telephone)
	case email == "":
		email, telephone = sitedata.Todo+"your email address", sitedata.Todo+"your telephone number"
	}
	return amendOrganization(ctx, site, r, contactFix, ",\n\"email\": %s,\n\"telephone\": %s", email, telephone)
}

// A contactLink is a mailto: or tel: link that names somebody, as "share by email" does not.
type contactLink struct {
	page.Link
	property, address string
}

// contactLinks also points at a link whose address only a script can read.
func contactLinks(p *page.Page) (links []contactLink, masked []check.Evidence) {
	const most = 50
	for link := range p.Links() {
		scheme, rest, _ := strings.Cut(strings.TrimSpace(link.Href), ":")
		property := "email"
		switch {
		case strings.EqualFold(scheme, "mailto"):
		case strings.EqualFold(scheme, "tel"):
			property = "telephone"
		default:
			if masked == nil && strings.HasPrefix(link.Href, "/cdn-cgi/l/email-protection") {
				masked = append(masked, sitedata.LinkEvidence(p, link, "Cloudflare's email obfuscation hides this address from whoever runs no scripts"))
			}
			continue
		}
		address, _, _ := strings.Cut(rest, "?")
		if decoded, err := url.PathUnescape(address); err == nil {
			address = decoded
		}
		if address = strings.Trim(address, "/ "); address != "" {
			if links = append(links, contactLink{link, property, address}); len(links) == most {
				break
			}
		}
	}
	return links, masked
}

// ownContacts returns what is surely the site's: its one address, and
// its one number. Of several, any may be an author's, a branch's or a helpline's.
func ownContacts(ctx context.Context, site *check.Site, links []contactLink) (email, telephone string) {
	const fewestDigits, matchedDigits = 7, 9 // the same number may come with and without its country code
	emails, numbers := map[string]bool{}, map[string]bool{}
	for _, link := range links {
		if link.property == "telephone" {
			if digits := strings.Map(keepDigit, link.address); len(digits) >= fewestDigits {
				numbers[digits[max(len(digits)-matchedDigits, 0):]], telephone = true, link.address
			}
		} else if box, domain, _ := strings.Cut(link.address, "@"); sitedata.IsOwnDomain(ctx, site, domain) || len(links) <= 2 && isFrontDesk(box) {
			emails[strings.ToLower(link.address)], email = true, link.address
		}
	}
	if len(emails) > 1 {
		email = ""
	}
	if len(numbers) > 1 {
		telephone = ""
	}
	return email, telephone
}

var isFrontDesk = phrase.List("hello, hi, info, contact, kontakt, office, mail, sales, shop, support, enquiries, bookings")

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}
