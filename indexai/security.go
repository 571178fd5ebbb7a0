package indexai

import (
	"strings"

	"github.com/readiness/readiness/indexai/internal/mdcode"
	"github.com/readiness/readiness/indexai/internal/textscan"
	"github.com/readiness/readiness/internal/format/jsonview"
)

const leaks = textscan.Secret | textscan.SensitiveName | textscan.InternalAddress

// recordLeak records one of leaks. A secret breaks secretRule.
func (v *validation) recordLeak(l *findingLog, secretRule rule, at place, text string, hit textscan.Hit) {
	switch found := text[hit.Start:hit.End]; {
	case hit.Class == textscan.Secret:
		l.add(secretRule, at, hit.What+" ("+hit.Masked(text)+")", "no secret")
	case hit.Class == textscan.SensitiveName:
		l.add(nothingSensitive, at, quote(found), "no mention of a service role key")
	case !strings.EqualFold(found, v.auditedHost()):
		l.add(noInternalAddress, at, quote(found), "public addresses only")
	}
}

// scanJSON looks at every string of a manifest or index page, keys included.
func (v *validation) scanJSON(c *fieldCheck, root jsonview.Value) {
	c.judged(noSecretInJSON, noInternalAddress, nothingSensitive)
	for s := range root.Strings() {
		text := s.Text()
		for hit := range textscan.Find(v.ctx, text, leaks) {
			v.recordLeak(c.findingLog, noSecretInJSON, place{url: c.url, value: s}, text, hit)
		}
	}
}

// scanProse looks at a description or summary, and returns its text. Sales talk
// breaks salesRule.
func (v *validation) scanProse(c *fieldCheck, prose jsonview.Value, salesRule rule) string {
	text := v.scanForOverride(c, prose)
	v.scanFor(c, c.at(prose), text, textscan.SalesWord, salesRule, "plain facts")
	return text
}

func (v *validation) scanForOverride(c *fieldCheck, prose jsonview.Value) (text string) {
	if text = prose.Text(); text != "" {
		v.scanFor(c, c.at(prose), text, textscan.Override, noOverride, "text that gives an agent no such order")
	}
	return text
}

func (v *validation) scanFor(c *fieldCheck, at place, text string, class textscan.Class, r rule, expected string) {
	c.judged(r)
	for hit := range textscan.Find(v.ctx, text, class) {
		c.add(r, at, quote(text[hit.Start:hit.End]), expected)
		return
	}
}

// scanText looks at the body of an endpoint. It reports the first tag only, as a
// whole page has thousands.
func (v *validation) scanText(l *findingLog, at place, body string) {
	l.judged(noMarkup, noSecretInText, noInternalAddress, nothingSensitive)
	counted, inProse := 0, leaks|textscan.Markup
	if !textscan.Holds(v.ctx, body, inProse) {
		return // most texts need not be told from their code
	}
	at.line = 1
	for span := range mdcode.Split(v.ctx, body) {
		text, wanted, secretRule := body[span.Start:span.End], inProse, noSecretInText
		if span.Code {
			wanted, secretRule = textscan.Secret|textscan.SensitiveName, nothingSensitive
		}
		for hit := range textscan.Find(v.ctx, text, wanted) {
			if start := span.Start + hit.Start; start > counted {
				at.line, counted = at.line+strings.Count(body[counted:start], "\n"), start
			}
			if hit.Class != textscan.Markup {
				v.recordLeak(l, secretRule, at, text, hit)
			} else if inProse != leaks {
				l.add(noMarkup, at, quote(text[hit.Start:hit.End]+">"), "Markdown or plain text")
				inProse = leaks
			}
		}
	}
}
