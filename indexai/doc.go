// Package indexai validates a site against index-ai 1.0, Jordach Makaya's open
// standard for content that agents can read. It is an independent
// implementation.
//
// The standard has four levels: a manifest (1), an index of nodes with clean
// text endpoints (2a), a parent and child graph over them (2b), and an MCP
// server (3). [Validate] checks a live site or a build folder, [ValidateBytes]
// checks the files alone, and [Rules] lists what they check.
//
// A publisher can write the files with [Manifest] and [Index], and compute what
// they declare with [Measure].
//
// Every function is safe for concurrent use.
package indexai
