// Package profile tells what a site is, from its own pages.
package profile

import (
	"context"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
)

// Name returns what the site calls itself: the name of its own Organization, or
// else a guess from its title, its Open Graph tags and its host.
func Name(ctx context.Context, site *check.Site) string { return sitedata.DeclaredName(ctx, site) }
