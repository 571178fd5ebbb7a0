// Package jsonld reads the JSON-LD blocks of a page into one graph of
// schema.org entities.
//
// [Parse] is strict about syntax, as the programs that consume these blocks
// are: a block that is not JSON is left out, and [Graph.Errors] says why and on
// which line. It is lenient about meaning, as they also are:
//
//   - Every object at any depth is a [Node], in arrays and @graph too. Objects
//     that share an @id are one node, even across blocks.
//   - A type may be a list, in any case, and bare or prefixed: Product,
//     schema:Product, https://schema.org/Product, or with a prefix or term that
//     @context defines. Property names may be prefixed likewise, and match in
//     their exact case. A missing @context is taken for schema.org's; a remote
//     one is never fetched.
//   - Lists, @list, @set and @value are unwrapped. Null, blank and empty values
//     are absent. So is one that is "TODO" or starts with "TODO:", and a node
//     whose values are all absent; [Graph.Absent] lists those. Of a key that an
//     object repeats, the last counts.
//
// [Graph.OfType] and [Node.Is] follow the whole schema.org hierarchy, which is
// compiled in. [Graph.Capabilities] lists the actions that the page declares.
// Every node and value knows its [Place].
//
// # Hostile input
//
// Time and memory are linear in the input. A block nested more than 100 deep
// does not parse. Reading stops after 10,000 blocks, 150,000 JSON values or
// 50,000 nodes, and a node keeps 64 types; [Graph.Limit] then names the limit.
// Fewer values are read of a page whose own URL is long.
// References can form cycles, so code that follows [Value.Node] or
// [Node.Referrers] to any depth must remember where it has been.
//
// All text in a graph is the site's own, and untrusted.
package jsonld
