// Package robots reads robots.txt files as RFC 9309 describes them, and says
// which line decides each verdict.
//
// [Parse] never fails: it skips what it cannot read and lists it under
// [File.Problems]. [File.Decide] tells whether a crawler may fetch a path, and
// [File.Lines] gives the records that the RFC leaves to others, such as Sitemap
// and Content-Signal. [File.Ambiguities] finds the places where crawlers built
// on github.com/temoto/robotstxt come to another verdict.
//
// Where the RFC leaves room the package reads as Google's crawler does: it
// takes common misspellings and a missing colon, and it ends a User-agent name
// at the first character that is not a letter, "-" or "_".
//
// Fetching is the caller's job, and so is the meaning of a status code: a 4xx
// allows everything, and a 5xx nothing.
package robots
