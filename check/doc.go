// Package check defines a check, and the view of a site that it is given.
//
// A [Check] reads a [Site] and returns a [Result]. [Func] makes a Check from a
// function; pass it to an audit in Options.Checks, or run it alone with [NewSite]
// and [Site.Run]. Its [Scope] says whether it also judges the other pages of a
// whole-site audit, and [Gather] makes one that sets pages against each other.
//
// A Site fetches and parses only what is asked for, once, however many checks
// ask. What a site does wrong is never an error here: a [File] or a [Document]
// says what came instead, and whether that leaves the answer open.
package check
