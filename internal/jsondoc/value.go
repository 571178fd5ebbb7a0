package jsondoc

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Kind is a JSON type.
type Kind uint8

// The kinds. A null counts as absent, which is how clients read it.
const (
	Absent Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind for a message, as in "an object".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// A Value is a place in a document, which may hold nothing. It is immutable.
// The zero Value is absent.
type Value struct {
	doc        *document
	start, end int
	missing    string // the path from the value at start to a member that is not there
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	raw := v.Raw()
	if raw == "" {
		return Absent
	}
	switch raw[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n':
		return Absent
	}
	return Number
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.Kind() != Absent }

// Raw returns the value as it is written.
func (v Value) Raw() string {
	if v.doc == nil || v.missing != "" {
		return ""
	}
	return v.doc.text[v.start:v.end]
}

// Text returns a string's content, or "" for any other kind.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return unquote(v.Raw())
}

func unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	var s string
	_ = json.Unmarshal([]byte(raw), &s) // the document is valid
	return s
}

// Get returns an object's member: of two with one name, the last. It takes
// time in proportion to the object.
func (v Value) Get(name string) Value {
	var found Value
	for key, member := range v.Members() {
		if key == name {
			found = member
		}
	}
	if found.doc == nil {
		v.missing += "/" + escape(name)
		return v
	}
	return found
}

// Has reports whether an object has any of the named members.
func (v Value) Has(names ...string) bool {
	for key, member := range v.Members() {
		if member.Exists() && slices.Contains(names, key) {
			return true
		}
	}
	return false
}

// Members yields an object's members in order, and nothing for another kind.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for key := v.next(v.start + 1); key.doc != nil; {
			member := v.next(key.end)
			if !yield(unquote(key.Raw()), member) {
				return
			}
			key = v.next(member.end)
		}
	}
}

// Items yields an array's items in order, and nothing for another kind.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for item := v.next(v.start + 1); item.doc != nil && yield(item); {
			item = v.next(item.end)
		}
	}
}

// next returns the child of v at or after i, or the zero Value.
func (v Value) next(i int) Value {
	if i = skipSpace(v.doc.text, i); i >= v.end-1 {
		return Value{}
	}
	end, _ := skipValue(v.doc.text, i)
	return Value{doc: v.doc, start: i, end: end}
}

// Len counts an array's items or an object's members.
func (v Value) Len() (n int) {
	for range v.Items() {
		n++
	}
	for range v.Members() {
		n++
	}
	return n
}

// URL returns where the value's document was found.
func (v Value) URL() string {
	if v.doc == nil {
		return ""
	}
	return v.doc.url
}

// Line returns the value's line from 1, or that of the object that lacks it.
func (v Value) Line() int {
	if v.doc == nil {
		return 0
	}
	return lineAt(v.doc.text, v.start)
}

// Pointer returns the value's RFC 6901 pointer: "" for the root.
func (v Value) Pointer() string {
	if v.doc == nil {
		return v.missing
	}
	var path strings.Builder
	at := Value{doc: v.doc, start: skipSpace(v.doc.text, 0), end: len(v.doc.text)}
	for at.start != v.start {
		var step string
		step, at = at.childAround(v.start)
		path.WriteString("/" + step)
	}
	return path.String() + v.missing
}

func (v Value) childAround(offset int) (step string, child Value) {
	for key, member := range v.Members() {
		if offset < member.end {
			return escape(key), member
		}
	}
	i := 0
	for child = range v.Items() {
		if offset < child.end {
			break
		}
		i++
	}
	return strconv.Itoa(i), child
}

func escape(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// IsErrorReply reports whether the value is the sort of object with which an
// API says "no such thing", which some send with a 200.
func (v Value) IsErrorReply() bool {
	complains := false
	for key := range v.Members() {
		switch strings.ToLower(key) {
		case "error", "errors", "message", "msg", "detail", "code", "status", "statuscode", "status_code", "success", "ok":
			complains = true
		case "title", "type", "instance", "path", "url", "method", "data", "timestamp", "requestid", "request_id", "error_description", "documentation_url":
		default:
			return false
		}
	}
	return complains
}
