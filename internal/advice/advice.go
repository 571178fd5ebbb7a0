// Package advice knows what the built-in checks mean for a plan: how much each fault
// harms, which checks a kind of site can pass over, which begin to apply after
// another, and where each platform takes a fix.
package advice

import (
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/profile"
)

// IsAboutReach reports whether a check's fault stands although the page never came.
func IsAboutReach(id string) bool { return id == "DSC-01" || id == "DSC-03" }

// Blocks reports whether a fault keeps agents from getting or reading the page.
func Blocks(id string, status check.Status) bool {
	switch id {
	case "DSC-04", "DSC-07", "DSC-10", "SIT-01":
		return true
	case "DSC-01", "DSC-02", "DSC-03", "VIS-01":
		return status == check.Fail
	case "SEM-01": // a block that does not parse
		return status == check.Warn
	}
	return false
}

// Misleads reports whether a fault tells agents something false.
func Misleads(id string, status check.Status) bool {
	switch id {
	case "FCT-03", "TRU-01", "TRU-02", "TRU-03", "TRU-05", "SIT-02", "SIT-03", "SIT-04", "SIT-05", "SIT-06":
		return status == check.Fail
	}
	return false
}

func asksForOffer(id string) bool { return id == "SEM-03" || id == "FCT-01" || id == "FCT-02" }

// Aside returns why a fault does not fit the site, or "" if it does.
func Aside(id string, status check.Status, site profile.Profile) string {
	sellsNothing := !site.Sells && site.Kind != profile.Unknown
	switch {
	case asksForOffer(id) && status == check.Fail && sellsNothing:
		return "It asks for an offering or its price, and this " + siteNoun(site.Kind) + " shows nothing on sale."
	case id == "MLI-I2" && status == check.Fail && sellsNothing && site.Kind == profile.Docs:
		return "It asks what service you give, and this documentation site shows none."
	case id == "ENT-05" && sellsNothing && site.Kind == profile.Docs:
		return "It asks for a place or a service area, and a documentation site has neither."
	case id == "AGI-02" && status == check.Fail && !site.HasAPI:
		return "It asks for the description of an API, and the page points to no API."
	case id == "AGI-04" && sellsNothing && !site.HasAPI:
		return "It asks for the card of an agent endpoint, and the page shows no API and nothing on sale to put behind one."
	}
	return ""
}

func siteNoun(kind profile.Kind) string {
	switch kind {
	case profile.Docs:
		return "documentation site"
	case profile.Publisher:
		return "publisher's page"
	}
	return "public body's page"
}

// Proviso returns a warning for a step that may not fit a site whose kind is not known.
func Proviso(id string, site profile.Profile) string {
	if asksForOffer(id) && !site.Sells && site.Kind == profile.Unknown {
		return "Only if you really offer something: the page does not show it, and --kind says what the site is."
	}
	return ""
}

// HonestWay returns how a site that sells nothing might truthfully pass the checks
// that bar a level, or "".
func HonestWay(checks []string, kind profile.Kind) string {
	const free = ` with an Offer whose price is 0 and a priceCurrency, and the word "free" on the page.`
	switch {
	case !slices.ContainsFunc(checks, asksForOffer):
		return ""
	case kind == profile.Docs:
		return "If the manual is for a free tool, the honest way is a SoftwareApplication" + free
	case kind == profile.Public:
		return "If you give a service free of charge, the honest way is a GovernmentService or Service" + free
	}
	return "If you sell a subscription, the honest way is an Offer at its price, shown on the page too."
}

// A Sequel is the checks that do not apply until another passes.
type Sequel struct {
	Checks []string
	Note   string
	// Certain is false if they apply only after some ways of making the fix.
	Certain bool
}

// SequelOf returns what follows from making a check pass.
func SequelOf(id string) Sequel {
	switch id {
	case "DSC-03":
		return Sequel{[]string{"DSC-04", "DSC-05"}, "DSC-04 and DSC-05 then apply: the file must let search and user agents in, and name your sitemap.", true}
	case "SEM-02":
		return Sequel{[]string{"ENT-01"}, "ENT-01 then applies: the Organization's name must also be in the title or og:site_name.", true}
	case "FCT-01":
		return Sequel{[]string{"FCT-03"}, "FCT-03 then applies: each price that you declare must also show on the page or on the pricing page.", true}
	case "ACT-01", "DSC-02":
		return Sequel{[]string{"ACT-02"}, "If this puts a form in the HTML, ACT-02 then applies: give each field a label.", false}
	}
	return Sequel{}
}
