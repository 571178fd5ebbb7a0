// Package fetch is the HTTP layer of an audit.
//
// A [Fetcher] makes one exchange and decides which addresses may be reached.
// [NewHTTP] gives the guarded one that audits use by default. [Client],
// [Handler], [FS] and [Func] adapt what you already have; [Limit] and
// [Preview] wrap another Fetcher.
//
// A [Session] sits above a Fetcher and adds what every Fetcher needs:
// redirects, decompression, limits on time, size and concurrency, and one
// request for all who ask the same thing.
//
// Whatever keeps a reply from arriving is an [*Error], whose [Failure] can be
// tested with [errors.Is].
package fetch
