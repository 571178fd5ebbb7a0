package readiness

import "github.com/readiness/readiness/internal/secret"

// keepSecretsOutOfAdvice takes a token in the audited URL's query out of every fix
// and example, the caller's checks' too, since people paste those into public pages.
func (r *Report) keepSecretsOutOfAdvice() {
	secrets := secret.InQueries(r.URL, r.FinalURL)
	if secrets == nil {
		return
	}
	clean := func(text *string) { *text = secrets.Remove(*text) }
	for i := range r.Checks {
		clean(&r.Checks[i].Fix)
		clean(&r.Checks[i].Example)
	}
	if r.Site != nil {
		for i := range r.Site.Findings {
			clean(&r.Site.Findings[i].Fix)
		}
	}
	if r.Plan != nil {
		clean(&r.Plan.JSONLD)
	}
	if r.IndexAI != nil {
		for i := range r.IndexAI.Findings {
			clean(&r.IndexAI.Findings[i].Fix)
		}
	}
}
