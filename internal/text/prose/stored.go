package prose

// Phrases that stored reports and recordings hold as their only sign of a cause.
// They are part of those formats, and cannot change.
const (
	// WholeAudit ends the detail of the timeout after which every request fails.
	WholeAudit = " for the whole audit"
	// NoHomepage starts the note on a verdict about a page that never came.
	NoHomepage = "no real homepage, so an empty page was judged: "
)
