package protocol

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit/aibot"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/robots"
)

func policyCheck() check.Check {
	return define(check.Info{
		ID: "PRO-01", Title: "Policy for AI agents",
		Rule: "Tabulates which known AI agents robots.txt lets fetch both / and the audited page, by purpose. Pass: every search and user-triggered agent may, whatever is said of training. " +
			"Warn: some may not. Fail: no search agent may. NA: robots.txt is unavailable.",
		Why:    "Search and user-triggered agents bring the site into answers. Lists meant to stop training often shut them out too.",
		Fix:    "Allow the search and user-triggered agents. To decline training, disallow only the training crawlers.",
		Source: "RFC 9309, and the operators' lists of their agents",
	}, judgePolicy, nil)
}

// purposes are the rows of the table. Blocking only the first two costs a site anything.
var purposes = [...]string{"search", "user-triggered", "training", "undocumented"}

// agents gives the known tokens for each row.
var agents = sync.OnceValue(func() (rows [len(purposes)][]string) {
	for _, bot := range aibot.All() {
		row := rowOf(bot.Purpose)
		rows[row] = append(rows[row], bot.Token)
	}
	return rows
})

func rowOf(purpose aibot.Purpose) int {
	switch purpose {
	case aibot.Search:
		return 0
	case aibot.User:
		return 1
	case aibot.Training, aibot.Control:
		return 2
	}
	return 3
}

// fallbacks are the groups that two operators' bots obey when they have none of their own.
var fallbacks = map[string]string{"Applebot": "Googlebot", "Bingbot": "msnbot"}

// decide returns the rule that keeps a bot from the root or from the page, if one does.
func decide(rules *robots.File, token, page string) robots.Decision {
	if fallback, has := fallbacks[token]; has {
		if _, named := rules.Names(token); !named {
			token = fallback
		}
	}
	if root := rules.Decide(token, "/"); !root.Allowed || page == "/" {
		return root
	}
	return rules.Decide(token, page)
}

func judgePolicy(ctx context.Context, site *check.Site) (check.Result, error) {
	file := site.Robots(ctx)
	if markChallenge(ctx, site, &file.File, true); file.Unavailable || file.Inconclusive && !file.Found {
		return unjudged(file.Evidence()), nil
	}
	result := check.Result{Status: pass, Inconclusive: file.Inconclusive, Evidence: make([]check.Evidence, 0, len(purposes)+1)}
	page := "/"
	if u, err := weburl.Parse(site.Homepage(ctx).URL); err == nil {
		page = u.RequestURI()
	}
	allowed := agents()
	var blocked [len(purposes)][]string
	var causes []check.Evidence
	for row, purpose := range purposes {
		for _, token := range allowed[row] {
			if decision := decide(file.Rules, token, page); !decision.Allowed {
				if blocked[row] = append(blocked[row], token); row < 2 {
					causes = addCause(causes, file.URL, decision, token)
				}
			}
		}
		if len(blocked[row]) > 0 {
			allowed[row] = slices.DeleteFunc(slices.Clone(allowed[row]), func(token string) bool { return slices.Contains(blocked[row], token) })
		}
		result.Evidence = append(result.Evidence, check.Evidence{URL: file.URL, Note: purpose + " agents: " + tableRow(allowed[row], blocked[row])})
	}
	if result.Evidence = append(result.Evidence, causes...); !file.Found || file.Inconclusive {
		result.Evidence = append(result.Evidence, file.Evidence())
	}
	share := func(row int) string {
		return fmt.Sprintf("%d of %d %s", len(allowed[row]), len(allowed[row])+len(blocked[row]), purposes[row])
	}
	result.Message = "robots.txt allows " + share(0) + ", " + share(1) + " and " + share(2) + " agents"
	if page != "/" {
		result.Message += " to fetch both / and this page"
	}
	result.Message += "."
	switch shutOut := slices.Concat(blocked[0], blocked[1]); {
	case len(shutOut) > 0:
		if result.Status = warn; len(allowed[0]) == 0 {
			result.Status = fail
		}
		result.Message += " It shuts out " + prose.List(shutOut) + "."
		result.Example = "# Take these names out of any other group, and repeat here what you disallow for *, apart from the rules in the evidence.\nUser-agent: " +
			strings.Join(shutOut, "\nUser-agent: ") + "\nAllow: /"
	case len(blocked[2]) > 0:
		result.Message += " Declining training is no fault."
	}
	return result, nil
}

func tableRow(allowed, blocked []string) string {
	switch {
	case len(blocked) == 0:
		return "allowed " + strings.Join(allowed, ", ")
	case len(allowed) == 0:
		return "blocked " + strings.Join(blocked, ", ")
	}
	return "allowed " + strings.Join(allowed, ", ") + "; blocked " + strings.Join(blocked, ", ")
}

// addCause lists each rule once, with all the agents that it shuts out.
func addCause(causes []check.Evidence, url string, decision robots.Decision, token string) []check.Evidence {
	if i := slices.IndexFunc(causes, func(e check.Evidence) bool { return e.Line == decision.Rule.Number }); i >= 0 {
		causes[i].Note += ", " + token
		return causes
	}
	return append(causes, check.Evidence{
		URL: url, Line: decision.Rule.Number, Excerpt: decision.Group.String() + " … " + decision.Rule.String(), Note: "shuts out " + token,
	})
}

// robotsFile returns robots.txt, and records it if some of its lines went unread.
func (r *review) robotsFile(ctx context.Context) check.Robots {
	file := r.site.Robots(ctx)
	if markChallenge(ctx, r.site, &file.File, true); file.Inconclusive {
		r.unread = append(r.unread, file.Evidence())
	}
	return file
}

func lineOf(file check.Robots, line robots.Line) check.Evidence {
	return check.Evidence{URL: file.URL, Line: line.Number, Excerpt: line.String()}
}
