package visual

// A Summary is what an agent gets of a page, beside what a visitor does. Its text is
// the site's own.
type Summary struct {
	// HTMLBytes is the size of the page as served, and TextBytes that of its text.
	HTMLBytes int `json:"html_bytes"`
	TextBytes int `json:"text_bytes"`
	// HTMLTokens and TextTokens estimate what a model is charged to read each.
	HTMLTokens int `json:"html_tokens"`
	TextTokens int `json:"text_tokens"`
	// Comparison is nil unless a browser rendered the page.
	Comparison *Comparison `json:"comparison"`
}

// A Comparison sets the page as it was served beside the page after its scripts ran.
type Comparison struct {
	// ServedWords and RenderedWords count the main text of each.
	ServedWords   int `json:"served_words"`
	RenderedWords int `json:"rendered_words"`
	// MissedPercent is how much of the rendered main text is not in the served page.
	MissedPercent int `json:"missed_percent"`
	// Served and Rendered are the start of each main text, a block to a line.
	Served   string `json:"served"`
	Rendered string `json:"rendered"`
	// Missed has the first passages, MissedPrices the first prices, and MissedTypes the
	// first types of JSON-LD that exist only after scripts.
	Missed       []string `json:"missed"`
	MissedPrices []string `json:"missed_prices"`
	MissedTypes  []string `json:"missed_types"`
	// Screenshot is a JPEG of the top of the page, or empty.
	Screenshot []byte `json:"screenshot,omitempty"`
	// Inconclusive means that an outage or a limit hid part of either page.
	Inconclusive bool `json:"inconclusive"`
}
