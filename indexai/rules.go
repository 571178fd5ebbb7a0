package indexai

// A Rule is one requirement that is checked.
type Rule struct {
	// ID, such as "IAI-L2A-13", never changes. The wording of the rest may.
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Denies is the level that a site cannot reach if the rule fails, or empty
	// if the rule leaves the level alone.
	Denies Level  `json:"denies,omitempty"`
	Title  string `json:"title"`
	// Passes says when the rule is met.
	Passes string `json:"passes"`
	Fix    string `json:"fix"`
}

// Rules returns every rule, level by level, in a new slice.
func Rules() []Rule {
	rules := make([]Rule, ruleCount)
	for i, r := range &catalog {
		rules[i] = Rule{ID: r.id, Severity: r.severity, Denies: r.denies, Title: r.title, Passes: r.passes, Fix: r.fix}
	}
	return rules
}

// A rule is a place in the catalog.
type rule int

const (
	manifestFound rule = iota
	manifestRobots
	manifestMediaType
	manifestSize
	manifestJSON
	manifestFields
	scopedDomain
	siteDomain
	canonicalPath
	notExpired
	generatedAt
	plausibleDates
	factualDescription
	manifestSmall
	manifestCORS
	manifestCache
	continuousCache
	knownValues
	verificationHint

	indexFound
	targetOrigin
	targetRobots
	indexMediaType
	indexJSON
	indexFields
	noPagesArray
	uniqueIDs
	countCompanions
	endpointFound
	endpointMediaType
	noMarkup
	exactCount
	maxCount
	contentHash
	paging
	endpointUTF8
	someNode
	summaryLength
	factualSummary
	advisedFields
	totalNodes
	nodeType
	continuousMax
	tightMax
	indexDelivery

	someRoot
	somePair
	mutualLinks
	noCycle
	noDangling

	serverAnswers
	someTool
	someConformingTool
	resultMeta
	allToolsConform
	declaredTools
	knownAuth
	serverHeaders
	probeComplete

	noSecretInJSON
	noSecretInText
	noInternalAddress
	noOverride
	nothingSensitive

	linkTag
	linkHeader
	robotsPointer
	llmsPointer
	pointersAgree
	aliasAgrees
	dnsPointer
	llmsFound

	ruleCount
)
