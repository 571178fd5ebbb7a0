package sitekind

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var (
	publicTopLevels = []string{"gov", "edu", "mil", "org"}
	// What countries call the same below their own code, as in gov.uk and ac.jp.
	publicSecondLevels = []string{"gov", "edu", "mil", "org", "gouv", "gob", "govt", "gub", "gv", "go", "gc", "lg", "ac", "ed", "sch", "or", "asso", "nhs"}
	// Governments whose domain is not a public suffix.
	governmentDomains = []string{"admin.ch", "bund.de", "canada.ca", "europa.eu", "gouv.qc.ca", "gov.scot", "gov.wales"}
)

// PublicDomain returns the part of a host that marks a government, a school, an
// army or a non-profit, or "".
func PublicDomain(host string) string {
	labels := strings.Split(host, ".")
	last := len(labels) - 1
	if last < 1 {
		return ""
	}
	underUSState := last > 1 && labels[last] == "us" && len(labels[last-1]) == 2
	switch {
	case slices.Contains(publicTopLevels, labels[last]):
		return labels[last]
	case underUSState && (labels[last-2] == "state" || labels[last-2] == "k12"):
		return strings.Join(labels[last-2:], ".")
	case len(labels[last]) == 2 && slices.Contains(publicSecondLevels, labels[last-1]):
		// It counts only if the country reserves it: anyone could own go.ly.
		suffix := labels[last-1] + "." + labels[last]
		if listed, icann := publicsuffix.PublicSuffix("example." + suffix); icann && listed == suffix {
			return suffix
		}
	}
	for _, domain := range governmentDomains {
		if host == domain || strings.HasSuffix(host, "."+domain) {
			return domain
		}
	}
	return ""
}
