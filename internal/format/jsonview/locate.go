package jsonview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Place is where a value stands in its document.
type Place struct {
	// Path holds the keys and array positions from the root down. That of a key
	// is its member's.
	Path []string
	// Line counts from 1. That of a Missing member is its object's.
	Line int
}

// Offset returns where the value starts in its text, after any byte-order mark.
func (v Value) Offset() int { return v.start }

// Locate returns the place of each value, in one pass over each document. The
// zero Value has the zero Place.
func Locate(values []Value) []Place {
	l := locator{values: values, places: make([]Place, len(values))}
	byDocument := map[*document][]int{}
	for i, v := range values {
		if v.doc != nil {
			byDocument[v.doc] = append(byDocument[v.doc], i)
		}
	}
	for doc, wanted := range byDocument {
		slices.SortFunc(wanted, func(a, b int) int { return cmp.Compare(values[a].start, values[b].start) })
		line, counted := 1, 0
		for _, i := range wanted {
			line += strings.Count(doc.text[counted:values[i].start], "\n")
			l.places[i].Line, counted = line, values[i].start
		}
		l.pending = wanted
		l.descend(doc.root, nil)
	}
	return l.places
}

type locator struct {
	values  []Value
	places  []Place
	pending []int // indexes of values, by position
}

func (l *locator) wantsBefore(end int) bool {
	return len(l.pending) > 0 && l.values[l.pending[0]].start < end
}

// descend places the pending values that start before the end of v.
func (l *locator) descend(v Value, path []string) {
	for ; l.wantsBefore(v.start + 1); l.pending = l.pending[1:] {
		i := l.pending[0]
		if l.places[i].Path = slices.Clone(path); l.values[i].absent != "" {
			l.places[i].Path = append(l.places[i].Path, l.values[i].absent)
		}
	}
	for key, value := range v.Members() {
		if !l.wantsBefore(v.end) {
			return
		}
		if l.wantsBefore(value.end) {
			l.descend(value, append(path, key))
		}
	}
	position := 0
	for element := range v.Elements() {
		if !l.wantsBefore(v.end) {
			return
		}
		if l.wantsBefore(element.end) {
			l.descend(element, append(path, strconv.Itoa(position)))
		}
		position++
	}
}
