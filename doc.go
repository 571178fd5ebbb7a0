// Package readiness tells how ready a website is for AI agents.
//
// [Audit] reads a page, or with [Options.Pages] a whole site, and returns a [Report]
// that joins these views of it:
//
//   - the 31 instant checks, which give the score from 0 to 100 and the level;
//   - the actions that its JSON-LD declares (CAP-01);
//   - twelve legibility criteria (MLI) and today's agent protocols (PRO);
//   - its standing under the index-ai standard (IAI);
//   - whether what it declares is true (TRU), and what needs scripts to be seen (VIS);
//   - the faults of its templates, each once, with the pages that they touch (SIT).
//
// Only the first changes the score. Every result says what was found, where, and
// how to fix it. The same replies at the same [Options.Now] give the same Report,
// byte for byte.
//
// The zero [Options] are safe for URLs from strangers: private addresses are
// refused, and time, size and the number of requests are bounded. Whatever a
// site serves gives a Report, not an error.
//
// [AuditAll] audits a list of sites. [Gate] and [Compare] judge reports in CI.
// Package check is for writing checks, readinesstest for audits inside go test,
// render for output formats, publish for making what a site lacks, and axo for
// judging a service's API.
package readiness
