package robots

import "strings"

// A Decision is a verdict on one path, and the lines that it rests on.
type Decision struct {
	Allowed bool
	Rule    Line // the Allow or Disallow line that won; zero if no rule matched
	Group   Line // the User-agent line above Rule, or else the first that applies; zero if none does
}

// scanLimit is the number of records up to which trying every rule beats an index.
const scanLimit = 48

// Allowed reports whether agent may fetch path. See [File.Decide].
func (f *File) Allowed(agent, path string) bool {
	return f.Decide(agent, path).Allowed
}

// Decide tells whether agent may fetch path, and why.
//
// The agent is a product token such as "GPTBot", in any case, and not a whole
// User-Agent header. The RFC allows a token only letters, "-" and "_"; any
// other agent follows the groups for "*". The path includes the query, as
// [net/url.URL.RequestURI] gives it, and may be percent-encoded or not.
//
// The longest matching rule wins, and Allow wins a tie. "/robots.txt" itself is
// always allowed. A large file is indexed on first use, so it is cheap to ask
// about many paths.
func (f *File) Decide(agent, path string) Decision {
	decision, _ := f.DecideMetered(agent, path)
	return decision
}

// DecideMetered is [File.Decide], and also says about how many bytes it compared. A file
// can be written so that every rule must be tried on every path, so a crawler of
// strangers' sites should bound the sum.
func (f *File) DecideMetered(agent, path string) (decision Decision, work int) {
	if f == nil {
		return Decision{Allowed: true}, 0
	}
	path, _, _ = strings.Cut(path, "#")
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	path = canonicalPath(path)

	var best search
	if len(f.records) <= scanLimit || path == "/" { // every rule is quickly tried on the root
		best = f.scan(agent, path)
	} else {
		best = f.lookUp(agent, path)
	}
	switch {
	case best.name == nil:
		return Decision{Allowed: true}, best.work
	case best.rule == nil || path == "/robots.txt":
		return Decision{Allowed: true, Group: f.records[best.name.record].Line}, best.work
	}
	return Decision{best.rule.kind == allow, best.rule.Line, f.records[best.name.record].Line}, best.work
}

// A choice is a rule and the name through which it applies.
type choice struct {
	name *name
	rule *record
}

// A search is the best choice so far, and the bytes compared to find it.
type search struct {
	choice
	work int
}

// consider takes c in place of best if its rule outranks best's and covers path.
func (best *search) consider(c choice, path string) {
	const perRule = 8
	if best.work += perRule; best.rule != nil && !c.rule.outranks(best.rule) {
		return
	}
	if strings.Contains(c.rule.pattern, "*") {
		best.work += len(c.rule.pattern) + len(path)
	}
	if matches(c.rule.pattern, path) {
		best.choice = c
	}
}

func (r *record) outranks(other *record) bool {
	switch {
	case len(r.pattern) != len(other.pattern):
		return len(r.pattern) > len(other.pattern)
	case r.kind != other.kind:
		return r.kind == allow
	}
	return r.Number < other.Number
}

// scan tries every rule that applies to agent.
func (f *File) scan(agent, path string) (best search) {
	if _, named := f.Names(agent); !named {
		agent = "*"
	}
	best.work = len(f.names)
	done := 0 // a group may name an agent many times
	for i := range f.names {
		n := &f.names[i]
		if !equalFold(n.token, agent) {
			continue
		}
		if best.name == nil {
			best.name = n
		}
		for j := max(n.start, done); j < n.end; j++ {
			if r := &f.records[j]; r.pattern != "" {
				best.consider(choice{n, r}, path)
			}
		}
		done = max(done, n.end)
	}
	return best
}
