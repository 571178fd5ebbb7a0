package instant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit/wall"
	"github.com/readiness/readiness/page"
)

const (
	actionWords = "book, reserve, buy, checkout, subscribe, sign up, get started, start trial, contact, quote or download"
	actionFix   = "Offer the main action as a plain link or form. A button that works only through a script cannot be followed."
)

func actionChecks() []check.Check {
	return []check.Check{
		define(check.Info{
			ID: "ACT-01", Title: "Main action",
			Rule: "Pass: the homepage has a form with a visible field and a submit button, a link to an app store, or a link whose text or path says " + actionWords + ". Otherwise fail.",
			Why:  "An agent needs somewhere to begin the task that its user came for.",
			Fix:  actionFix,
		}, judgeMainAction, pass, fail),
		define(check.Info{
			ID: "ACT-02", Title: "Labelled form fields",
			Rule: "Pass: every visible field in a form has a label, aria-label or aria-labelledby. Warn: some have. Fail: none has. Na: there are no such fields.",
			Why:  "A label is how an agent, like a screen reader, knows what to put in a field.",
			Fix:  "Give each field a label element or an aria-label. A placeholder is not a label.",
		}, judgeLabels, pass, warn, fail, na),
		define(check.Info{
			ID: "ACT-03", Title: "No CAPTCHA on step one",
			Rule: "Warn: the homepage loads a reCAPTCHA, hCaptcha or Turnstile script. Otherwise pass.",
			Why:  "A CAPTCHA stops an agent that acts for a real customer as surely as it stops spam.",
			Fix:  "Load the CAPTCHA only at the step that needs it, or after suspicious behaviour, and not on the homepage.",
		}, judgeCaptcha, pass, warn),
	}
}

func judgeMainAction(ctx context.Context, site *check.Site) check.Result {
	if action := sitedata.MainAction(ctx, site, site.Localized()); action.Found {
		return verdict(pass, "An agent can start from "+action.What+" on the homepage.", action.Evidence)
	}
	r := verdict(fail, "The homepage has no form to submit and no link that calls to action.", languageGap(ctx, site)...)
	r.Fix = actionFix + " The rule knows a link by the words " + actionWords + "."
	if local := sitedata.MainAction(ctx, site, true); local.Found {
		local.Evidence.Note = localOnly
		r.Message, r.Evidence = "The homepage has no form to submit, and no link that calls to action in English.", []check.Evidence{local.Evidence}
		r.Fix = "Audit with localized keywords, or give the link an English path such as /contact."
	}
	r.Example = snippet.Markup(`<a href="/contact">Contact %s</a>`, sitedata.Name(ctx, site))
	return r
}

func judgeLabels(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	var r check.Result
	fields, bare := 0, 0
	for form := range home.Forms() {
		for field := range form.Fields() {
			if !field.Visible {
				continue
			}
			if fields++; field.Labelled {
				continue
			}
			if bare++; bare == 1 {
				r.Example = labelExample(field)
			}
			if bare <= maxListed {
				r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: field.Line, Excerpt: openingTag(field), Note: whyUnlabelled(field)})
			}
		}
	}
	switch {
	case fields == 0:
		r.Status, r.Message = na, "The homepage has no visible form fields."
	case bare == 0:
		r.Status, r.Message = pass, prose.Plural(fields, "The one form field has a label.", fmt.Sprintf("Each of the %d form fields has a label.", fields))
	case bare == fields:
		r.Status, r.Message = fail, prose.Plural(fields, "The one form field has no label.", fmt.Sprintf("None of the %d form fields has a label.", fields))
	default:
		r.Status, r.Message = warn, fmt.Sprintf("%d of %d form fields %s no label.", bare, fields, prose.Plural(bare, "has", "have"))
	}
	return r
}

func openingTag(field page.Field) string {
	tag := "<" + field.Tag
	for _, name := range []string{"type", "name", "id", "placeholder"} {
		if value, _ := field.Attr(name); value != "" {
			tag += snippet.Markup(" "+name+`="%s"`, value)
		}
	}
	return tag + ">"
}

func whyUnlabelled(field page.Field) string {
	if value, _ := field.Attr("aria-labelledby"); hasText(value) {
		return "its aria-labelledby names no id on the page"
	}
	if value, _ := field.Attr("placeholder"); hasText(value) {
		return "a placeholder is not a label"
	}
	return "no label"
}

func labelExample(field page.Field) string {
	placeholder, _ := field.Attr("placeholder")
	title, _ := field.Attr("title")
	tag := openingTag(field)
	if field.Tag != "input" {
		tag += "…</" + field.Tag + ">"
	}
	return snippet.Markup("<label>%s ", cmp.Or(strings.TrimSpace(placeholder), strings.TrimSpace(title), "What to enter")) + tag + "</label>"
}

func judgeCaptcha(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	r := verdict(pass, "The homepage loads no CAPTCHA script.")
	var vendors []string
	for script := range home.Scripts() {
		if vendor, address, ok := wall.Captcha(script); ok && !slices.Contains(vendors, vendor) {
			vendors = append(vendors, vendor)
			r.Status, r.Message = warn, "The homepage loads "+prose.List(vendors)+"."
			r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: script.Line, Excerpt: address, Note: vendor})
		}
	}
	return r
}
