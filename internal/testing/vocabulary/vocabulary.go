// Package vocabulary holds JSON-LD against schema.org's types, properties and
// enumerations, so that tests can show that our own examples are right. Only
// tests import it: its tables are large, and it is stricter than any consumer.
package vocabulary

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/jsonld"
)

// A property has the types that it is allowed on and those of its values, each
// parted by spaces.
type property struct{ domains, ranges string }

// Check returns one message, starting with a JSON pointer, for each type,
// property or enumeration value in a JSON-LD text that schema.org lacks or does
// not allow where it stands. Spelling must be exact. Annotations such as
// query-input are allowed where their property is. On an object without a type,
// a property need only exist. Text that is not JSON gives one message.
func Check(jsonText string) []string {
	var document any
	if err := json.Unmarshal([]byte(jsonText), &document); err != nil {
		return []string{"not JSON: " + err.Error()}
	}
	var c checker
	c.value("", "", document)
	return c.problems
}

type checker struct{ problems []string }

func (c *checker) report(pointer, format string, args ...any) {
	c.problems = append(c.problems, pointer+": "+fmt.Sprintf(format, args...))
}

// value checks a value of prop, which is "" where any value will do.
func (c *checker) value(pointer, prop string, v any) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			c.value(fmt.Sprintf("%s/%d", pointer, i), prop, item)
		}
	case map[string]any:
		c.object(pointer, prop, v)
	case string:
		c.enumerated(pointer, prop, v)
	}
}

func (c *checker) object(pointer, prop string, object map[string]any) {
	if _, literal := object["@value"]; literal {
		return
	}
	own := c.types(pointer+"/@type", object["@type"])
	// A Role may stand in for any value, and then repeats the property.
	isRole := anySubtype(own, "Role")
	if ranges := properties[prop].ranges; ranges != "" && len(own) > 0 && !isRole && !anySubtype(own, ranges) {
		c.report(pointer, "%s does not take a %s, but %s", prop, own[0], choices(ranges))
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		at := pointer + jsonview.PointerStep(key)
		switch {
		case key == "@list" || key == "@set" || key == "@id" && len(object) == 1 || isRole && key == prop:
			c.value(at, prop, object[key])
		case key == "@graph" || key == "@included" || key == "@reverse":
			c.value(at, "", object[key])
		case !strings.HasPrefix(key, "@"):
			c.property(at, own, key, object[key])
		}
	}
}

// types checks a @type, and returns the names in it that schema.org has.
func (c *checker) types(pointer string, v any) []string {
	list, isList := v.([]any)
	if !isList && v != nil {
		list = []any{v}
	}
	var known []string
	for _, item := range list {
		name, _ := bare(fmt.Sprint(item))
		if types[name] {
			known = append(known, name)
		} else if !strings.HasPrefix(name, "TODO:") {
			c.report(pointer, "schema.org has no type %s", name)
		}
	}
	return known
}

func (c *checker) property(pointer string, own []string, key string, v any) {
	written, _ := bare(key)
	name := strings.TrimSuffix(strings.TrimSuffix(written, "-input"), "-output")
	p, known := properties[name]
	switch {
	case !known:
		c.report(pointer, "schema.org has no property %s", name)
	case len(own) > 0 && !anySubtype(own, p.domains):
		c.report(pointer, "%s is not allowed on %s, but on %s", name, strings.Join(own, " and "), choices(p.domains))
	}
	c.value(pointer, written, v)
}

// enumerated checks a string that is written as a schema.org term, or that
// stands where nothing but an enumeration's member may.
func (c *checker) enumerated(pointer, prop, text string) {
	name, prefixed := bare(text)
	ranges := strings.Fields(properties[prop].ranges)
	open := len(ranges) == 0 || slices.ContainsFunc(ranges, func(typ string) bool { return !hasMembers(typ) })
	enumerations, isMember := members[name]
	switch {
	case !prefixed && (open || strings.Contains(text, ":")):
	case !isMember && (!open || !types[name] && properties[name] == property{}):
		c.report(pointer, "schema.org has no enumeration value %s", name)
	case isMember && slices.ContainsFunc(ranges, hasMembers) && !anySubtype(strings.Fields(enumerations), properties[prop].ranges):
		c.report(pointer, "%s does not take %s, which is a %s", prop, name, choices(enumerations))
	}
}

func hasMembers(typ string) bool {
	if !jsonld.IsSubtype(typ, "Enumeration") {
		return false
	}
	for _, enumerations := range members {
		if anySubtype(strings.Fields(enumerations), typ) {
			return true
		}
	}
	return false
}

func anySubtype(names []string, ancestors string) bool {
	for ancestor := range strings.FieldsSeq(ancestors) {
		if slices.ContainsFunc(names, func(name string) bool { return jsonld.IsSubtype(name, ancestor) }) {
			return true
		}
	}
	return false
}

func bare(term string) (name string, prefixed bool) {
	for _, prefix := range [...]string{"https://schema.org/", "http://schema.org/", "schema:"} {
		if name, ok := strings.CutPrefix(term, prefix); ok && name != "" {
			return name, true
		}
	}
	return term, false
}

func choices(names string) string { return strings.ReplaceAll(names, " ", " or ") }
