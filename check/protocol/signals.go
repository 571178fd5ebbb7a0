package protocol

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

func signalsCheck() check.Check {
	return define(check.Info{
		ID: "PRO-02", Title: "Content-Signal and Content-Usage",
		Rule: "Reads both from robots.txt and the page's headers. Pass: they can be read, whatever they allow. " +
			"Warn: a key or a Content-Usage value that crawlers ignore, or a line outside any group. Fail: bad syntax, or a Content-Signal that cannot be read. NA: there are none.",
		Why:    "They say what content may be used for. A crawler that cannot read one takes it that nothing was said.",
		Fix:    "Put each line under a User-agent line. Content-Signal takes search, ai-input and ai-train with yes or no; Content-Usage takes search and train-ai with y or n.",
		Source: "Cloudflare's Content Signals; the IETF AI Preferences drafts",
	}, judgeSignals, fixed("User-agent: *\nContent-Signal: search=TODO: yes or no, ai-input=TODO: yes or no, ai-train=TODO: yes or no\n"+
		"Content-Usage: search=TODO: y or n, train-ai=TODO: y or n"))
}

func judgeSignals(ctx context.Context, site *check.Site) (check.Result, error) {
	home := site.Homepage(ctx)
	r := review{site: site, unread: unreadHome(home)}
	file := r.robotsFile(ctx)
	var stated statements
	groups := firstGroup(file)
	for _, name := range [...]string{"Content-Signal", "Content-Usage"} {
		for line := range file.Rules.Lines(name) {
			r.readPreferences(lineOf(file, line), name, line.Value, &stated)
			if line.Number < groups {
				r.warnAt(lineOf(file, line), name+" comes before any User-agent line, so it addresses no crawler")
			}
		}
		for _, value := range home.Header.Values(name) {
			r.readPreferences(check.Evidence{URL: home.URL, Header: name, Excerpt: value}, name, value, &stated)
		}
	}
	r.summary = stated.summary()
	return r.result("The statement of content use", "The site states no Content-Signal or Content-Usage."), nil
}

// statements gathers what the valid lines say.
type statements struct {
	siteWide []string // each as key=value
	paths    []string // the first few that have lines of their own
}

func (s *statements) add(path string, said []string) {
	const maxPaths = 5
	switch {
	case path == "":
		for _, statement := range said {
			if !slices.Contains(s.siteWide, statement) {
				s.siteWide = append(s.siteWide, statement)
			}
		}
	case len(s.paths) < maxPaths && !slices.Contains(s.paths, path):
		s.paths = append(s.paths, path)
	}
}

func (s *statements) summary() string {
	var clauses []string
	if len(s.siteWide) > 0 {
		clause := "states " + prose.List(s.siteWide)
		keys := map[string]bool{}
		for _, statement := range s.siteWide {
			key, _, _ := strings.Cut(statement, "=")
			keys[key] = true
		}
		if len(keys) < len(s.siteWide) {
			clause += ", in lines that differ"
		}
		clauses = append(clauses, clause)
	}
	if len(s.paths) > 0 {
		clauses = append(clauses, "has statements that cover only "+prose.List(s.paths))
	}
	if clauses == nil {
		return ""
	}
	return "The site " + strings.Join(clauses, ". It also ") + "."
}

// firstGroup returns the line on which the first group starts, or one after all lines.
func firstGroup(file check.Robots) int {
	for first := range file.Rules.Lines("user-agent") {
		return first.Number
	}
	return math.MaxInt
}

// readPreferences judges one line, and adds what it validly says to stated.
func (r *review) readPreferences(at check.Evidence, name, text string, stated *statements) {
	var path, scope string
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "/") { // a path, to which the rest applies
		end := max(0, strings.IndexAny(text, " \t"))
		if path, text = text[:end], text[end:]; path == "/" || path == "/*" {
			path = ""
		} else if path != "" {
			path = safetext.Excerpt(path, 60)
			scope = " for " + path
		}
	}
	read, problems := (*review).readSignal, r.Errors+r.Warnings
	if name == "Content-Usage" {
		read = (*review).readUsage
	}
	var said []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item == "" || r.Errors >= maxErrors {
			continue
		}
		key, value := read(r, at, item)
		switch statement := key + "=" + value; {
		case value == "" || slices.Contains(said, statement):
		case slices.ContainsFunc(said, func(s string) bool { return strings.HasPrefix(s, key+"=") }):
			r.warnAt(at, name+" gives "+key+" two values")
		default:
			said = append(said, statement)
		}
	}
	if len(said) > 0 {
		r.note(at, "states "+prose.List(said)+scope)
		stated.add(path, said)
	} else if r.Errors+r.Warnings == problems {
		r.warnAt(at, name+" states nothing that crawlers know")
	}
}

// readSignal returns an item's key and value, or no value if it says nothing.
func (r *review) readSignal(at check.Evidence, item string) (key, value string) {
	key, value, paired := strings.Cut(strings.ToLower(item), "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch known := key == "search" || key == "ai-input" || key == "ai-train"; {
	case known && (value == "yes" || value == "no"), key == "use" && (value == "immediate" || value == "reference" || value == "full"):
		return key, value
	case !paired:
		r.failAt(at, "Content-Signal holds "+safetext.Quote(item)+", which is not of the form key=value")
	case known:
		r.failAt(at, "Content-Signal gives "+key+" the value "+safetext.Quote(value)+", not yes or no")
	case key == "train-ai":
		r.failAt(at, "Content-Signal spells this key ai-train, and train-ai belongs to Content-Usage")
	default:
		r.warnAt(at, "Content-Signal holds "+safetext.Quote(item)+", which crawlers do not know")
	}
	return key, ""
}

// readUsage is readSignal for a member of a structured-field dictionary.
func (r *review) readUsage(at check.Evidence, item string) (key, value string) {
	member, _, _ := strings.Cut(item, ";")
	key, value, _ = strings.Cut(member, "=")
	switch known := key == "search" || key == "train-ai" || key == "ai-use"; {
	case !madeOf(key, lowerCase+digits+"_-.*", len(key)) || strings.ContainsAny(value, " \t") && value[0] != '"' && value[0] != '(':
		r.failAt(at, "Content-Usage holds "+safetext.Quote(item)+", which voids the line: keys are lower case, and only commas part the items")
	case known && (value == "y" || value == "n"):
		return key, value
	case known:
		r.warnAt(at, "Content-Usage gives "+key+" the value "+safetext.Quote(value)+", and only y and n say anything")
	case key == "ai-train":
		r.warnAt(at, "Content-Usage spells this key train-ai, and ignores ai-train")
	}
	return key, ""
}
