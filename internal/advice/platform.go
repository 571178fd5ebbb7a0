package advice

// places says where a platform keeps what the fixes change. A blank one is not known.
type places struct {
	head    string // markup in the head, JSON-LD included
	files   string // files at the site's root
	robots  string // if it is not among the files
	sitemap string
}

// WithPlace ends a check's fix with where it is made on a platform, if that is known.
func WithPlace(fix, id, platform string) string {
	p := platforms[platform]
	place := ""
	switch id {
	case "DSC-07", "DSC-08", "DSC-09", "SEM-01", "SEM-02", "SEM-03", "SEM-04", "ENT-01", "ENT-02", "ENT-03", "ENT-04", "ENT-05", "FCT-01", "FCT-03",
		"CAP-01", "TRU-02", "TRU-03", "MLI-I1", "MLI-I2", "MLI-I3", "MLI-R3", "MLI-S1", "MLI-C1", "MLI-C2", "MLI-C3":
		place = p.head
	case "DSC-03", "DSC-04", "DSC-05", "SIT-01", "PRO-01", "PRO-02", "MLI-R1":
		if place = p.robots; place == "" {
			place = p.files
		}
	case "DSC-06", "FRS-01", "SIT-02":
		place = p.sitemap
	case "AGI-02", "AGI-03", "AGI-04", "PRO-05", "SIT-03":
		place = p.files
	}
	if place == "" {
		return fix
	}
	return fix + " On " + platform + ": " + place + "."
}

var platforms = map[string]places{
	"WordPress": {
		head:    "use your SEO plugin's settings, or a wp_head hook in a child theme",
		files:   "upload the file beside wp-config.php",
		robots:  "use your SEO plugin's robots.txt editor, or upload the file beside wp-config.php",
		sitemap: "it serves /wp-sitemap.xml, unless an SEO plugin's sitemap settings take over",
	},
	"Shopify": {
		head:    "edit layout/theme.liquid, or for a product its section, under Online Store > Themes > Edit code",
		robots:  "add or edit templates/robots.txt.liquid under Online Store > Themes > Edit code",
		sitemap: "it writes /sitemap.xml itself, from what is published",
	},
	"Next.js": {
		head:    "use the metadata export, and a script element for JSON-LD, in app/layout.tsx or the page (next/head under pages/)",
		files:   "put the file in public/",
		robots:  "edit app/robots.ts or public/robots.txt",
		sitemap: "return each page with its lastModified from app/sitemap.ts",
	},
	"Nuxt":      {head: "call useHead in app.vue or the page", files: "put the file in public/", sitemap: "use the @nuxtjs/sitemap module"},
	"Gatsby":    {head: "export a Head component from the page or its template", files: "put the file in static/", sitemap: "use gatsby-plugin-sitemap"},
	"SvelteKit": {head: "use svelte:head in src/routes/+layout.svelte or the page", files: "put the file in static/", sitemap: "serve it from src/routes/sitemap.xml/+server.js"},
	"Astro":     {head: "edit the head of your layout in src/layouts/", files: "put the file in public/", sitemap: "use @astrojs/sitemap, whose serialize option sets lastmod"},
	"Hugo": {
		head:    "copy your theme's head partial into layouts/ and edit it",
		files:   "put the file in static/",
		robots:  "set enableRobotsTXT and write layouts/robots.txt, or put the file in static/",
		sitemap: "it writes /sitemap.xml, with dates from lastmod in front matter or from enableGitInfo",
	},
	"Jekyll":   {head: "edit _includes/head.html", files: "put the file in the source folder", sitemap: "use jekyll-sitemap, which reads last_modified_at in front matter"},
	"Eleventy": {head: "edit your base layout in _includes/", files: "copy the file with addPassthroughCopy", sitemap: "write a template whose permalink is /sitemap.xml"},
	"MkDocs": {
		head:    "override the extrahead block in main.html under theme.custom_dir",
		files:   "put the file in docs/",
		sitemap: "it writes /sitemap.xml once site_url is set in mkdocs.yml",
	},
	"Docusaurus": {
		head:    "use headTags in docusaurus.config.js, or a head element in the page",
		files:   "put the file in static/",
		sitemap: `set lastmod: "date" in the sitemap plugin's options`,
	},
	"Sphinx":    {head: "override the extrahead block in _templates/layout.html", files: "list the file in html_extra_path in conf.py", sitemap: "use the sphinx-sitemap extension, with html_baseurl set"},
	"VitePress": {head: "use the head option in .vitepress/config or in front matter", files: "put the file in public/", sitemap: "set sitemap.hostname and lastUpdated in .vitepress/config"},
	"Drupal":    {head: "use the Metatag and Schema.org Metatag modules", files: "put the file beside index.php", sitemap: "use the Simple XML Sitemap module"},
	"Joomla":    {head: "edit your template's index.php under System > Site Templates", files: "put the file beside configuration.php"},
	"Ghost":     {head: "use Code injection in the settings, or your theme's default.hbs", robots: "put a robots.txt in your theme's root", sitemap: "it writes /sitemap.xml itself"},
	"Wix":       {head: "use the page's SEO settings, under Advanced SEO", robots: "use the robots.txt editor in the SEO dashboard", sitemap: "it writes /sitemap.xml itself"},
	"Squarespace": {
		head:    "use Code Injection, or the page's SEO settings",
		robots:  "the file cannot be edited; the Crawlers settings switch search engines and AI bots on or off",
		sitemap: "it writes /sitemap.xml itself",
	},
	"Webflow":     {head: "use the custom code and SEO fields of the site or page settings", robots: "edit it under Site settings > SEO", sitemap: "turn it on under Site settings > SEO"},
	"Framer":      {head: "use the custom code and metadata fields of the site or page settings", sitemap: "it writes /sitemap.xml itself"},
	"BigCommerce": {head: "edit templates/layout/base.html in your theme", robots: "edit it under Settings > Website"},
	"Magento":     {head: "use HTML Head under Content > Design > Configuration", files: "put the file in pub/", robots: "use Search Engine Robots under Content > Design > Configuration"},
	"PrestaShop":  {head: "edit templates/_partials/head.tpl in your theme", files: "put the file beside index.php"},
	"Discourse":   {head: "add it to the head of a theme component", robots: "edit it at /admin/customize/robots"},
}
