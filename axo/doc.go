// Package axo tells whether an AI agent, given only a service's root URL, can
// build on that service at the first attempt. It follows the Agent Experience
// Optimization method that AXRank publishes, and is independent of AXRank.
//
// [Inspect] needs no model. It finds the docs, OpenAPI documents, MCP servers and
// OAuth metadata, and reports the faults that show without running a task.
//
// [Evaluate] goes on from there. A model writes tasks for the service, tries each
// in a fresh conversation and judges the traces, and the pass rates of six
// dimensions give a score from 0 to 100. [Prepare] stops once the tasks are written,
// so that they can be read and edited first. [Regrade] judges stored traces again, and
// [Rank] orders stored results.
//
// # Safety
//
// Every request goes through the [fetch.Fetcher] and its address guard, and only
// to the service's registrable domain, its declared authorization servers and
// [Options.AllowHosts]. Nothing is written without [Options.AllowWrites] or
// [Options.AllowRegistration]. Credentials are added below the model's tools, and
// are masked wherever the service echoes them. Commands run only in a [Sandbox].
// Code enforces all this, so no text from the service can widen it.
//
// Nearly every string in a result comes from the service or from a model, and is
// untrusted. The Write methods escape it.
//
// # Concurrency
//
// Every function is safe for concurrent use. Results are plain values that belong
// to the caller.
package axo
