// Package protocol holds the checks PRO-01 to PRO-20. Where the instant check
// asks whether a file for agents is there, these ask whether an agent could use
// it. An audit runs them by default, and they never change its score.
//
// Nearly every protocol here is optional, so the statuses mean:
//
//   - na: the site does not offer it. A catch-all route offers nothing.
//   - pass: it is offered, and nothing was found wrong.
//   - warn: it can be used, but is outdated, wrongly labelled or incomplete.
//   - fail: it is offered or pointed at, and is broken. Each error has its
//     line and, in JSON, its pointer. JSON must be UTF-8, and a required value
//     may not be the TODO of an example.
//
// An outage, a bot challenge or a limit is never a finding: it makes the result
// inconclusive. Declining AI training is a choice and no fault.
//
// The checks send only GET requests, and none to an address whose fetching could act.
// They follow the site's own pointers first,
// at most three of a kind, and guess thirteen paths beyond those that the other
// built-in checks ask for.
package protocol
