package visit

import "github.com/readiness/readiness/robots"

// TooMuchRuleWork says why a RuleWork is spent.
const TooMuchRuleWork = "robots.txt has more rules than can be tried on so many pages"

// A RuleWork bounds the work of trying robots.txt on a list of pages. The site chooses
// the length of both. The zero value has done none.
type RuleWork struct{ bytes int64 }

// Decide is [robots.File.Decide], and is charged for.
func (w *RuleWork) Decide(rules *robots.File, agent, target string) robots.Decision {
	decision, work := rules.DecideMetered(agent, target)
	w.bytes += int64(work)
	return decision
}

// Spent reports whether the rest of the list should be left. The limit is about a
// second's work, and an ordinary file on 200,000 pages stays under it.
func (w *RuleWork) Spent() bool { return w.bytes > 2e9 }
