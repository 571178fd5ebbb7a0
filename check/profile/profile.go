// Package profile tells what a site is, from its own pages.
package profile

import (
	"context"
	"fmt"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/safetext"
)

// A Kind is a sort of site. It decides which advice fits, and changes no score.
// Readers should accept values added later.
type Kind string

// The kinds.
const (
	Shop      Kind = sitekind.Shop
	Service   Kind = sitekind.Service // a local business, software or anything else on sale
	Docs      Kind = sitekind.Docs
	Publisher Kind = sitekind.Publisher // news, a blog or a forum
	Public    Kind = sitekind.Public    // government, education or a non-profit
	Unknown   Kind = sitekind.Unknown
)

// Validate returns an error unless k is one of the kinds, or empty.
func (k Kind) Validate() error {
	switch k {
	case "", Shop, Service, Docs, Publisher, Public, Unknown:
		return nil
	}
	return fmt.Errorf("unknown kind of site %q: use shop, service, docs, publisher, public or unknown", string(k))
}

// A Profile says what a site is, as far as the audited page shows.
type Profile struct {
	Kind Kind `json:"kind"`
	// Basis says in a clause why it is of that Kind. It may quote the site.
	Basis string `json:"basis"`
	// Platform is the software that it is made with, such as "WordPress", or "".
	Platform string `json:"platform"`
	// Sells means that it shows something on sale.
	Sells bool `json:"sells"`
	// HasAPI means that the page points to an API.
	HasAPI bool `json:"has_api"`
}

// Of returns a site's profile. It reads only the page, and takes the kind from
// [check.Options.Kind] if that is set.
func Of(ctx context.Context, site *check.Site) Profile {
	t := sitekind.Of(ctx, site)
	return Profile{Kind: Kind(t.Kind), Basis: t.Basis, Platform: t.Platform, Sells: t.Charges, HasAPI: t.HasAPI}
}

// Name returns what the site calls itself: the name of its own Organization, or
// else a guess from its title, its Open Graph tags and its host.
func Name(ctx context.Context, site *check.Site) string {
	if name := sitedata.DeclaredName(ctx, site); sitedata.IsGiven(name) {
		return safetext.Excerpt(name, 80)
	}
	return sitedata.GuessedName(ctx, site)
}
