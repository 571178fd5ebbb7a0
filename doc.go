// Package readiness tells how ready a website is for AI agents.
//
// [Audit] reads a site once and returns a [Report] that joins four views of it:
//
//   - the 31 instant checks, which give the score from 0 to 100 and the level;
//   - the actions that its JSON-LD declares (CAP-01);
//   - twelve legibility criteria (MLI) and today's agent protocols (PRO);
//   - its standing under the index-ai standard (IAI).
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
// render for output formats, and axo for judging a service's API.
package readiness
