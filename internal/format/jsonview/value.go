package jsonview

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// A Kind is a JSON type.
type Kind uint8

// The kinds. Missing is that of a member that is not there.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Value is a span of a checked text. It is immutable, and the zero Value is
// Missing. Asking for what its kind does not have gives nothing.
type Value struct {
	doc        *document
	start, end int
	absent     string // the member that the object at start lacks
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.start == v.end {
		return Missing
	}
	return kindAt(v.doc.text[v.start])
}

// kindAt returns the kind of the value that starts with a byte.
func kindAt(first byte) Kind {
	switch first {
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return Array
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	}
	return Number
}

// Exists reports whether the value is there, even as null.
func (v Value) Exists() bool { return v.start != v.end }

// Raw returns the value as it is written.
func (v Value) Raw() string {
	if !v.Exists() {
		return ""
	}
	return v.doc.text[v.start:v.end]
}

// DocumentBytes returns the size of the whole text, which holding v keeps in memory.
func (v Value) DocumentBytes() int {
	if v.doc == nil {
		return 0
	}
	return len(v.doc.text)
}

// Float returns a number's value, if a float64 can hold it.
func (v Value) Float() (float64, bool) {
	if v.Kind() != Number || v.end-v.start > longSpan {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Raw(), 64)
	return f, err == nil
}

// Int returns a number that has no fraction, such as 2 or 2.0. One beyond ±2^53
// is given as that bound.
func (v Value) Int() (int64, bool) {
	f, ok := v.Float()
	if !ok || f != math.Trunc(f) {
		return 0, false
	}
	return int64(max(min(f, 1<<53), -1<<53)), true
}

// Text returns a string's content. Unless it has escapes, it shares the
// document's memory.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return Unescape(v.doc.ctx, v.doc.text[v.start+1:v.end-1])
}

// Elements yields an array's elements.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i := v.doc.afterSpace(v.start + 1); i < v.end-1 && v.doc.ctx.Err() == nil; {
			element := v.doc.valueAt(i)
			if !yield(element) {
				return
			}
			i = v.next(element.end)
		}
	}
}

// Members yields an object's keys and values, in order, repeats included.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for i := v.doc.afterSpace(v.start + 1); i < v.end-1 && v.doc.ctx.Err() == nil; {
			key := v.doc.valueAt(i)
			value := v.doc.valueAt(v.next(key.end))
			if !yield(key.Text(), value) {
				return
			}
			i = v.next(value.end)
		}
	}
}

// next steps over the comma or colon after the item of v that stops at end.
func (v Value) next(end int) int {
	i := v.doc.afterSpace(end)
	if i == v.end-1 {
		return i
	}
	return v.doc.afterSpace(i + 1)
}

// Empty reports whether an array or object has nothing in it. Any other kind is
// empty too.
func (v Value) Empty() bool {
	return v.Kind() < Array || v.doc.afterSpace(v.start+1) == v.end-1
}

// Get returns an object's member, in one pass over the object. One that is
// Missing still knows its place.
func (v Value) Get(name string) Value {
	found := v.missing(name)
	if v.Kind() != Object {
		return found
	}
	// This is Members, less the Values that would be thrown away.
	d := v.doc
	for i := d.afterSpace(v.start + 1); i < v.end-1 && d.ctx.Err() == nil; {
		keyEnd := d.endOf(i)
		start := v.next(keyEnd)
		end := d.endOf(start)
		if key := d.text[i+1 : keyEnd-1]; len(key) >= len(name) && Unescape(d.ctx, key) == name {
			found = Value{doc: d, start: start, end: end}
		}
		i = v.next(end)
	}
	return found
}

func (v Value) missing(name string) Value {
	if v.Kind() != Object {
		return Value{}
	}
	return Value{doc: v.doc, start: v.start, end: v.start, absent: name}
}

// Fields is an object whose members have been found, for several look-ups.
type Fields struct {
	of      Value
	count   int
	members [12]struct {
		key        string
		start, end int
	}
}

// Fields makes one pass over an object. Any other kind has no fields.
func (v Value) Fields() Fields {
	f := Fields{of: v}
	for key, value := range v.Members() {
		if f.count++; f.count > len(f.members) {
			break
		}
		m := &f.members[f.count-1]
		m.key, m.start, m.end = key, value.start, value.end
	}
	return f
}

// Valid reports whether the fields are those of an object.
func (f *Fields) Valid() bool { return f.of.Kind() == Object }

// Get is [Value.Get], without another pass unless the object is large.
func (f *Fields) Get(name string) Value {
	if f.count > len(f.members) {
		return f.of.Get(name)
	}
	for i := f.count - 1; i >= 0; i-- {
		if m := &f.members[i]; m.key == name {
			return Value{doc: f.of.doc, start: m.start, end: m.end}
		}
	}
	return f.of.missing(name)
}

// Strings yields every string within the value, keys included, in order.
func (v Value) Strings() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := v.start; i < v.end && v.doc.ctx.Err() == nil; {
			skipped := strings.IndexByte(v.doc.text[i:v.end], '"')
			if skipped < 0 {
				return
			}
			s := v.doc.valueAt(i + skipped)
			if !yield(s) {
				return
			}
			i = s.end
		}
	}
}

func (d *document) afterSpace(start int) int {
	i := start
	for classes[d.text[i]]&spaces != 0 {
		if i++; i-start > longSpan {
			return d.long[start]
		}
	}
	return i
}

func (d *document) valueAt(start int) Value {
	return Value{doc: d, start: start, end: d.endOf(start)}
}

func (d *document) endOf(start int) int {
	if d.long != nil {
		if end, known := d.long[start]; known {
			return end
		}
	}
	return endOfValue(d.text, start)
}

func endOfValue(text string, i int) int {
	switch text[i] {
	case '"':
		return endOfString(text, i)
	case '{', '[':
		for depth := 0; ; i++ {
			switch text[i] {
			case '"':
				i = endOfString(text, i) - 1
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth == 0 {
					return i + 1
				}
			}
		}
	}
	for i < len(text) && text[i] > ' ' && text[i] != ',' && text[i] != '}' && text[i] != ']' {
		i++
	}
	return i
}

func endOfString(text string, i int) int {
	// Most strings end before IndexByte would have paid for its call.
	for short := min(len(text), i+24); i+1 < short; i++ {
		if text[i+1] == '"' {
			return i + 2
		} else if text[i+1] == '\\' {
			break
		}
	}
	for {
		i += 1 + strings.IndexByte(text[i+1:], '"')
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}
