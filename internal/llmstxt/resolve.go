package llmstxt

import (
	"net/url"
	"strings"
)

// maxBase bounds the base URL, which is copied into every relative link.
const maxBase = 512

// resolve fills in each link's URL. It comes last, since a "Base URL:" line
// also governs the links above it.
func (p *parser) resolve(fileURL string) {
	own, err := url.Parse(fileURL)
	if err != nil {
		own = new(url.URL)
	}
	base := own
	if declared, err := url.Parse(p.BaseURL); err == nil && declared.Host != "" && len(p.BaseURL) <= maxBase {
		base = declared
	} else if p.BaseURL != "" {
		p.BaseURL = ""
		p.note(0, "the base URL is malformed or too long, and was ignored")
	}
	for i := range p.Links {
		p.resolveLink(&p.Links[i], base)
	}
	// The manifest's format resolves a pointer against the document that holds it.
	if p.Manifest.Line > 0 {
		p.resolveLink(&p.Manifest, own)
	}
}

func (p *parser) resolveLink(link *Link, base *url.URL) {
	if link.Ref == "" {
		p.note(link.Line, "the link has no address")
		return
	}
	target, err := base.Parse(unescape(link.Ref))
	if err != nil {
		p.note(link.Line, "the link's address is not a valid URL")
		return
	}
	link.URL = target.String()
}

// unescape drops the backslashes with which Markdown guards punctuation.
func unescape(ref string) string {
	if !strings.Contains(ref, `\`) {
		return ref
	}
	out := make([]byte, 0, len(ref))
	for i := 0; i < len(ref); i++ {
		if ref[i] == '\\' && i+1 < len(ref) && strings.IndexByte(`\()[]_*#&~-.`, ref[i+1]) >= 0 {
			i++
		}
		out = append(out, ref[i])
	}
	return string(out)
}

func isAbsolute(ref string) bool {
	scheme, _, ok := strings.Cut(ref[:min(len(ref), len("https://"))], "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}
