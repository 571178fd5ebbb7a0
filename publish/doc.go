// Package publish makes a site ready for AI agents: Markdown for every page, llms.txt,
// and the files of index-ai. All of it comes from the site's own content, with no
// model and no invented fact.
//
// [Generate] reads a site or a build folder and returns that [View], which
// [View.Write] saves as static files: index-ai level 2b. [Middleware] serves the same
// view live from any Go server, with Markdown by content negotiation. With package
// [github.com/readiness/readiness/publish/sitemcp] it reaches level 3.
//
// What the site already has always wins: its own Markdown, llms.txt, sitemap,
// robots.txt and manifest are kept and used.
package publish
