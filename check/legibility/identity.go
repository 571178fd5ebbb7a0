package legibility

import (
	"cmp"
	"context"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
)

var identity = criterion{
	id: "I1", title: "Organization identity", publicInterest: High, commercial: High,
	signals: "The site has an Organization; with a name and a url; with two of logo, description and address; with a sameAs on another host.",
	why:     "Without a record of your own, an index pieces one together from directories and may confuse you with a namesake.",
	fix:     "Describe yourself in JSON-LD as an Organization, with a name, url, logo, description, address and sameAs.",
	assess:  assessIdentity,
}

func assessIdentity(ctx context.Context, site *check.Site, a *assessment) {
	m, org := readJSONLD(ctx, site), sitedata.Organization(ctx, site)
	absent := observed(false, "the JSON-LD has no Organization")
	exists, basics, details, profile := absent, absent, absent, absent
	if org != nil {
		exists = observed(true, "the site is the "+sitedata.Named(org), m.atNode(org))
		basics, details, profile = hasAtLeast(org, 2, "name", "url"), hasAtLeast(org, 2, "logo", "description", "address"), findProfile(ctx, site, m, org)
	}
	own := sitedata.OwnOrganization(ctx, site)
	if own != org {
		exists.value = "the best Organization is the " + sitedata.Named(org)
		exists.evidence[0].Note += ": counted, but it may be somebody else's, so describe your own"
	}
	const basicsFix = "Describe yourself in a JSON-LD Organization that has a name and a url."
	a.score("organization", "an Organization for the site", exists, basicsFix)
	a.score("name-and-url", "its name and url", basics, basicsFix)
	a.score("details", "two of logo, description and address", details, "Give your Organization at least two of logo, description and address.")
	a.score("same-as", "a sameAs on another host", profile, "In sameAs, list the full URLs of your entries in official registers and of your profiles elsewhere.")
	a.note("verified-profiles", "sameAs leads to verified profiles or official records", NotCheckable, "the profiles are not fetched")
	m.explainGaps(a)
	if !a.lacks("name-and-url", "details", "same-as") {
		return
	}
	adviseMerge(a, own)
	lacksDetails := own == nil || !details.met
	a.suggest(organizationExample(ctx, site).
		addIf(lacksDetails && !own.Has("logo"), `"logo": "TODO: the address of your logo"`).
		addIf(lacksDetails && !own.Has("description"), `"description": %s`, siteDescription(ctx, site)).
		addIf(lacksDetails && !own.Has("address"), `"address": {"@type": "PostalAddress", "streetAddress": "TODO: your street", "addressLocality": "TODO: your town"}`).
		addIf(own == nil || !profile.met, `"sameAs": ["TODO: the address of your entry in a register, or of a profile"]`).script())
}

// hasAtLeast is met if org has at least so many of the properties.
func hasAtLeast(org *jsonld.Node, atLeast int, properties ...string) observation {
	var has, lacks []string
	for _, property := range properties {
		if org.Has(property) {
			has = append(has, property)
		} else {
			lacks = append(lacks, property)
		}
	}
	value := "the " + sitedata.TypeName(org) + " has "
	switch {
	case len(lacks) == 0:
		value += prose.List(has)
	case len(has) == 0:
		value += "no " + anyOf(lacks)
	default:
		value += prose.List(has) + " but no " + anyOf(lacks)
	}
	return observed(len(has) >= atLeast, value)
}

func findProfile(ctx context.Context, site *check.Site, m markup, org *jsonld.Node) observation {
	for value := range org.Values("sameAs") {
		text := cmp.Or(value.Text(), value.Node().ID())
		if u := weburl.ParseFull(text); u != nil && !site.SameHost(ctx, u) {
			return observed(true, "sameAs leads to "+safetext.Excerpt(u.Hostname(), 60), m.at(value.Place(), text, "sameAs"))
		}
	}
	if value, ok := firstValue(org, "sameAs"); ok {
		return observed(false, "no sameAs is a full URL on another host", m.at(value.Place(), value.Text(), "not a full URL on another host"))
	}
	return observed(false, "the "+sitedata.TypeName(org)+" has no sameAs")
}

var serviceType = criterion{
	id: "I2", title: "Specific service type", publicInterest: VeryHigh, commercial: High,
	signals: "A Service, Product, SoftwareApplication, Course or specific kind of Organization; and on the best such entity, " +
		"serviceType, category, knowsAbout or description; areaServed or address; provider, brand or publisher (for an Organization, url).",
	why:    "An agent asked for a plumber or for legal aid filters by type, and a plain Organization matches neither.",
	fix:    "Declare the most specific type that fits, such as LegalService, Dentist or Service, with what it is, where it serves and who provides it.",
	assess: assessServiceType,
}

var (
	whatProperties  = []string{"serviceType", "category", "knowsAbout", "description"}
	whereProperties = []string{"areaServed", "address"}
	// The method names SocialService, which schema.org lacks.
	offerTypes   = []string{"Service", "Product", "SoftwareApplication", "Course", "SocialService"}
	genericTypes = []string{"Organization", "Corporation", "NGO", "OnlineBusiness", "LocalBusiness"}
)

