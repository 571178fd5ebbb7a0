// Package sitemap reads sitemaps as a stream, in constant memory.
//
// [Read] takes an XML sitemap or sitemap index, an RSS or Atom feed, or a list
// of URLs, and tells them apart by their bytes. It unpacks gzip and decodes
// UTF-16 and legacy encodings. It returns a [Summary], and hands each [Entry]
// to [Options.Visit].
//
// The input may be hostile. Size, entries, nesting and layers of gzip are all
// limited, no token is held whole, and entities that a DTD declares are never
// expanded. The package fetches nothing: the entries of an index are the
// caller's to follow.
package sitemap
