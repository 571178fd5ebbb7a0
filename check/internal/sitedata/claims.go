package sitedata

import (
	"cmp"
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/jsonld"
)

// A Claim is the best that the JSON-LD has for one of the ENT checks.
type Claim struct {
	// Holder is nil if no entity has anything.
	Holder   *jsonld.Node
	Property string
	Values   []jsonld.Value
	// Whose is as the function Whose gives it.
	Whose string
}

// Contact returns an email, a telephone, or a contact point with a way to make contact.
func Contact(ctx context.Context, site *check.Site) Claim {
	return bestClaim(ctx, site, 1, firstValueOf("email", "telephone", "contactPoint"))
}

// Location returns an address, an areaServed or a geo.
func Location(ctx context.Context, site *check.Site) Claim {
	return bestClaim(ctx, site, 1, firstValueOf("address", "areaServed", "geo"))
}

// EnoughProfiles is how many pass ENT-03.
const EnoughProfiles = 2

// Profiles returns a sameAs list: one of two or more URLs if there is any.
func Profiles(ctx context.Context, site *check.Site) Claim {
	return bestClaim(ctx, site, EnoughProfiles, func(node *jsonld.Node) (string, []jsonld.Value) { return "sameAs", ProfilesOf(node) })
}

// bestClaim prefers the site's Organization, then any entity that may be the site's,
// then another's. If none has enough values it returns the first that has some.
func bestClaim(ctx context.Context, site *check.Site, enough int, read func(*jsonld.Node) (string, []jsonld.Value)) (best Claim) {
	const maxWeighed = 200
	weighed := 0
	isSettledBy := func(node *jsonld.Node) bool {
		property, values := read(node)
		if len(values) == 0 {
			return false
		}
		claim := Claim{Holder: node, Property: property, Values: values}
		if weighed++; weighed <= maxWeighed {
			claim.Whose = Whose(ctx, site, node)
		}
		settled := len(values) >= enough && claim.Whose == ""
		if settled || min(len(values), enough) > min(len(best.Values), enough) {
			best = claim
		}
		return settled
	}
	if isSettledBy(Organization(ctx, site)) {
		return best
	}
	for node := range site.Graph(ctx).Nodes() {
		if ctx.Err() != nil || isSettledBy(node) {
			break
		}
	}
	return best
}

func firstValueOf(properties ...string) func(*jsonld.Node) (string, []jsonld.Value) {
	return func(node *jsonld.Node) (string, []jsonld.Value) {
		for _, property := range properties {
			for value := range node.Values(property) {
				if property != "contactPoint" || isReachable(value) {
					return property, []jsonld.Value{value}
				}
			}
		}
		return "", nil
	}
}

// isReachable reports whether a contact point has, or as text is, an email, a telephone or a URL.
func isReachable(point jsonld.Value) bool {
	if node := point.Node(); node != nil {
		return node.Has("email", "telephone", "url")
	}
	const fewestDigits = 5
	text, digits := point.Text(), 0
	for _, c := range []byte(text) {
		if '0' <= c && c <= '9' {
			digits++
		}
	}
	return digits >= fewestDigits || strings.Contains(text, "@") || weburl.ParseFull(text) != nil
}

// ProfilesOf returns the distinct http(s) URLs among the first values of a node's sameAs.
func ProfilesOf(node *jsonld.Node) (distinct []jsonld.Value) {
	const maxRead = 100
	if !node.Has("sameAs") {
		return nil
	}
	seen, read := map[string]bool{}, 0
	for value := range node.Values("sameAs") {
		if read++; read > maxRead {
			break
		}
		if u := weburl.ParseFull(Address(value)); u != nil {
			if key := weburl.Origin(u) + u.RequestURI() + "#" + u.Fragment; !seen[key] {
				seen[key], distinct = true, append(distinct, value)
			}
		}
	}
	return distinct
}

// Address returns a value that should be a URL, which may be written as an @id.
func Address(value jsonld.Value) string { return cmp.Or(value.Text(), value.Node().ID()) }

// At points at the claim's first value.
func (c Claim) At(ctx context.Context, site *check.Site, note string) check.Evidence {
	return At(ctx, site, c.Values[0].Place(), c.Values[0].Text(), note)
}
