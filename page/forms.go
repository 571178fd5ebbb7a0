package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// An idHolder is an element with an id.
type idHolder struct {
	id     string
	offset int32 // of its tag
	form   int32 // its number, if it is a form
}

// A control is a field or a submit button, before ids can be looked up.
type control struct {
	field      Field // has no Tag for a submit button
	tag        string
	text       span // of a submit button, in the visible text
	formID     string
	labelledBy string
	form       int32
	offset     int32
}

func (r *reader) collectControl(k *kind, attrs globalAttrs, around, own setting) {
	s := r.scan
	c := control{tag: s.Raw, text: r.visible.here(), offset: int32(s.Offset)}
	var named bool
	if c.formID, named = s.Lookup("form"); !named {
		c.form = cmp.Or(r.form.number, around.form)
	}
	if c.form == 0 && c.formID == "" {
		return
	}
	var typ string
	if k.atom == atom.Input || k.atom == atom.Button {
		typ = keyword(s.Attr("type"))
	}
	switch {
	case typ == "button", typ == "reset", typ == "hidden" && k.atom == atom.Input:
		return
	case typ == "submit", typ == "image", k.atom == atom.Button:
	default:
		if k.atom == atom.Input {
			typ = cmp.Or(typ, "text")
		}
		c.labelledBy = s.Attr("aria-labelledby")
		c.field = Field{
			Tag: k.atom.String(), Type: typ, Name: s.Attr("name"), ID: attrs.id, Line: r.tagLine(), tag: s.Raw,
			Visible:  r.isVisibleField(typ, attrs, around, own),
			Labelled: around.has(inLabel) || hasText(s.Attr("aria-label")),
		}
	}
	if number := add(r.page, &r.controls, c, controlLimit); k.atom == atom.Button {
		r.button = number
	}
}

// isVisibleField reports whether the current field is neither hidden nor a honeypot.
func (r *reader) isVisibleField(typ string, attrs globalAttrs, around, own setting) bool {
	in := around.with(own)
	// Sites put these out of sight to draw their own, which people use through the label.
	redrawn := (typ == "checkbox" || typ == "radio" || typ == "file") && !around.has(outOfReach)
	outOfSight := (in.has(outOfReach) || attrs.transparent) && !redrawn
	skipped := in.has(ariaHidden) && strings.HasPrefix(trimmed(r.scan.Attr("tabindex")), "-")
	return !in.has(hidden) && !outOfSight && !skipped
}

func (r *reader) closeButton() {
	if r.button != 0 {
		r.controls[r.button-1].text.end, r.button = int32(len(r.visible.text)), 0
	}
}

// submitLabel returns what a submit button says.
func (r *reader) submitLabel(c *control) string {
	const longest = 100
	if label := r.collapse(string(clip(r.visible.text[c.text.start:c.text.end], longest)), true); len(label) > 0 {
		return string(label)
	}
	s := r.rescan
	s.Reset(c.tag)
	s.Next()
	return clip(trimmed(cmp.Or(s.Attr("value"), s.Attr("aria-label"), s.Attr("alt"), s.Attr("title"))), longest)
}

// linkControls gives each form its controls and settles what is labelled, now
// that every id is known.
func (r *reader) linkControls() {
	ids := idIndex{reader: r}
	labelled := make(map[int32]bool) // by the offset of the tag
	for _, target := range r.labelFor {
		if a := ids.find(target); a != nil {
			labelled[a.offset] = true
		}
	}
	for _, list := range r.navs {
		if ids.hasAny(list) {
			r.page.labelledNavs++
		}
	}
	for i := range r.controls {
		c := &r.controls[i]
		if a := ids.find(c.formID); a != nil {
			c.form = a.form
		}
		if c.form == 0 {
			continue
		}
		form := &r.page.forms[c.form-1]
		if c.field.Tag == "" {
			if !form.HasSubmit {
				form.HasSubmit, form.Submit = true, r.submitLabel(c)
			}
			continue
		}
		c.field.Labelled = c.field.Labelled || labelled[c.offset] || ids.hasAny(c.labelledBy)
		// Only a label's for attribute suffers from a duplicate, and most pages have none to look up.
		if len(r.labelFor) > 0 {
			holder := ids.find(c.field.ID)
			c.field.DuplicateID = holder != nil && holder.offset != c.offset
		}
		form.fields = append(grown(form.fields, 1, controlLimit.most), c.field)
	}
}

// An idIndex finds elements by id. Most pages never ask, so it is built late.
type idIndex struct {
	reader *reader
	first  map[string]*idHolder
}

// find returns the first element with an id, which is the one that browsers use.
// Once the context has ended it finds nothing, so that its callers finish quickly.
func (x *idIndex) find(id string) *idHolder {
	r := x.reader
	if id == "" || r.ctx.Err() != nil {
		return nil
	}
	if x.first == nil {
		x.first = make(map[string]*idHolder, len(r.ids))
		for i := len(r.ids) - 1; i >= 0 && r.ctx.Err() == nil; i-- {
			x.first[r.ids[i].id] = &r.ids[i]
		}
	}
	return x.first[id]
}

func (x *idIndex) hasAny(list string) bool {
	if list == "" || x.reader.ctx.Err() != nil {
		return false
	}
	for id := range strings.FieldsSeq(htmlscan.Piece(list)) {
		if x.find(id) != nil {
			return true
		}
	}
	return false
}
