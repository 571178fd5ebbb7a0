package legibility

import (
	"slices"
	"strings"
)

// splitAddress returns the host, in lower case, and the rest of an address that
// names one. It is a cheap first look, for the many links that matter to nobody.
func splitAddress(address string) (host, rest string) {
	address = strings.TrimSpace(address)
	start := strings.IndexByte(address, '/')
	if start < 0 || start > len("https:") || start > 0 && address[start-1] != ':' || !strings.HasPrefix(address[start:], "//") {
		return "", ""
	}
	address = address[start+2:]
	start = 0
	end := 0
	for ; end < len(address); end++ {
		if c := address[end]; c == '/' || c == '?' || c == '#' || c == '\\' {
			break
		} else if c == '@' {
			start = end + 1
		}
	}
	host, _, _ = strings.Cut(address[start:end], ":")
	return strings.ToLower(strings.TrimSuffix(host, ".")), address[end:]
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

// isRecognitionProgram reports whether an address is of the one office in the
// Department of Justice that recognises providers: the EOIR, which houses the BIA.
func isRecognitionProgram(host, path string) bool {
	return (host == "justice.gov" || strings.HasSuffix(host, ".justice.gov")) &&
		(strings.HasPrefix(host, "eoir.") || containsFold(path, "eoir") || containsFold(path, "accredit"))
}

// accreditorNames all start with b, d or s.
var accreditorNames = []string{"state bar", "bar association", "board of immigration appeals", "bia recogni", "doj recogni", "bia-recogni", "doj-recogni"}

// namesAccreditor reports whether a link's text names one of the method's bodies.
func namesAccreditor(text string) bool {
	for i := 0; i < len(text); i++ {
		if c := text[i] | 0x20; c != 's' && c != 'b' && c != 'd' || i > 0 && text[i-1] != ' ' {
			continue
		}
		for _, name := range accreditorNames {
			if end := i + len(name); text[i]|0x20 == name[0] && end <= len(text) && strings.EqualFold(text[i:end], name) &&
				(name != "state bar" || end == len(text) || (text[end]|0x20)-'a' >= 26) {
				return true
			}
		}
	}
	return false
}

// containsFold reports whether text holds word, which is in lower-case ASCII.
func containsFold(text, word string) bool {
	for i := 0; i+len(word) <= len(text); i++ {
		if text[i]|0x20 == word[0] && strings.EqualFold(text[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

// copyrightDomains are where "licence" means leave to copy, not to practise. Sorted.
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
	under := func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
	switch {
	// These also serve documents, calendars, videos and players.
	case under("google.com"):
		return host == "forms.google.com" || strings.Contains(path, "/forms/") || strings.HasPrefix(path, "/calendar/appointments")
	case under("hubspot.com"):
		return !strings.HasPrefix(host, "play") && !strings.Contains(path, "/conversations-visitor/")
	case under("airtable.com"):
		return strings.Contains(path, "/form")
	case under("outlook.office365.com"), under("outlook.office.com"):
		return containsFold(path, "book")
	}
	return domainAmong(host, formDomains) != ""
}
