package page

import "sort"

// InCode reports whether a byte offset in [Page.Text] is inside <code>, <pre>,
// <kbd> or <samp>.
func (p *Page) InCode(offset int) bool { return covers(p.code, offset) }

// Struck reports whether the text at a byte offset in [Page.Text] is struck out:
// by <del>, <s>, <strike> or an inline line-through.
func (p *Page) Struck(offset int) bool { return covers(p.struck, offset) }

func covers(spans []span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return int(spans[i].end) > offset })
	return i < len(spans) && int(spans[i].start) <= offset
}

// markStretches records which stretches a piece of the visible text is part of.
// The text before it ended at previousEnd.
func (r *reader) markStretches(in setting, piece span, previousEnd int32) {
	p := r.page
	if in.has(inCode) {
		r.cover(&p.code, piece, previousEnd)
	}
	if in.has(struck) {
		r.cover(&p.struck, piece, previousEnd)
	}
	switch {
	case !in.has(inMain):
	case p.main.end == 0:
		p.main = piece
	case p.main.end == previousEnd:
		p.main.end = piece.end
	}
}

func (r *reader) cover(spans *[]span, piece span, previousEnd int32) {
	if n := len(*spans); n > 0 && (*spans)[n-1].end == previousEnd {
		(*spans)[n-1].end = piece.end
	} else {
		add(r.page, spans, piece, stretchLimit)
	}
}
