package page

import (
	"fmt"
	"net/url"

	"github.com/readiness/readiness/internal/weburl"
)

// Resolve returns the address that ref stands for on this page, which follows
// its first <base href>. Like a browser, it passes over surrounding spaces, tabs
// and line breaks, and accepts backslashes, stray percent signs and too many or
// too few slashes after the scheme. An address of more than 8,000 bytes is an
// error. The caller owns the result.
func (p *Page) Resolve(ref string) (*url.URL, error) {
	u, err := p.base.Resolve(ref)
	if err != nil {
		return nil, fmt.Errorf("page: the address is %w", err)
	}
	return u, nil
}

// Path returns the path of Href with percent escapes decoded. It is not
// resolved, so is relative if Href is, and it is "" for a scheme other than
// http and https.
func (l Link) Path() string { return weburl.Path(l.Href) }

// baseOf returns what the references of the page at address are resolved against.
func baseOf(address, baseHref string) weburl.Base {
	own := weburl.NewBase(address)
	if baseHref == "" {
		return own
	}
	declared, err := own.Resolve(baseHref)
	if err != nil || declared.Opaque != "" {
		return own
	}
	return weburl.BaseAt(declared)
}

// resolvable cuts a list of references to the most that may be resolved.
func resolvable[T any](p *Page, refs []T, most int) []T {
	if len(refs) <= most {
		return refs
	}
	p.hit("too many links for so long a base URL")
	return refs[:most]
}
