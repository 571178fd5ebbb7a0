package hint

// Words by which one package knows what another has written. Stored reports hold
// them too, so they cannot change.
const (
	// WholeAudit ends the detail of the timeout after which every request fails.
	WholeAudit = " for the whole audit"
	// NoHomepage starts the note on a verdict about a page that never came.
	NoHomepage = "no real homepage, so an empty page was judged: "
)
