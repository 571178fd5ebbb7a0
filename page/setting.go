package page

import "cmp"

// A setting is what the elements around some content mean for it.
type setting struct {
	flags flags
	// The innermost of each, by its number in the page's list; 0 is none.
	link, heading, form, item int32
	path                      blockPath
}

type flags uint16

const (
	hidden     flags = 1 << iota // does not show
	notText                      // is no text at all, not even in the text of a link
	inert                        // is in a template, and no part of the page
	noscript                     // is in a <noscript>
	inLabel                      // is in a <label>
	inHeading                    // is in a visible heading
	inMain                       // is in the main content
	inCode                       // is in <code>, <pre>, <kbd> or <samp>
	struck                       // is struck out
	ariaHidden                   // is out of the accessibility tree
	outOfReach                   // is text of the page, but a person could not use a field there
)

func (s setting) has(f flags) bool { return s.flags&f != 0 }

// captioned reports whether the content is part of the text of a link or heading.
func (s setting) captioned() bool { return s.link != 0 || s.heading != 0 }

func (s setting) with(inner setting) setting {
	if inner == (setting{}) {
		return s
	}
	return setting{
		flags:   s.flags | inner.flags,
		link:    cmp.Or(inner.link, s.link),
		heading: cmp.Or(inner.heading, s.heading),
		form:    cmp.Or(inner.form, s.form),
		item:    cmp.Or(inner.item, s.item),
		path:    cmp.Or(inner.path, s.path),
	}
}
