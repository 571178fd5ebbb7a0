package protocol

import (
	"context"
	"strconv"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/visit"
)

func missingCheck() check.Check {
	return define(check.Info{
		ID: "PRO-04", Title: "Missing pages",
		Rule: "Asks for a path that cannot exist. Pass: it ends in 404 or 410. Fail: it ends in a 2xx. " +
			"Warn: any other answer, such as 403 or a redirect loop. NA: an outage or a bot challenge hid the answer.",
		Why:    "Agents try addresses that they guess. If every one answers 200, they cannot tell a page from a mistake.",
		Fix:    "Answer unknown paths with the status 404. The page may look as it does now. In a single-page app, send the shell only for the app's own routes.",
		Source: "RFC 9110, section 15.5.5",
	}, judgeMissing, func(context.Context, *check.Site) string {
		return "# nginx\nlocation / { try_files $uri $uri/ =404; }\nerror_page 404 /404.html;"
	})
}

func judgeMissing(ctx context.Context, site *check.Site) (check.Result, error) {
	file := site.Files(ctx, visit.MissingQuery("", site.Limits()))[0]
	succeeded := file.Status/100 == 2
	if succeeded {
		file.Found, file.Inconclusive = false, false // the status is all that matters
	}
	if markChallenge(ctx, site, &file, false); file.Inconclusive {
		return unjudged(file.Evidence()), nil
	}
	outcome := "answers " + strconv.Itoa(file.Status)
	if file.Err != nil {
		outcome = "gets no answer (" + file.Problem + ")"
	} else if len(file.Via()) > 0 {
		outcome = "redirects to " + file.URL + ", which " + outcome
	}
	result := check.Result{Status: warn, Evidence: []check.Evidence{{URL: site.Origin(ctx) + check.MissingPath, Note: outcome}}}
	switch result.Message = "A path that does not exist " + outcome; {
	case visit.IsGone(file.Status):
		result.Status, result.Message = pass, result.Message+"."
	case succeeded:
		result.Status, result.Message = fail, result.Message+", so every address seems to exist."
	default:
		result.Message += ", so an agent cannot tell that it is missing."
	}
	return result, nil
}
