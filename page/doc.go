// Package page reads an HTML page as an agent without JavaScript sees it: its
// visible text, metadata, links, headings, scripts, forms, landmarks and Microdata.
//
// [Parse] makes one pass over the source and builds no tree. It chooses the
// encoding and repairs markup as browsers do: implied end tags, content
// misplaced in tables, misnested formatting, SVG and MathML. Scripting is off,
// so what <noscript> holds is markup. Nothing in a comment or an inert
// <template> counts; declarative shadow DOM does. Everything is listed in
// source order, with lines counted from 1.
//
// Any input is safe. Time and memory are linear in its size, and where a page
// has more of something than is kept, [Page.Limit] says so. For CSS selectors,
// [Page.Document] builds a goquery document on demand.
//
// Every string comes from the page, so is untrusted. Most share the memory of
// its source: clone those that outlive the Page.
package page
