package cleanup

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// naming lists the members that may name an object, the surest first.
var naming = []string{"id", "uuid", "number", "slug", "key", "username", "login", "name"}

// A record is the JSON object of a reply.
type record map[string]json.RawMessage

// readRecord also looks inside a wrapper such as {"data": {...}}.
func readRecord(body string) record {
	var outer record
	if json.Unmarshal([]byte(body), &outer) != nil || outer.identity() != "" {
		return outer
	}
	var found []record
	for _, name := range slices.Sorted(maps.Keys(outer)) {
		if inner := (record{}); json.Unmarshal(outer[name], &inner) == nil && inner.identity() != "" {
			found = append(found, inner)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return outer
}

// text returns a member that is a string or a number, and otherwise "".
func (r record) text(name string) string {
	var text string
	var number json.Number
	if json.Unmarshal(r[name], &text) != nil && json.Unmarshal(r[name], &number) == nil {
		return number.String()
	}
	return text
}

// identity returns the first naming member with its value, or "".
func (r record) identity() string {
	for _, name := range naming {
		if value := r.text(name); value != "" {
			return name + " " + value
		}
	}
	return ""
}

// label names the object for a person.
func (r record) label() string {
	parts := []string{r.identity()}
	for _, name := range []string{"name", "title", "username"} {
		if value := r.text(name); value != "" {
			parts = append(parts, name+" "+value)
			break
		}
	}
	return strings.TrimPrefix(strings.Join(slices.Compact(parts), ", "), ", ")
}

// predates reports whether the object says that it is well older than now.
func (r record) predates(now time.Time) bool {
	return slices.ContainsFunc([]string{"created_at", "createdAt", "created"}, func(name string) bool {
		created, err := time.Parse(time.RFC3339, r.text(name))
		return err == nil && created.Year() > 1970 && now.Sub(created) > 10*time.Minute
	})
}
