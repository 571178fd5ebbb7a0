package instant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/check/internal/sitekind"
	"github.com/readiness/readiness/check/internal/snippet"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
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
			Rule: "Pass: the page has a form with a visible field and a submit button, a link to an app store, or a link whose text or path says " + actionWords + ". Otherwise fail.",
			Why:  "An agent needs somewhere to begin the task that its user came for.",
			Fix:  actionFix,
		}, judgeMainAction, pass, fail),
		define(check.Info{
			ID: "ACT-02", Title: "Labelled form fields",
			Rule: "Pass: every visible field in a form has a label, aria-label or aria-labelledby. Warn: some have. Fail: none has. Na: there are no such fields. A honeypot is not visible.",
			Why:  "A label is how an agent, like a screen reader, knows what to put in a field.",
			Fix:  "Give each field a label element or an aria-label. A placeholder is not a label.",
		}, judgeLabels, pass, warn, fail, na),
		define(check.Info{
			ID: "ACT-03", Title: "No CAPTCHA on step one",
			Rule: "Warn: the page loads a reCAPTCHA, hCaptcha or Turnstile script, at once or after a delay or consent. Otherwise pass.",
			Why:  "A CAPTCHA stops an agent that acts for a real customer as surely as it stops spam.",
			Fix:  "Load the CAPTCHA only at the step that needs it, or after suspicious behaviour, and not with the page.",
		}, judgeCaptcha, pass, warn),
	}
}

func judgeMainAction(ctx context.Context, site *check.Site) check.Result {
	if action := sitedata.MainAction(ctx, site, site.Localized()); action.Found {
		return passByAction(ctx, site, action)
	}
	r := verdict(fail, "The page has no form to submit and no link that calls to action.", languageGap(ctx, site)...)
	r.Fix = actionFix + " The rule knows a link by the words " + actionWords + "."
	r.Example = `<a href="TODO: the address at which the task starts">Get started</a>`
	if local := sitedata.MainAction(ctx, site, true); local.Found {
		local.Evidence.Note = localOnly
		r.Message, r.Evidence = "The page has no form to submit, and no link that calls to action in English.", []check.Evidence{local.Evidence}
		r.Fix = "Audit with localized keywords, or give the link an English path such as /contact."
		return r
	}
	switch other := sitedata.OtherAction(ctx, site); {
	case other.Link.Href != "":
		other.Evidence.Note = "not counted: it has none of the rule's words"
		r.Message, r.Evidence = "The page has no form to submit, and the link "+safetext.Quote(cmp.Or(other.Link.Text, other.Link.Href))+" is not in the words that the rule knows.", append(r.Evidence, other.Evidence)
	case other.Found:
		other.Evidence.Note = "not counted: the rule asks for a visible field beside the button"
		r.Evidence = append(r.Evidence, other.Evidence)
	default:
		home := site.Page(ctx)
		for form := range home.Forms() {
			if !form.HasSubmit && sitedata.HasVisibleField(form) {
				r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: form.Line, Note: "not counted: this form has no submit button"})
				break
			}
		}
	}
	return r
}

func passByAction(ctx context.Context, site *check.Site, action sitedata.Action) check.Result {
	if action.Hollow == "" {
		return verdict(pass, "An agent can start from "+action.What+" on the page.", action.Evidence)
	}
	r := verdict(pass, "The page has "+action.Hollow+", which the rule counts.", action.Evidence)
	if other := sitedata.OtherAction(ctx, site); other.Found {
		r.Evidence = append(r.Evidence, other.Evidence)
	} else if sitekind.Of(ctx, site).Sells {
		r.Message += " It is no way to buy, book or apply (see TRU-04)."
	}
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
			if fields++; field.Labelled && !hasUnfilledLabel(field) {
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
		r.Status, r.Message = na, "The page has no visible form fields."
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

func hasUnfilledLabel(field page.Field) bool {
	label, _ := field.Attr("aria-label")
	return hasText(label) && !sitedata.IsGiven(label)
}

func whyUnlabelled(field page.Field) string {
	if field.DuplicateID {
		return "an earlier element has the same id, so a label for that id points there; give each its own"
	}
	if value, _ := field.Attr("aria-labelledby"); hasText(value) {
		return "its aria-labelledby names no id on the page"
	}
	if value, _ := field.Attr("placeholder"); hasText(value) {
		return "a placeholder is not a label"
	}
	if value, _ := field.Attr("title"); hasText(value) {
		return "a title is not a label"
	}
	return "no label"
}

func labelExample(field page.Field) string {
	placeholder, _ := field.Attr("placeholder")
	title, _ := field.Attr("title")
	label := cmp.Or(strings.TrimSpace(placeholder), strings.TrimSpace(title), sitedata.Todo+"what to enter")
	tag := strings.TrimSuffix(openingTag(field), ">") + snippet.Markup(` aria-label="%s">`, label)
	if field.Tag != "input" {
		tag += "…</" + field.Tag + ">"
	}
	return tag
}

func judgeCaptcha(ctx context.Context, site *check.Site) check.Result {
	home := site.Page(ctx)
	r := verdict(pass, "The page loads no CAPTCHA script.")
	var vendors []string
	for script := range home.Scripts() {
		if vendor, address, ok := wall.Captcha(script); ok && !slices.Contains(vendors, vendor) {
			vendors = append(vendors, vendor)
			r.Status, r.Message = warn, "The page loads "+prose.List(vendors)+"."
			r.Evidence = append(r.Evidence, check.Evidence{URL: home.URL(), Line: script.Line, Excerpt: address, Note: vendor})
		}
	}
	return r
}
