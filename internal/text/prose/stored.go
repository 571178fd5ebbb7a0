package prose

// Phrases that stored reports and recordings hold as their only sign of a cause.
// They are part of those formats, and cannot change.
const (
	// WholeAudit ends the detail of the timeout after which every request fails.
	WholeAudit = " for the whole audit"
	// NoHomepage starts the note on a verdict about a page that never came, and
	// NoHomepageV1 does so in the first release's reports.
	NoHomepage   = "no real page came, so an empty one was judged: "
	NoHomepageV1 = "no real homepage, so an empty page was judged: "
)
