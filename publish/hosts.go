package publish

import (
	"fmt"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/weburl"
)

// A Host is a way of setting the headers of a static site.
type Host string

// The hosts.
const (
	HeadersFile Host = "_headers" // Netlify and Cloudflare Pages
	Nginx       Host = "nginx"
	Caddy       Host = "caddy"
	Apache      Host = "apache"
	Vercel      Host = "vercel"
)

// Hosts returns those for which [View.Steps] can write headers.
func Hosts() []Host { return []Host{HeadersFile, Nginx, Caddy, Apache, Vercel} }

// hostOf returns the host that sent a reply, or "". Cloudflare may stand before any.
func hostOf(header fetch.Header) Host {
	server := strings.ToLower(header.Get("Server"))
	if strings.Contains(server, "netlify") {
		return HeadersFile
	}
	for _, host := range Hosts() {
		if strings.Contains(server, string(host)) {
			return host
		}
	}
	return ""
}

// headerSteps returns the settings that give the files their types, let pages on other
// origins read the JSON, and announce the manifest.
func (v *View) headerSteps(chosen Host) (steps []Step) {
	if chosen == "" {
		chosen = v.host
	}
	// The path is the site's own text, and goes into other programs' settings.
	folder := strings.NewReplacer("'", "%27", "$", "%24", ";", "%3B", "(", "%28", ")", "%29").Replace(weburl.ParseFull(v.URL).EscapedPath())
	fill := strings.NewReplacer("{dir}", folder, "{link}", manifestLink(folder), "{quoted}", strings.ReplaceAll(manifestLink(folder), `"`, `\"`))
	for _, host := range Hosts() {
		if setting := hostSettings[host]; chosen == "" || chosen == host {
			steps = append(steps, Step{
				Title: "Set the headers, if the site is on " + setting.name, Language: setting.language, Code: fill.Replace(setting.code),
				Text: fmt.Sprintf("Put this in %s. Without it, Markdown may come as a download and text without a charset.", setting.place),
			})
		}
	}
	if len(steps) == 1 {
		steps[0].Title = strings.Replace(steps[0].Title, ", if the site is on", " on", 1)
	}
	return steps
}

var hostSettings = map[Host]struct{ name, place, language, code string }{
	HeadersFile: {"Netlify or Cloudflare Pages", "a file named _headers at the top of the published folder", "text", `{dir}*
  Link: {link}
{dir}*.md
  Content-Type: text/markdown; charset=utf-8
{dir}*.txt
  Content-Type: text/plain; charset=utf-8
{dir}.well-known/index-ai.json
  Access-Control-Allow-Origin: *
{dir}index-ai.json
  Access-Control-Allow-Origin: *
{dir}agent-index.json
  Access-Control-Allow-Origin: *
`},
	Nginx: {"nginx", "the server block", "nginx", `add_header Link '{link}';
location ~ \.md$ { types { } default_type "text/markdown; charset=utf-8"; }
location ~ /llms(-full)?\.txt$ { types { } default_type "text/plain; charset=utf-8"; }
location ~ /(index-ai|agent-index)\.json$ { add_header Access-Control-Allow-Origin *; }
`},
	Caddy: {"Caddy", "the site's block of the Caddyfile", "text", `header +Link "{quoted}"
@markdown path *.md
header @markdown Content-Type "text/markdown; charset=utf-8"
@indexai path */index-ai.json */agent-index.json
header @indexai Access-Control-Allow-Origin *
`},
	Apache: {"Apache", ".htaccess, with mod_headers on", "apache", `AddType text/markdown .md
AddCharset utf-8 .md .txt
Header add Link "{quoted}"
<FilesMatch "^(index-ai|agent-index)\.json$">
  Header set Access-Control-Allow-Origin "*"
</FilesMatch>
`},
	Vercel: {"Vercel", "vercel.json", "json", `{"headers": [
  {"source": "{dir}(.*)", "headers": [{"key": "Link", "value": "{quoted}"}]},
  {"source": "{dir}(.*)\\.md", "headers": [{"key": "Content-Type", "value": "text/markdown; charset=utf-8"}]},
  {"source": "{dir}(.*)\\.txt", "headers": [{"key": "Content-Type", "value": "text/plain; charset=utf-8"}]},
  {"source": "{dir}(.*)(index-ai|agent-index)\\.json", "headers": [{"key": "Access-Control-Allow-Origin", "value": "*"}]}
]}
`},
}
