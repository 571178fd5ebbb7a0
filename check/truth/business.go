package truth

import (
	"context"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/jsonld"
)

const (
	declareBusiness = "Declare how to buy, book or apply as a potentialAction with its real address, beside what the plugin adds."
	offerBusiness   = "Offer a plain link or form with which to buy, book or apply, in the HTML as served."
)

func businessCheck() check.Check {
	return check.Func(check.Info{
		ID: "TRU-04", Title: "Real actions",
		Rule: "Warn: CAP-01 counts only what plugins add to every page, or ACT-01 passes only on a search, login or consent form or a chance word. " +
			"Na: the site has nothing to buy, book or apply for, or neither check counts anything. Otherwise pass.",
		Why:      "Being able to search or read a site does not let an agent do what its user came for.",
		Fix:      offerBusiness,
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Warn, check.NA},
	}, judgeBusiness)
}

func judgeBusiness(ctx context.Context, site *check.Site) (check.Result, error) {
	if !sitekind.Of(ctx, site).Sells {
		return check.Result{Status: check.NA, Message: "The page shows nothing to buy, book or apply for."}, nil
	}
	declared, _ := site.Graph(ctx).Capabilities()
	own := slices.IndexFunc(declared, func(c jsonld.Capability) bool { return !sitedata.IsBoilerplate(c.Type, len(c.Inputs)) })
	action := sitedata.MainAction(ctx, site, site.Localized())
	if action.Hollow != "" {
		if other := sitedata.OtherAction(ctx, site); other.Found {
			action = other
		}
	}
	r := check.Result{Status: check.Warn}
	var faults, fixes []string
	if action.Hollow != "" {
		faults, fixes = append(faults, "ACT-01 passes only on "+action.Hollow+"."), append(fixes, offerBusiness)
		r.Evidence = append(r.Evidence, action.Evidence)
	}
	if len(declared) > 0 && own < 0 {
		types, evidence := describeBoilerplate(ctx, site, declared)
		faults, fixes = append(faults, "CAP-01 counts only what plugins add to every page: "+prose.List(types)+"."), append(fixes, declareBusiness)
		r.Evidence, r.Example = append(r.Evidence, evidence...), sitedata.ActionsExample(ctx, site)
		if action.Found && action.Hollow == "" {
			faults, r.Evidence = append(faults, "The page has "+action.What+" that starts a real task, but the JSON-LD declares none."), append(r.Evidence, action.Evidence)
		}
	}
	switch {
	case len(faults) > 0:
		r.Message, r.Fix = strings.Join(faults, " "), strings.Join(fixes, " ")
	case own >= 0:
		c := declared[own]
		r = check.Result{Status: check.Pass, Message: "The JSON-LD declares an action of the site's own.", Evidence: []check.Evidence{sitedata.At(ctx, site, c.Place, c.Target, c.Type)}}
	case action.Found:
		r = check.Result{Status: check.Pass, Message: "An agent can start a real task from " + action.What + ".", Evidence: []check.Evidence{action.Evidence}}
	default:
		r = check.Result{Status: check.NA, Message: "Neither CAP-01 nor ACT-01 counts an action, so there is none to judge."}
	}
	return r, nil
}

func describeBoilerplate(ctx context.Context, site *check.Site, declared []jsonld.Capability) (types []string, evidence []check.Evidence) {
	for _, c := range declared {
		if !slices.Contains(types, c.Type) {
			types, evidence = append(types, c.Type), append(evidence, sitedata.At(ctx, site, c.Place, c.Target, c.Type))
		}
	}
	return types, evidence
}
