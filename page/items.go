package page

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/format/htmlscan"
)

// An item is an element with attributes of Microdata or RDFa. The pass notes only
// where it is, and InlineData reads it.
type item struct {
	tag     string
	content span  // in the source
	owner   int32 // the entity that it is in, by its number; 0 is none
	line    int32
	entity  bool // it starts an entity of its own
}

// collectItem returns the number of the current element among the items, or 0 if
// it is a property of nothing, as an Open Graph tag is.
func (r *reader) collectItem(around setting) int32 {
	s, p := r.scan, r.page
	it := item{tag: s.Raw, owner: around.item, entity: r.hasAttr("itemscope") || r.hasAttr("typeof") || r.hasAttr("vocab")}
	if it.owner != 0 && !p.items[it.owner-1].entity {
		it.owner = p.items[it.owner-1].owner
	}
	if it.owner == 0 && !it.entity {
		return 0
	}
	start := int32(s.Offset + len(s.Raw))
	it.content, it.line = span{start, start}, int32(r.tagLine())
	return add(p, &p.items, it, itemLimit)
}

// InlineData returns the page's Microdata and RDFa Lite as JSON-LD blocks, for
// package jsonld to read, or nil if there is none. Each value is on the line of its
// element. An entity's @id is a blank one, an element's text is cut at 200 bytes,
// and itemref is not followed. If ctx ends, the rest is left out.
func (p *Page) InlineData(ctx context.Context) []Script {
	if len(p.items) == 0 {
		return nil
	}
	// What stands under @included is not top-level, as the value of a property is not.
	topLevel, properties := newLinedList(`{"@graph":[`), newLinedList(`{"@included":[`)
	scan := htmlscan.New(ctx, "")
	for i, it := range p.items {
		if ctx.Err() != nil {
			break
		}
		scan.Reset(it.tag)
		scan.Next()
		names, value := cmp.Or(scan.Attr("itemprop"), scan.Attr("property")), ""
		if it.entity {
			value = entityObject(int32(i+1), cmp.Or(scan.Attr("itemtype"), scan.Attr("typeof")))
		} else {
			value = quoted(p.valueOf(it, scan))
		}
		if it.owner == 0 || !hasText(names) {
			if it.entity {
				topLevel.add(it.line, value)
			}
			continue
		}
		statement := `{"@id":` + blankID(it.owner)
		for _, name := range firstNames(names) {
			statement += "," + name + ":" + value
		}
		properties.add(it.line, statement+"}")
	}
	return []Script{topLevel.script(), properties.script()}
}

func entityObject(number int32, types string) string {
	return `{"@id":` + blankID(number) + `,"@type":[` + strings.Join(firstNames(types), ",") + "]}"
}

func blankID(number int32) string { return `"_:item` + strconv.Itoa(int(number)) + `"` }

// firstNames returns the first few names of a list, as JSON strings.
func firstNames(list string) (names []string) {
	const most, longest = 3, 300
	for name := range strings.FieldsSeq(clip(list, longest)) {
		if len(names) < most && name[0] != '@' {
			names = append(names, quoted(name))
		}
	}
	return names
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// valueOf returns the value of a property whose start tag scan has just read.
func (p *Page) valueOf(it item, scan *htmlscan.Scanner) string {
	const longestAttr, longestText, mostSource = 500, 200, 1 << 10
	attr := "resource"
	switch scan.Name {
	case "a", "area", "link":
		attr = "href"
	case "audio", "embed", "iframe", "img", "source", "track", "video":
		attr = "src"
	case "object":
		attr = "data"
	case "data", "meter":
		attr = "value"
	case "time":
		attr = "datetime"
	}
	if value := cmp.Or(scan.Attr("content"), scan.Attr(attr)); value != "" {
		return clip(value, longestAttr)
	}
	var text []byte
	for scan.Reset(clip(p.source[it.content.start:it.content.end], mostSource)); len(text) < longestText && scan.Next(); {
		if scan.Kind == htmlscan.Text {
			text = appendCollapsed(text, scan.Raw, false)
		}
	}
	return string(clip(text, longestText))
}

// A linedList is a JSON array in an object, each element on a line of the caller's choosing.
type linedList struct {
	text       []byte
	start, end int32 // lines; 0 while it is empty
}

func newLinedList(opening string) *linedList { return &linedList{text: []byte(opening)} }

func (l *linedList) add(line int32, element string) {
	if l.start == 0 {
		l.start, l.end = line, line
	} else {
		l.text = append(l.text, ',')
	}
	for ; l.end < line; l.end++ {
		l.text = append(l.text, '\n')
	}
	l.text = append(l.text, element...)
}

func (l *linedList) script() Script {
	return Script{Type: "application/ld+json", Body: string(append(l.text, "]}"...)), Line: int(l.start)}
}
