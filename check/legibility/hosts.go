package legibility

import (
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/page"
)

// splitAddress returns the host, in lower case, and the rest of an address that
// names one. It allocates nothing, unlike url.Parse, since it runs on every link.
func splitAddress(address string) (host, rest string) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(address), "//")
	isScheme := scheme == "" || len(scheme) <= len("https:") && strings.HasSuffix(scheme, ":")
	if !found || !isScheme {
		return "", ""
	}
	end := strings.IndexAny(rest, `/?#\`)
	if end < 0 {
		end = len(rest)
	}
	host, _, _ = strings.Cut(rest[strings.LastIndexByte(rest[:end], '@')+1:end], ":")
	return strings.ToLower(strings.TrimSuffix(host, ".")), rest[end:]
}

// domainAmong returns the one of the sorted domains that host is or is under, or "".
func domainAmong(host string, domains []string) string {
	const longest = 64
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if len(host) > longest || !strings.Contains(host, ".") {
			continue
		}
		if i, found := slices.BinarySearch(domains, host); found {
			return domains[i]
		}
	}
	return ""
}

// accreditorDomains are the American Bar Association, the bars of the states of
// the USA, and some regulators and accreditation councils. Sorted.
var accreditorDomains = []string{
	"aacsb.edu", "abanet.org", "abet.org", "acgme.org", "alabar.org", "alaskabar.org", "americanbar.org", "arkbar.com", "azbar.org",
	"barstandardsboard.org.uk", "calbar.ca.gov", "calbar.org", "carf.org", "chea.org", "cobar.org", "cqc.org.uk", "ctbar.org",
	"dcbar.org", "dsba.org", "floridabar.org", "gabar.org", "hlcommission.org", "hsba.org", "inbar.org", "iowabar.org", "isb.idaho.gov",
	"isba.org", "jointcommission.org", "ksbar.org", "kybar.org", "lawsociety.org.uk", "lsba.org", "mainebar.org", "massbar.org",
	"michbar.org", "mnbar.org", "mobar.org", "montanabar.org", "msba.org", "msbar.org", "msche.org", "ncbar.gov", "ncbar.org", "ncqa.org",
	"nebar.com", "neche.org", "nhbar.org", "njsba.com", "nvbar.org", "nwccu.org", "nysba.org", "ohiobar.org", "okbar.org", "osbar.org",
	"pabar.org", "ribar.com", "sacscoc.org", "sband.org", "sbnm.org", "scbar.org", "sra.org.uk", "statebarofsouthdakota.com", "tba.org",
	"texasbar.com", "ukas.com", "utahbar.org", "vsb.org", "vtbar.org", "wisbar.org", "wsba.org", "wscuc.org", "wvbar.org", "wyomingbar.org",
}

// leadsToAccreditor reports whether a link's address or text names a known body.
func leadsToAccreditor(link page.Link) bool {
	host, path := splitAddress(link.Href)
	return host != "" && (domainAmong(host, accreditorDomains) != "" || isRecognitionProgram(host, path) || namesAccreditor(link.Text))
}

// isRecognitionProgram reports whether an address is of the one office in the
// Department of Justice that recognises providers: the EOIR, which houses the BIA.
func isRecognitionProgram(host, path string) bool {
	return isUnder(host, "justice.gov") && (strings.HasPrefix(host, "eoir.") || containsAny(path, "eoir", "accredit"))
}

// namesAccreditor reports whether a link's text names one of the method's bodies.
func namesAccreditor(text string) bool {
	return containsAny(text, "bar", "board", "recogni") && accreditorName.MatchString(text) // the first test is the cheap one
}

var accreditorName = regexp.MustCompile(`(?i)(^| )(state bar([^a-z]|$)|bar association|board of immigration appeals|(bia|doj)[ -]recogni)`)

func isUnder(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

// containsAny reports whether text, in any case, holds one of the lower-case parts.
func containsAny(text string, parts ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// copyrightDomains host software and content licences, which accredit nobody. Sorted.
var copyrightDomains = []string{
	"apache.org", "choosealicense.com", "creativecommons.org", "github.com", "gitlab.com", "gnu.org", "opendatacommons.org", "opensource.org", "spdx.org",
}

// formDomains serve forms and booking widgets for other sites to frame. Sorted.
var formDomains = []string{
	"123formbuilder.com", "acuityscheduling.com", "as.me", "booksy.com", "cal.com", "calendar.app.google", "calendly.com", "cognitoforms.com",
	"doctolib.de", "doctolib.fr", "donorbox.org", "fareharbor.com", "fillout.com", "form.asana.com", "forms.cloud.microsoft", "forms.gle",
	"forms.microsoft.com", "forms.monday.com", "forms.office.com", "forms.zoho.com", "forms.zohopublic.com", "forms.zohopublic.eu", "formsite.com",
	"formstack.com", "fresha.com", "hsforms.com", "hsforms.net", "janeapp.com", "jotform.co", "jotform.com", "jotform.me", "jotform.us",
	"jotformeu.com", "jotformpro.com", "list-manage.com", "mindbodyonline.com", "oncehub.com", "opentable.ca", "opentable.co.uk",
	"opentable.com", "opentable.com.au", "opentable.com.mx", "opentable.de", "opentable.es", "opentable.fr", "opentable.ie", "opentable.it",
	"opentable.jp", "opentable.nl", "paperform.co", "qualtrics.com", "resdiary.com", "resy.com", "savvycal.com", "setmore.com", "sevenrooms.com",
	"simplybook.it", "simplybook.me", "squarespacescheduling.com", "surveymonkey.com", "tally.so", "tfaforms.com", "tfaforms.net", "thefork.com",
	"tidycal.com", "typeform.com", "vagaro.com", "wufoo.com", "youcanbook.me", "zocdoc.com",
}

// isFormHost reports whether an address is a hosted form or booking widget.
func isFormHost(host, path string) bool {
	switch {
	// These also serve documents, calendars, videos and players.
	case isUnder(host, "google.com"):
		return host == "forms.google.com" || strings.Contains(path, "/forms/") || strings.HasPrefix(path, "/calendar/appointments")
	case isUnder(host, "hubspot.com"):
		return !strings.HasPrefix(host, "play") && !strings.Contains(path, "/conversations-visitor/")
	case isUnder(host, "airtable.com"):
		return strings.Contains(path, "/form")
	case isUnder(host, "outlook.office365.com"), isUnder(host, "outlook.office.com"):
		return containsAny(path, "book")
	}
	return domainAmong(host, formDomains) != ""
}
