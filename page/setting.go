package page

// A setting is what the elements around some content mean for it. One is passed
// along for every tag, and the compiler keeps it in registers only while no struct
// of it has more than four fields.
type setting struct {
	flags flags
	captions
	owners
	path blockPath
}

// These hold the innermost of each, by its number in the page's list; 0 is none.
type (
	captions struct{ link, heading int32 }
	owners   struct{ form, item int32 }
)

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
	return setting{
		s.flags | inner.flags,
		captions{inherited(inner.link, s.link), inherited(inner.heading, s.heading)},
		owners{inherited(inner.form, s.form), inherited(inner.item, s.item)},
		inherited(inner.path, s.path),
	}
}

// inherited is cmp.Or without its list, which would be built in memory.
func inherited[T int32 | blockPath](own, outer T) T {
	if own != 0 {
		return own
	}
	return outer
}
