// Package render writes reports for people and for other programs.
//
// [Report] and [IndexAI] write any [Format], and [Diff] writes three of them.
// [Portfolio] and [PortfolioDiff] do the same for the results of a batch. They
// take a report fresh from an audit or read back from JSON, even one with sections
// missing or with statuses that were added later.
//
// A report quotes the audited site, and a stored one may say anything in any field.
// In every format that text stays text: it cannot steer a terminal, run in a browser
// or a spreadsheet, or form a link in Markdown.
//
// The same report always gives the same bytes, though only JSON keeps its shape from
// one release to the next. The functions only read what they are given, and may be
// called concurrently.
package render
