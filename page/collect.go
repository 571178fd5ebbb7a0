package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// collect records the facts of the current start tag, and returns what the
// element means for its content.
func (r *reader) collect(k *kind, space namespace) setting {
	around := r.surroundings(k.traits)
	if k.atom == atom.Template && space == htmlSpace && r.foreignOpen() {
		r.cost.refuse("a template inside SVG or MathML, at which the tree builder stops reading")
	}
	if around.has(inert) {
		return setting{}
	}
	var attrs globalAttrs
	r.readGlobalAttrs(&attrs)
	own := setting{flags: attrs.flags}
	if attrs.transparent && around.form != 0 { // around a whole form it is the start of an animation
		own.flags |= outOfReach
	}
	if attrs.item {
		own.item = r.collectItem(around)
	}
	if space == htmlSpace || k.atom == atom.Svg || k.atom == atom.Math {
		k.count++
	}
	if k.atom == atom.A {
		own.link = r.collectLink()
	}
	if link := inherited(own.link, around.link); link != 0 && attrs.labelled {
		r.describe(setting{flags: around.flags, captions: captions{link: link}}, "aria-label")
	}
	switch {
	case k.is(metadata) && k.atom != atom.Template:
		r.collectMetadata(k, space, around)
	case space == htmlSpace:
		countsAs, landmark := r.collectLandmark(k, attrs.role)
		own.flags, own.path = own.flags|landmark, r.extendPath(k, countsAs, around.path)
		own = r.collectHTML(k, &attrs, around, own)
	}
	neverShows := k.is(unseen) && (space == htmlSpace || k.is(rawText))
	svgDescription := k.atom == atom.Desc && space == svgSpace
	switch {
	case k.atom == atom.Title && space == svgSpace:
		own.flags |= hidden // hidden, but still text: it names a link that holds only the icon
		r.separateCaptions()
	case neverShows, svgDescription:
		own.flags |= hidden | notText
	}
	return own
}

func (r *reader) collectHTML(k *kind, attrs *globalAttrs, around, own setting) setting {
	s, p := r.scan, r.page
	switch k.atom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		visible := !around.with(own).has(hidden)
		h := heading{id: attrs.id, offset: int32(len(r.visible.text)), level: k.name[1] - '0', visible: visible, line: int32(r.tagLine()), text: r.headingText.here()}
		if r.section.at == len(r.visible.text) {
			h.section = r.section.id
		}
		own.heading = add(p, &r.headings, h, headingLimit)
		if visible {
			own.flags |= inHeading
		}
	case atom.Section:
		r.section.id, r.section.at = attrs.id, len(r.visible.text)
	case atom.Img:
		r.describe(around.with(own), "alt")
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		r.collectControl(k, *attrs, around, own)
	case atom.Form:
		own.form = add(p, &p.forms, Form{Line: r.tagLine(), tag: s.Raw}, formLimit)
		if n := len(r.ids); n > 0 && int(r.ids[n-1].offset) == s.Offset {
			r.ids[n-1].form = own.form
		}
	case atom.Label:
		own.flags |= inLabel
		if target := s.Attr("for"); target != "" {
			add(p, &r.labelFor, target, labelLimit)
		}
	case atom.Code, atom.Pre, atom.Kbd, atom.Samp:
		own.flags |= inCode
	case atom.Del, atom.S, atom.Strike:
		own.flags |= struck
	case atom.Iframe, atom.Frame:
		add(p, &p.frames, Frame{Src: s.Attr("src"), Line: r.tagLine()}, frameLimit)
	case atom.Time:
		add(p, &p.times, Time{DateTime: trimmed(s.Attr("datetime")), Line: r.tagLine()}, timeLimit)
	case atom.Noscript:
		own.flags |= noscript
		r.cost.noscript = true
	case atom.Dialog:
		if !r.hasAttr("open") {
			own.flags |= hidden
		}
	case atom.Template:
		if mode := keyword(s.Attr("shadowrootmode")); mode != "open" && mode != "closed" {
			own.flags |= hidden | notText | inert
		} else if r.phase != inBody {
			own.flags |= hidden
		}
	}
	return own
}

func (r *reader) collectMetadata(k *kind, space namespace, around setting) {
	s, p := r.scan, r.page
	switch k.atom {
	case atom.Meta:
		m := Meta{Name: keyword(s.Attr("name")), Property: keyword(s.Attr("property")), HTTPEquiv: keyword(s.Attr("http-equiv"))}
		if m != (Meta{}) {
			m.Content, m.Line = s.Attr("content"), r.tagLine()
			add(p, &r.metas, m, metaLimit)
		}
		if m.HTTPEquiv == "refresh" {
			r.collectRefresh(m, around)
		}
	case atom.Link:
		add(p, &r.relations, Relation{
			Rel: keyword(s.Attr("rel")), Href: s.Attr("href"), Type: mediaType(s.Attr("type")),
			HrefLang: trimmed(s.Attr("hreflang")), Line: r.tagLine(),
		}, relationLimit)
	case atom.Script:
		script := Script{Type: mediaType(s.Attr("type")), Src: s.Attr("src"), ParkedSrc: r.parkedSrc(), Line: r.lineOf(s.Offset + len(s.Raw))}
		r.script = add(p, &r.scripts, script, scriptLimit)
	case atom.Base:
		if !r.hasBase && space == htmlSpace {
			r.base, r.hasBase = s.Lookup("href")
		}
	}
}

