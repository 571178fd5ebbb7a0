package sitekind

import (
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/page"
)

// A platform is the software that a site is made with.
type platform struct {
	name string
	kind string // of nearly all its sites, or ""
	// How it shows: by its name in a generator or X-Powered-By, or by this part of the
	// address of a script or style sheet.
	asset string
}

// platforms has those that are built on another before it.
var platforms = []platform{
	{"Docusaurus", Docs, ""},
	{"MkDocs", Docs, ""},
	{"Sphinx", Docs, "_static/documentation_options"},
	{"VitePress", Docs, ""},
	{"Mintlify", Docs, ""},
	{"GitBook", Docs, ""},
	{"Discourse", Publisher, ""},
	{"XenForo", Publisher, "/js/xf/"},
	{"MediaWiki", Publisher, ""},
	{"Ghost", "", ""},
	{"Next.js", "", "/_next/static/"},
	{"Nuxt", "", "/_nuxt/"},
	{"Gatsby", "", ""},
	{"Astro", "", "/_astro/"},
	{"SvelteKit", "", "/_app/immutable/"},
	{"Shopify", Shop, "/cdn/shop/t/"},
	{"Shopify", Shop, "cdn.shopify.com/s/files/1/"},
	{"BigCommerce", Shop, ".bigcommerce.com/s-"},
	{"Magento", Shop, "/frontend/Magento/"},
	{"PrestaShop", Shop, ""},
	{"WordPress", "", "/wp-content/"},
	{"WordPress", "", "/wp-includes/"},
	{"Drupal", "", "/sites/default/files/css/"},
	{"Joomla", "", ""},
	{"Wix", "", "static.parastorage.com/"},
	{"Squarespace", "", "assets.squarespace.com/"},
	{"Webflow", "", ".webflow."},
	{"Framer", "", "framerusercontent.com/sites/"},
	{"Hugo", "", ""},
	{"Jekyll", "", ""},
	{"Eleventy", "", ""},
}

// findPlatform trusts what a page says of itself before the addresses of its assets.
func findPlatform(p *page.Page, header fetch.Header) platform {
	const mostAssets = 24 // of each sort; a platform's own come early
	named := func(text string) (platform, bool) {
		for _, known := range platforms {
			if n := len(known.name); len(text) >= n && strings.EqualFold(text[:n], known.name) && (len(text) == n || text[n] < 'A') {
				return known, true
			}
		}
		return platform{}, false
	}
	for meta := range p.Metas() {
		if meta.Name != "generator" {
			continue
		}
		if known, ok := named(strings.TrimSpace(meta.Content)); ok {
			return known
		}
	}
	for _, name := range [...]string{"X-Powered-By", "Powered-By", "X-Generator"} {
		if known, ok := named(header.Get(name)); ok {
			return known
		}
	}
	var assets []string
	for script := range p.Scripts() {
		if script.Src != "" && len(assets) < mostAssets {
			assets = append(assets, script.Src)
		}
	}
	for link := range p.Relations() {
		if link.Rel == "stylesheet" && len(assets) < 2*mostAssets {
			assets = append(assets, link.Href)
		}
	}
	addresses := strings.Join(assets, " ")
	for _, known := range platforms {
		if known.asset != "" && strings.Contains(addresses, known.asset) {
			return known
		}
	}
	return platform{}
}
