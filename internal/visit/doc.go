// Package visit is the one owner of what it means to visit a site: what its statuses
// and its robots.txt tell a visitor, what it answers for a path that it cannot have,
// which links must never be followed, and how its pages are found and grouped.
//
// A crawl's choices depend on the replies alone, never on their timing. It works in
// rounds: a round's requests overlap, and their outcomes are taken in a fixed order.
package visit
