package openapi

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An operation is paid for again in every turn after it is read, and as JSON most of it
// is punctuation and the same few keywords. This notation says the same in fewer tokens:
//
//	{name: required string "Its title."; tags: array of (string) maxItems=5}
//
// A keyword that it has no form for, or whose value is of an odd type, stays key=JSON.

var plainWord = regexp.MustCompile(`^[\w$@./+*-]+$`)

// word quotes whatever could be taken for a part of the notation.
func word(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return compact(text)
}

// A phrase is an object that is being put into words. Each keyword leaves rest once it is said.
type phrase struct {
	rest  object
	words []string
}

// take removes a keyword, if its value has that type.
func take[T any](p *phrase, keyword string) (T, bool) {
	value, ok := p.rest[keyword].(T)
	if ok {
		delete(p.rest, keyword)
	}
	return value, ok
}

func (p *phrase) say(words ...string) { p.words = append(p.words, words...) }

// notate writes an operation, or any part of one.
func notate(value any) string {
	if asObject(value) == nil {
		return compact(value)
	}
	p := &phrase{rest: maps.Clone(asObject(value))}
	p.sayHead()
	p.sayParts()
	for _, keyword := range []string{"consumes", "produces"} {
		if types := asList(p.rest[keyword]); len(types) == 1 && asText(types[0]) != "" {
			delete(p.rest, keyword)
			p.say(keyword, word(asText(types[0])))
		}
	}
	parameters, _ := take[[]any](p, "parameters")
	for _, keyword := range slices.Sorted(maps.Keys(p.rest)) {
		p.say(word(keyword) + "=" + compact(p.rest[keyword]))
	}
	lines := []string{strings.Join(p.words, " ")}
	for _, parameter := range parameters {
		lines = append(lines, "- "+notate(parameter))
	}
	return strings.Join(lines, "\n")
}

// sayHead says what the thing is.
func (p *phrase) sayHead() {
	if asText(p.rest["in"]) != "" {
		p.sayText("name", "", word)
		p.sayText("in", "in ", word)
	}
	if required, _ := take[bool](p, "required"); required {
		p.say("required")
	}
	if p.rest["type"] == "object" && asObject(p.rest["properties"]) != nil {
		delete(p.rest, "type") // the braces say so
	}
	p.sayText("$ref", "schema ", word)
	p.sayText("type", "", word)
	p.sayText("format", "", word)
	quote := func(text string) string { return compact(text) }
	p.sayText("summary", "", quote)
	p.sayText("description", "", quote)
}

func (p *phrase) sayText(keyword, label string, write func(string) string) {
	if text, ok := take[string](p, keyword); ok {
		p.say(label + write(text))
	}
}

// sayParts says what the thing holds.
func (p *phrase) sayParts() {
	if schema, ok := take[object](p, "schema"); ok {
		p.say(notate(schema))
	}
	if properties, ok := take[object](p, "properties"); ok {
		// A required name that is no property would be lost with the list.
		required := asList(p.rest["required"])
		if !slices.ContainsFunc(required, func(name any) bool { return properties[asText(name)] == nil }) {
			delete(p.rest, "required")
		}
		p.say("{" + notateNamed(properties, required, "; ") + "}")
	}
	for _, part := range [][2]string{{"items", "of"}, {"additionalProperties", "additionalProperties"}, {"requestBody", "requestBody"}} {
		if inner, ok := take[object](p, part[0]); ok {
			p.say(part[1], "("+notate(inner)+")")
		}
	}
	for _, keyword := range []string{"content", "headers"} {
		if named, ok := take[object](p, keyword); ok {
			p.say(keyword, "{"+notateNamed(named, nil, "; ")+"}")
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if schemas, ok := take[[]any](p, keyword); ok {
			p.say(keyword)
			for _, schema := range schemas {
				p.say("(" + notate(schema) + ")")
			}
		}
	}
}

// notateNamed writes properties, headers, media types or responses, each after its name.
func notateNamed(members object, required []any, separator string) string {
	isRequired := map[string]bool{}
	for _, name := range required {
		isRequired[asText(name)] = true
	}
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		head := word(name) + ":"
		if isRequired[name] {
			head += " required"
		}
		texts = append(texts, strings.TrimSpace(head+" "+notate(members[name])))
	}
	return strings.Join(texts, separator)
}
