package page

// A Rendering is a page after its scripts have run, as package browser gives it.
// Its strings come from the page, so are untrusted.
type Rendering struct {
	// URL is where the browser ended, which a script may have changed.
	URL string
	// HTML is what shows, with the JSON-LD, as UTF-8 for [Parse].
	HTML string
	// Text is the main content of that, a block to a line, without menus and notices.
	Text string
	// Screenshot is a JPEG of the top of the page, or empty.
	Screenshot []byte
	// Gaps says, in sorted phrases, why a visitor may see more: a script that did not
	// come, a limit that was reached.
	Gaps []string
}
