package truth

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
)

const maxAddresses = 10

func addressesCheck() check.Check {
	return check.Func(check.Info{
		ID: "TRU-05", Title: "Declared addresses answer",
		Rule: "Fail: a logo, a url, an action's target without variables, an API description or an agent endpoint on the site's host answers 404 or 410, or is the page that every unknown path gets. " +
			"It reads at most 10, by GET alone, and none whose fetching could act. Na: none is declared. Otherwise pass.",
		Why:      "An agent goes to a declared address without looking for another, and stops if nothing is there.",
		Fix:      "Correct each address where it is declared, or publish what it promises. Take out a declaration that no longer holds.",
		Source:   source,
		Statuses: []check.Status{check.Pass, check.Fail, check.NA},
	}, judgeAddresses)
}

func judgeAddresses(ctx context.Context, site *check.Site) (check.Result, error) {
	found, err := declaredAddresses(ctx, site)
	chosen := found.choose()
	queries := make([]fetch.Query, len(chosen))
	for i, a := range chosen {
		queries[i] = a.query()
	}
	var dead, unsure, answering []check.Evidence
	unread := found.unread
	for i, file := range site.Files(ctx, queries...) {
		a := chosen[i]
		at, fault := a.at(), a.fault(ctx, site, file)
		switch {
		case fault == "" && (file.Err != nil || visit.IsBusy(file.Status)):
			unread = append(unread, file.Evidence())
		case fault == "":
			answering = append(answering, check.Evidence{URL: a.url.String(), Note: "the " + string(a.role) + " answered " + strconv.Itoa(file.Status)})
		case a.mayRefuseGET:
			at.Note = "the " + string(a.role) + " " + a.url.String() + " " + fault + ", though it may answer only a POST, or only below that path"
			unsure = append(unsure, at)
		default:
			at.Note = "the " + string(a.role) + " " + a.url.String() + " " + fault
			dead = append(dead, at)
		}
	}
	faults := slices.Concat(dead, unsure)
	result := check.Result{Status: check.Pass, Inconclusive: len(unread) > 0, Evidence: slices.Concat(faults, unread, answering)}
	switch {
	case len(faults) > 0:
		result.Status, result.Inconclusive = check.Fail, len(dead) == 0
		result.Message = strings.ToUpper(faults[0].Note[:1]) + faults[0].Note[1:] + "."
		if len(faults) > 1 {
			result.Message += " In all, " + strconv.Itoa(len(faults)) + " of the " + strconv.Itoa(len(chosen)) + " declared addresses that were read lead nowhere."
		}
	case len(answering) > 0:
		result.Message = "No declared address is dead, of " + strconv.Itoa(len(answering)) + " read."
	case len(unread) > 0:
		result.Status, result.Message = check.NA, "Not judged: "+prose.Count(len(unread), "request")+" got no answer."
	case found.namesHomepage:
		result.Message = "The one declared address that can be tried is the page's own, which answers."
	default:
		result.Status, result.Message = check.NA, "The site declares no address of its own that can be tried."
	}
	return result, err
}

func (a address) query() fetch.Query {
	if a.role == endpoint { // asking for JSON alone, and for little, keeps a server from holding an event stream open
		return fetch.Query{URL: a.url.String(), Header: http.Header{"Accept": {"application/json"}}, MaxBytes: 1}
	}
	asPage := a.isPage() && visit.TryQuery(a.url.String()).Page // as other checks do, so that they share the reply
	return fetch.Query{URL: a.url.String(), Page: asPage, MaxBytes: sitedata.SampleBytes}
}

func (a address) isPage() bool { return a.role == ownURL || a.role == target }

// fault says why the address leads nowhere, or returns "".
func (a address) fault(ctx context.Context, site *check.Site, file check.File) string {
	if visit.IsGone(file.Status) {
		return "answers " + strconv.Itoa(file.Status)
	}
	if file.Status == http.StatusOK && !isFrontPage(a.url) && a.isCatchAll(ctx, site, file) {
		return "answers with the page that every unknown path gets"
	}
	return ""
}

func (a address) isCatchAll(ctx context.Context, site *check.Site, file check.File) bool {
	missing := sitedata.Missing(ctx, site)
	if !missing.CatchesAll() || file.MediaType() != missing.MediaType() {
		return false
	}
	if a.role == endpoint {
		file.Reply, _ = site.Fetch(ctx, fetch.Query{URL: a.url.String(), MaxBytes: sitedata.SampleBytes}) // no reply matches nothing
	}
	isNoPage := a.role == logo || a.role == description && a.namesFile()
	return missing.SameBytes(file.Reply) || missing.SameButForPath(file.Body, a.url.Path) || len(missing.Via()) > 0 && missing.URL == file.URL ||
		isNoPage && sniff.IsHTML(file.Body) // whatever stamp makes it differ
}

func (a address) namesFile() bool {
	return slices.ContainsFunc([]string{".json", ".yaml", ".yml"}, func(extension string) bool { return strings.HasSuffix(a.url.Path, extension) })
}
