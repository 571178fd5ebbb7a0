package legibility

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/jsonld"
)

var pageType = criterion{
	id: "S1", title: "Page type and breadcrumb",
	signals: "A WebPage, Article, Service or Product, or a subtype; one more specific than plain WebPage; a BreadcrumbList; its items have names and the positions 1 to n.",
	why:     "The type tells an agent how to read the page, and the breadcrumb where in the site it is.",
	fix:     "Declare the page's type, such as AboutPage or FAQPage, with a BreadcrumbList.",
	assess:  assessPageType,
}

var pageTypes = []string{"WebPage", "Article", "Service", "Product", "SocialService"}

// specificPageType returns a node's first page type other than WebPage, or "".
func specificPageType(node *jsonld.Node) string {
	for _, name := range node.Types() {
		if name != "WebPage" && descends(name, pageTypes...) {
			return safetext.Excerpt(name, 40)
		}
	}
	return ""
}

func assessPageType(ctx context.Context, site *check.Site, a *assessment) {
	m := readJSONLD(ctx, site)
	typed := observed(false, "the JSON-LD gives the page no type")
	specific := typed
	specifics := where(m.graph.OfType(pageTypes...), func(n *jsonld.Node) bool { return specificPageType(n) != "" })
	node := best(specifics, func(n *jsonld.Node) int { return countTrue(n.TopLevel()) })
	if node != nil {
		typed = observed(true, "the page declares the type "+specificPageType(node), m.atNode(node))
		specific = typed
	} else if node = first(m.graph.OfType("WebPage")); node != nil {
		typed, specific = observed(true, "the page declares the type WebPage", m.atNode(node)), observed(false, "the page's type is only WebPage")
	}
	const typeFix, trailFix = "Give the page the most specific type that fits it, such as AboutPage, ContactPage, FAQPage, CollectionPage, Article or Product.",
		"Add a BreadcrumbList that leads from your front page to this one."
	trail := observed(false, "there is no BreadcrumbList")
	order, orderFix := trail, trailFix
	if list := best(m.graph.OfType("BreadcrumbList"), func(n *jsonld.Node) int { return countTrue(readTrail(n).fault == "") }); list != nil {
		t := readTrail(list)
		trail = observed(true, "there is a BreadcrumbList", m.atNode(list))
		order, orderFix = observed(true, "the breadcrumb has "+prose.Count(t.length, "named item")+" in order"), "Give each breadcrumb item a name, and number them from 1 without gaps."
		if t.fault != "" {
			order = observed(false, t.fault, m.at(t.faultyNode.Place(), t.faultyNode.Text("name"), t.fault))
		}
	}
	a.score("page-type", "a page type", typed, typeFix)
	a.score("specific-page-type", "a type more specific than WebPage", specific, typeFix)
	a.score("breadcrumb", "a BreadcrumbList", trail, trailFix)
	a.score("breadcrumb-order", "its items named, with positions 1 to n", order, orderFix)
	a.note("type-fits", "the type matches the page's content", NotCheckable, "it takes a reader to tell")
	m.explainGaps(a)

	address := pageAddress(ctx, site)
	if !specific.met {
		adviseMerge(a, node)
		typ := pageTypeByPath(address)
		e := newEntity(cmp.Or(typ, "WebPage"), pageID(ctx, site, node))
		if typ == "" {
			e.alsoTyped("TODO: the more specific type that fits this page")
		}
		a.suggest(e.add(`"name": %s`, pageName(m.page)).add(`"url": %s`, address).script())
	}
	if !order.met {
		const item = `  {"@type": "ListItem", "position": %d, "name": %%s, "item": %%s}`
		items, values := fmt.Sprintf(item, 1), []string{sitedata.DeclaredName(ctx, site), site.Origin(ctx) + "/"}
		if address != values[1] {
			items, values = items+",\n"+fmt.Sprintf(item, 2), append(values, pageName(m.page), address)
		}
		a.suggest(newEntity("BreadcrumbList", "").add("\"itemListElement\": [\n"+items+"\n]", values...).script())
	}
}

// pageID returns the @id under which examples describe the page.
func pageID(ctx context.Context, site *check.Site, node *jsonld.Node) string {
	if fitsExample(node.ID()) {
		return node.ID()
	}
	return pageAddress(ctx, site) + "#webpage"
}

// pageTypeByPath returns the type that the last part of an address plainly names, or "".
func pageTypeByPath(address string) string {
	_, rest := splitAddress(address)
	switch strings.TrimSuffix(strings.ToLower(path.Base(rest)), ".html") {
	case "about", "about-us":
		return "AboutPage"
	case "contact", "contact-us", "kontakt":
		return "ContactPage"
	case "faq", "faqs":
		return "FAQPage"
	}
	return ""
}

// A trail is what a BreadcrumbList holds.
type trail struct {
	length     int
	fault      string // "" if it is in order
	faultyNode *jsonld.Node
}

// readTrail goes by the positions, since a JSON-LD array has no order of its own.
func readTrail(list *jsonld.Node) trail {
	names := map[int]string{}
	var last *jsonld.Node
	top := 0
	for value := range list.Values("itemListElement") {
		item := value.Node()
		if item == nil {
			return trail{fault: "a breadcrumb item is plain text, not a ListItem", faultyNode: list}
		}
		target, _ := firstValue(item, "item")
		name := cmp.Or(item.Text("name"), target.Node().Text("name"))
		position := wholeNumber(item.Text("position"))
		other, taken := names[position]
		// Two blocks may describe one list by its @id, and then each item comes twice.
		repeated := list.ID() != "" && safetext.Clip(other, 200) == safetext.Clip(name, 200)
		switch {
		case name == "":
			return trail{fault: "a breadcrumb item has no name", faultyNode: item}
		case position < 1:
			return trail{fault: "a breadcrumb item has no position of 1 or more", faultyNode: item}
		case taken && !repeated:
			return trail{fault: "two breadcrumb items have the position " + strconv.Itoa(position), faultyNode: item}
		}
		if names[position] = name; position > top {
			top, last = position, item
		}
	}
	switch {
	case len(names) == 0:
		return trail{fault: "the BreadcrumbList has no items", faultyNode: list}
	case top != len(names):
		return trail{fault: "the breadcrumb has " + prose.Count(len(names), "item") + " but its positions run to " + strconv.Itoa(top), faultyNode: last}
	}
	return trail{length: top}
}

// wholeNumber reads "2" or "2.0", and gives 0 for anything else.
func wholeNumber(text string) int {
	const longest = 9
	if len(text) > longest {
		return 0
	}
	n, _ := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	return n
}
