// Package visit is the one owner of what it means to visit a site: what its
// statuses and its robots.txt tell a visitor, what it answers for a path that it
// cannot have, which links must never be followed, and what its sitemaps list.
package visit
