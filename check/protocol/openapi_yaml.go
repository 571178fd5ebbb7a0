package protocol

import (
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

// A yamlKey is a top-level key of a YAML document.
type yamlKey struct {
	line   int
	value  string // what follows on its line, without quotes or a comment
	filled bool   // it has a value, there or on the lines below
}

// yamlKeys returns the top-level keys that OpenAPI gives a meaning. They are
// the keys at the indentation of the first: no scalar can hold a line there.
func yamlKeys(body string) map[string]yamlKey {
	text, _ := textfile.Decode(body)
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	keys := map[string]yamlKey{}
	top, number, open := -1, 0, ""
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "---") {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if top < 0 {
			top = indent
		}
		if key, ok := keys[open]; ok && indent > top {
			key.filled = true
			keys[open] = key
		}
		if open = ""; indent > top {
			continue
		}
		name, value, found := strings.Cut(content, ":")
		switch name = strings.Trim(name, `"' `); name {
		case "openapi", "swagger", "info", "paths", "components", "webhooks":
			if found {
				value, _, _ = strings.Cut(value, " #")
				value = strings.Trim(value, "\"' \t")
				keys[name], open = yamlKey{line: number, value: value, filled: value != ""}, name
			}
		}
	}
	return keys
}

func (r *apiReview) readYAML(file check.File) {
	keys := yamlKeys(file.Body)
	at := func(name string) check.Evidence {
		return check.Evidence{URL: file.URL, Line: max(1, keys[name].line), Pointer: "/" + name}
	}
	require := func(name string) {
		if !keys[name].filled {
			r.failAt(at(name), "/"+name+" is missing or empty")
		}
	}
	name := "openapi"
	if keys[name].line == 0 && keys["swagger"].line > 0 {
		name = "swagger"
	}
	version := keys[name].value
	if require(name); version != "" && !isKnownVersion(version) {
		r.warnAt(at(name), "/"+name+" is not a version that tools know: 2.0 or 3.x")
	}
	require("info")
	if isEarly(version) || !keys["components"].filled && !keys["webhooks"].filled {
		require("paths")
	}
	if keys["paths"].value == "{}" && !keys["webhooks"].filled {
		r.warnAt(at("paths"), "/paths holds no operation")
	}
	r.describe(check.Evidence{URL: file.URL}, "an OpenAPI "+safetext.Excerpt(version, 20)+" document in YAML, of which only the top-level keys were judged")
}
