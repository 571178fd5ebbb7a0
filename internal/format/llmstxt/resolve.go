package llmstxt

import (
	"context"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
)

// maxResolved bounds the bytes of resolved URLs, each of which may hold a copy
// of a base that the site made as long as it liked.
const maxResolved = 4 << 20

// resolve fills in each link's URL. It comes last, since a "Base URL:" line
// also governs the links above it.
func (p *parser) resolve(ctx context.Context, fileURL string) {
	own := weburl.NewBase(fileURL)
	base := own
	if declared := weburl.ParseStrict(p.BaseURL); declared != nil {
		base = weburl.BaseAt(declared)
	} else if p.BaseURL != "" {
		p.BaseURL = ""
		p.note(0, "the base URL is not a valid URL and was ignored")
	}
	room := maxResolved
	for i := range p.Links {
		if room -= max(len(fileURL), len(p.BaseURL)); room < 0 || ctx.Err() != nil {
			p.Links, p.Limit = p.Links[:i], "too many links for so long a base URL"
			break
		}
		p.resolveLink(&p.Links[i], base)
	}
	// The manifest's format resolves a pointer against the document that holds it.
	if p.Manifest.Line > 0 {
		p.resolveLink(&p.Manifest, own)
	}
}

func (p *parser) resolveLink(link *Link, base weburl.Base) {
	if link.Ref == "" {
		p.note(link.Line, "the link has no address")
		return
	}
	var err error
	if link.URL, err = base.Text(unescape(link.Ref)); err != nil {
		p.note(link.Line, "the link's address is "+err.Error())
	}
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