// parkedSrc returns the first attribute of a script that stands in for its src, such
// as data-src, data-rocket-src, data-cmp-src or nitro-lazy-src.
func (r *reader) parkedSrc() string {
	for _, attr := range r.scan.Attrs {
		if attr.Name != "src" && (strings.HasSuffix(attr.Name, "src") || strings.HasPrefix(attr.Name, "data-src")) {
			return attr.Value()
		}
	}
	return ""
}

// rawContent reads the content of an element that holds no markup.
func (r *reader) rawContent(k *kind) {
	line := r.line
	if k.atom == atom.Title {
		line = r.tagLine()
	}
	text, offset := r.scan.RawText()
	r.cost.leaf(0)
	in := r.top().in
	switch {
	case k.atom == atom.Script:
		r.scriptBody(in, text, offset)
	case k.atom == atom.Title && r.page.title.Line == 0 && !in.has(inert):
		r.page.title = Text{Value: string(r.collapse(strings.ReplaceAll(htmlscan.Piece(text), "\x00", "\uFFFD"), false)), Line: line}
	case k.atom == atom.Plaintext && text != "":
		r.reopenFormatting()
		r.write(r.top().in, text, offset, true)
	default:
		r.write(in, text, offset, true)
	}
}

func (r *reader) scriptBody(in setting, body string, offset int) {
	if in.has(inert) || r.script == 0 {
		return
	}
	if script := &r.scripts[r.script-1]; !hasText(script.Body) {
		script.Body, script.Line = body, r.lineOf(offset)
	}
}

func (r *reader) collectLink() int32 {
	href, ok := r.scan.Lookup("href")
	if !ok {
		return 0
	}
	return add(r.page, &r.links, link{href: href, line: int32(r.tagLine()), text: r.linkText.here()}, linkLimit)
}

// resumeLink returns the link that a reopened <a> adds its text to. That is a
// copy if another link's text has come between, since a link's text is one span.
func (r *reader) resumeLink(number int32) int32 {
	if number == 0 || int(r.links[number-1].text.end) == len(r.linkText.text) {
		return number
	}
	resumed := r.links[number-1]
	resumed.text = r.linkText.here()
	return add(r.page, &r.links, resumed, linkLimit)
}

// closed records the end of an element.
func (r *reader) closed(e *element) {
	if e.own.link != 0 {
		r.links[e.own.link-1].text.end = int32(len(r.linkText.text))
	}
	if e.own.heading != 0 {
		r.headings[e.own.heading-1].text.end = int32(len(r.headingText.text))
	}
	if e.own.item != 0 {
		content := &r.page.items[e.own.item-1].content
		content.end = max(content.start, int32(r.scan.Offset))
	}
	switch e.kind.atom {
	case atom.Title:
		r.separateCaptions()
	case atom.Button:
		r.closeButton()
	}
	r.textEdge(e, false)
}

// rootAttrs is what the <html> and <body> tags have said so far. Repeated tags
// add their attributes to the first.
type rootAttrs struct {
	hasLang bool
	hidden  bool
}

func (r *reader) rootTag(k *kind) {
	if r.inTemplate() {
		return
	}
	r.cost.rootTag(k, len(r.scan.Attrs))
	k.count = 1
	if k.atom != atom.Html && k.atom != atom.Body {
		return
	}
	var attrs globalAttrs
	r.readGlobalAttrs(&attrs)
	r.root.hidden = r.root.hidden || attrs.flags&hidden != 0
	if in := &r.stack[0].in; attrs.item {
		in.item = cmp.Or(r.collectItem(*in), in.item)
	}
	if k.atom == atom.Body {
		r.addBodyClasses()
	}
	if k.atom == atom.Html && !r.root.hasLang {
		var lang string
		lang, r.root.hasLang = r.scan.Lookup("lang")
		r.page.lang = trimmed(lang)
	}
}

// hideAll empties a page whose <html> or <body> is hidden.
func (r *reader) hideAll() {
	r.visible.text, r.edges, r.lines = r.visible.text[:0], r.edges[:0], r.lines[:0]
	r.page.words, r.page.noscriptWords = 0, 0
	r.page.code, r.page.struck, r.page.main = nil, nil, span{}
	for i := range r.headings {
		r.headings[i].visible, r.headings[i].offset = false, 0
	}
	for i := range r.controls {
		r.controls[i].field.Visible, r.controls[i].text = false, span{}
	}
}

func trimmed(value string) string { return strings.TrimSpace(htmlscan.Piece(value)) }

func hasText(value string) bool { return trimmed(value) != "" }

func mediaType(value string) string {
	value, _, _ = strings.Cut(value, ";")
	return keyword(value)
}

// A sectionStart is a <section>'s id, and where its text starts.
type sectionStart struct {
	id string
	at int
}
