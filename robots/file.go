package robots

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// A File is a parsed robots.txt. It is immutable and safe for concurrent use.
// A nil or zero File allows everything.
type File struct {
	body       string // as served, for the second reader
	wide       bool   // body is UTF-16
	records    []record
	names      []name
	problems   []Problem
	recognized bool

	indexOnce sync.Once
	indexes   map[string]*ruleIndex // by product token in lower case
}

// A Line is one line of the file, without its comment. Key and Value are the
// site's own text, as written. A line that is no record has only a Value.
type Line struct {
	Number     int // from 1; 0 stands for no line
	Key, Value string
}

// String returns the line as "Key: Value".
func (l Line) String() string {
	switch {
	case l.Key == "":
		return l.Value
	case l.Value == "":
		return l.Key + ":"
	}
	return l.Key + ": " + l.Value
}

// A Problem is a line that was skipped or read leniently, or a fault of the
// whole file, such as its encoding.
type Problem struct {
	Line   Line   // zero for a fault of the whole file
	Reason string // a phrase for people; its wording may change
}

// A record is a line with a key.
type record struct {
	Line
	kind    kind
	pattern string // a rule's path in canonical form; empty if it matches nothing
}

// A name is a User-agent line and the span of records that holds its rules.
type name struct {
	token      string
	record     int
	start, end int
}

// Recognized reports whether the file holds at least one robots record. An
// empty file, one of comments alone and an ordinary web page do not.
func (f *File) Recognized() bool {
	return f != nil && f.recognized
}

// Names returns the first User-agent line that names agent, in any case. An
// agent that is named follows its own groups and ignores those for "*".
func (f *File) Names(agent string) (Line, bool) {
	if f != nil {
		for _, n := range f.names {
			if equalFold(n.token, agent) {
				return f.records[n.record].Line, true
			}
		}
	}
	return Line{}, false
}

// Lines yields every line with the given key, in any case, in the file's
// order. A standard key also finds its accepted misspellings.
func (f *File) Lines(key string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		if f == nil {
			return
		}
		want, _ := kindOf(key)
		for i := range f.records {
			r := &f.records[i]
			if r.kind != want || !want.standard() && !equalFold(r.Key, key) {
				continue
			}
			if !yield(r.Line) {
				return
			}
		}
	}
}

// Problems yields the file's first 100 problems, in the file's order.
func (f *File) Problems() iter.Seq[Problem] {
	var problems []Problem
	if f != nil {
		problems = f.problems
	}
	return slices.Values(problems)
}

// equalFold is strings.EqualFold for an ASCII word, which the Kelvin sign and
// the long s must not match.
func equalFold(a, b string) bool {
	return len(a) == len(b) && strings.EqualFold(a, b)
}