// specificType returns the first of a node's types that says what it does, or "".
func specificType(node *jsonld.Node) string {
	if !node.Is(offerTypes...) && !node.Is("Organization") {
		return ""
	}
	for _, name := range node.Types() {
		specificOrganization := descends(name, "Organization") && !slices.Contains(genericTypes, name)
		if specificOrganization || descends(name, offerTypes...) {
			return name
		}
	}
	return ""
}

func isSpecific(node *jsonld.Node) bool { return specificType(node) != "" }

func whoProperties(node *jsonld.Node) []string {
	switch {
	case !node.Is("Organization"):
		return []string{"provider", "brand", "publisher"}
	case node.Is(offerTypes...):
		return []string{"provider", "brand", "publisher", "url"}
	}
	return []string{"url"}
}

func assessServiceType(ctx context.Context, site *check.Site, a *assessment) {
	m := readJSONLD(ctx, site)
	node := best(where(m.graph.Nodes(), isSpecific), func(n *jsonld.Node) int {
		return countTrue(n.Has(whatProperties...), n.Has(whereProperties...), n.Has(whoProperties(n)...))
	})
	absent := observed(false, "no type in the JSON-LD says what you do or offer")
	if org := sitedata.Organization(ctx, site); node == nil && org != nil {
		absent = observed(false, absent.value+" ("+sitedata.TypeName(org)+" is generic)", m.atNode(org))
	}
	typed, what, area, who := absent, absent, absent, absent
	if node != nil {
		typ := safetext.Excerpt(specificType(node), 40)
		typed = observed(true, "the type "+typ+" says what you do or offer", m.at(node.Place(), node.Text("name"), typ))
		if !jsonld.KnownType(typ) {
			typed.evidence[0].Note += ": credited, but not in schema.org, which has Service and GovernmentService"
		} else if !node.Is(offerTypes...) && !sitedata.IsOwn(ctx, site, node) {
			typed.evidence[0].Note += ": counted, but it may be somebody else's"
		}
		what, area, who = m.declaredOn(node, whatProperties...), m.declaredOn(node, whereProperties...), m.declaredOn(node, whoProperties(node)...)
	}
	areaFix := "Say where it is available, in areaServed."
	var service *jsonld.Node // what the example adds to
	ownOrganization := node.Is("Organization") && sitedata.IsOwn(ctx, site, node)
	if node.Is("Service") || ownOrganization {
		service = node
	} else if node.Is("Product", "CreativeWork") {
		areaFix = "In schema.org a " + sitedata.TypeName(node) + " has no areaServed, so say where you supply it in a Service, or in a specific Organization such as OnlineStore."
	}
	a.score("specific-type", "a specific type", typed, "Describe what you offer as a Service or Product, or give your Organization a subtype such as LegalService, MedicalClinic or Bakery.")
	a.score("what", "serviceType, category, knowsAbout or description", what, "Say what it is, in a description.")
	a.score("where", "areaServed or address", area, areaFix)
	a.score("who", "provider, brand or publisher; for an Organization, url", who, "Say who is behind it, in "+anyOf(whoProperties(node))+".")
	a.note("type-fits", "the type fits what the page offers", NotCheckable, "it depends on what you really do")
	m.explainGaps(a)
	if a.lacks("what", "where", "who") {
		adviseMerge(a, service)
		a.suggest(serviceTypeExample(ctx, site, service))
	}
}

// serviceTypeExample completes a Service or Organization, or makes a new Service.
func serviceTypeExample(ctx context.Context, site *check.Site, node *jsonld.Node) string {
	lacksWhat, lacksWho := !node.Has(whatProperties...), !node.Has(whoProperties(node)...)
	var e *entity
	switch {
	case node.Is("Organization") && node == sitedata.OwnOrganization(ctx, site):
		e = organizationExample(ctx, site).addIf(lacksWhat, `"description": %s`, siteDescription(ctx, site))
	case node == nil && !givesService(ctx, site):
		e = organizationExample(ctx, site).alsoTyped("TODO: the subtype that fits you, such as OnlineStore or NewsMediaOrganization").
			add(`"description": %s`, siteDescription(ctx, site))
	case node.Is("Organization"):
		e = extending(node, "Organization", "").add(`"name": %s`, cmp.Or(node.Text("name"), "TODO: its name")).
			addIf(lacksWhat, `"description": "TODO: what it does, and for whom"`).addIf(lacksWho, `"url": "TODO: the address of its page"`)
	default:
		// With a provider that is known, a Service of TODOs would count as it stands.
		e = offeringExample(ctx, site, node, "Service").
			addIf(lacksWhat, `"serviceType": "TODO: the kind of service"`).
			addIf(lacksWho, `"provider": {"@type": "Organization", "name": "TODO: who provides it"}`)
	}
	return e.addIf(!node.Has(whereProperties...), areaExample).script()
}

const areaExample = `"areaServed": "TODO: the town, region or country that you serve"`

// givesService reports whether a new Service is the likeliest way to say what a site does.
func givesService(ctx context.Context, site *check.Site) bool {
	kind := sitekind.Of(ctx, site).Kind
	return kind == sitekind.Service || kind == sitekind.Unknown
}
