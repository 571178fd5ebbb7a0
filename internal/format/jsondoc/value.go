package jsondoc

import (
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/weburl"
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
	doc     *document
	at      jsonview.Value
	missing string // the path from at to a member that is not there
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	return [...]Kind{
		jsonview.Bool: Bool, jsonview.Number: Number, jsonview.String: String, jsonview.Array: Array, jsonview.Object: Object,
	}[v.view().Kind()]
}

func (v Value) view() jsonview.Value {
	if v.missing != "" {
		return jsonview.Value{}
	}
	return v.at
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.Kind() != Absent }

// Raw returns the value as it is written.
func (v Value) Raw() string { return v.view().Raw() }

// Text returns a string's content, or "" for any other kind.
func (v Value) Text() string { return v.view().Text() }

// Get returns an object's member: of two with one name, the last. It takes
// time in proportion to the object.
func (v Value) Get(name string) Value {
	if member := v.view().Get(name); member.Exists() {
		v.at = member
	} else {
		v.missing += jsonview.PointerStep(name)
	}
	return v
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
		for key, member := range v.view().Members() {
			if !yield(key, Value{doc: v.doc, at: member}) {
				return
			}
		}
	}
}

// Items yields an array's items in order, and nothing for another kind.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for item := range v.view().Elements() {
			if !yield(Value{doc: v.doc, at: item}) {
				return
			}
		}
	}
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
	return 1 + textfile.LineBreaks(v.doc.text[:v.at.Offset()])
}

// Pointer returns the value's RFC 6901 pointer: "" for the root.
func (v Value) Pointer() string {
	var path strings.Builder
	for _, step := range jsonview.Locate([]jsonview.Value{v.at})[0].Path {
		path.WriteString(jsonview.PointerStep(step))
	}
	return path.String() + v.missing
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

// Unreachable reports whether address is internal although the value's document is
// public, as when a development setting was left in.
func (v Value) Unreachable(address string) bool {
	u, err := weburl.Parse(address)
	return err == nil && v.unreachable(u)
}

func (v Value) unreachable(u *url.URL) bool {
	if !weburl.IsInternal(u.Hostname()) {
		return false
	}
	home, err := url.Parse(v.URL())
	return err == nil && !weburl.IsInternal(home.Hostname())
}
