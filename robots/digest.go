package robots

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDigestRules = 32
	maxDigestValue = 64
)

// A digest is the little of a file that bears on temoto/robotstxt's verdict on
// "/" for some agents. That library compiles a regexp for each wildcard rule,
// copies each rule for each name above it and keeps no line numbers, so we cut
// the file into words and groups as it does, and give it only these rules.
// FuzzAmbiguities holds the result equal to its verdict on the whole file.
type digest struct {
	agents    []string
	groups    []*digestGroup
	rejected  int    // the first line that the library refuses
	rejection string // and why

	// The group being read.
	named     bool
	members   []digestGroup
	rules     []digestRule
	closedAt  int  // its first line that is no User-agent line
	onlyDelay bool // it has a Crawl-delay and no rules
}

// A digestGroup gathers the groups that share a name.
type digestGroup struct {
	name    string
	line    int
	endedAt int // a Crawl-delay line that parted the name from the names after it
	rules   []digestRule

	judged, allowed bool
}

type digestRule struct {
	line  int
	allow bool
	value string
}

func digestOf(body string, agents []string) *digest {
	d := &digest{agents: agents}
	// Without the final line ends, a key is known to be the file's last word.
	text := strings.TrimPrefix(body, byteOrderMark)
	trimmed := strings.TrimRight(text, "\r\n")
	dangling, danglingLine, commented := "", 0, false
	for number, line := range numberedLines(trimmed) {
		if dangling != "" {
			d.add(danglingLine, dangling, "")
			dangling = ""
		}
		w := words{rest: line}
		for key := w.next(); key != ""; key = w.next() {
			if value := w.next(); value != "" {
				d.add(number, key, value)
			} else {
				dangling, danglingLine, commented = key, number, w.rest != ""
			}
		}
	}
	// The library drops a last key with no value, unless a line end follows it directly.
	if dangling != "" && !commented && len(trimmed) < len(text) {
		d.add(danglingLine, dangling, "")
	}
	d.closeGroup()
	return d
}

// words cuts one line as the library does: at blanks, and at the first colon
// that ends a word. A comment starts only where a word would.
type words struct {
	rest     string
	sawColon bool
}

func (w *words) next() string {
	s := w.rest
	for s != "" && isBlank(s[0]) {
		s = s[1:]
	}
	if w.rest = s; s == "" || s[0] == '#' {
		return ""
	}
	for i := 1; i < len(s); i++ {
		if c := s[i]; c <= ':' && (isBlank(c) || c == ':' && !w.sawColon) {
			w.rest, w.sawColon = s[i+1:], w.sawColon || c == ':'
			return s[:i]
		}
	}
	w.rest = ""
	return s
}

func (d *digest) add(line int, key, value string) {
	switch {
	case equalFold(key, "disallow"):
		d.addRule(digestRule{line, false, value})
	case equalFold(key, "allow"):
		d.addRule(digestRule{line, true, value})
	case equalFold(key, "user-agent"), equalFold(key, "useragent"):
		d.addName(line, value)
	case equalFold(key, "crawl-delay"), equalFold(key, "crawldelay"):
		d.addDelay(line, value)
	}
}

func (d *digest) addName(line int, value string) {
	if d.closedAt > 0 {
		d.closeGroup()
	}
	d.named = true
	covered := func(agent string) bool { return startsWith(agent, value) }
	repeated := func(g digestGroup) bool { return equalFold(g.name, value) }
	if (value == "*" || slices.ContainsFunc(d.agents, covered)) && !slices.ContainsFunc(d.members, repeated) {
		d.members = append(d.members, digestGroup{name: value, line: line})
	}
}

func (d *digest) addRule(r digestRule) {
	if !d.named {
		d.reject(r.line, "this rule comes before any User-agent line that they can read")
		return
	}
	if d.onlyDelay = false; d.closedAt == 0 {
		d.closedAt = r.line
	}
	// Any other character would have to be in the path.
	if len(d.members) > 0 && r.value != "" && len(r.value) <= maxDigestValue && strings.TrimLeft(r.value, "/*$") == "" {
		d.rules = addDistinct(d.rules, r)
	}
}

func (d *digest) addDelay(line int, value string) {
	seconds, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil || seconds < 0 || math.IsInf(seconds, 0) || math.IsNaN(seconds):
		d.reject(line, "they find no plain number of seconds in this Crawl-delay")
	case !d.named:
		d.reject(line, "this Crawl-delay comes before any User-agent line that they can read")
	case d.closedAt == 0:
		d.closedAt, d.onlyDelay = line, true
	}
}

func (d *digest) reject(line int, why string) {
	if d.rejection == "" {
		d.rejected, d.rejection = line, why
	}
}

func (d *digest) closeGroup() {
	if d.closedAt == 0 {
		return // for the library, names with nothing after them make no group
	}
	for _, member := range d.members {
		i := slices.IndexFunc(d.groups, func(g *digestGroup) bool { return equalFold(g.name, member.name) })
		if i < 0 {
			i, d.groups = len(d.groups), append(d.groups, new(member))
		}
		g := d.groups[i]
		for _, r := range d.rules {
			g.rules = addDistinct(g.rules, r)
		}
		if d.onlyDelay {
			g.endedAt = d.closedAt
		}
	}
	d.members, d.rules, d.closedAt, d.onlyDelay = d.members[:0], d.rules[:0], 0, false
}

// groupFor returns the group with the longest name that starts the agent's.
func (d *digest) groupFor(agent string) *digestGroup {
	best := &digestGroup{}
	for _, g := range d.groups {
		if g.name == "*" && len(best.name) <= 1 || len(g.name) > len(best.name) && startsWith(agent, g.name) {
			best = g
		}
	}
	return best
}

func (g *digestGroup) allowsRoot() bool {
	if !g.judged {
		g.judged, g.allowed = true, allowsRoot(g.rules)
	}
	return g.allowed
}

func addDistinct(rules []digestRule, r digestRule) []digestRule {
	same := func(other digestRule) bool { return other.allow == r.allow && other.value == r.value }
	if len(rules) == maxDigestRules || slices.ContainsFunc(rules, same) {
		return rules
	}
	return append(rules, r)
}

func startsWith(agent, name string) bool {
	return name != "" && len(name) <= len(agent) && strings.EqualFold(agent[:len(name)], name)
}
