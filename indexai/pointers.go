package indexai

import (
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/llmstxt"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/text/textfile"
	"github.com/readiness/readiness/internal/visit/sizelimit"
	"github.com/readiness/readiness/internal/weburl"
)

// maxOtherManifests bounds the further URLs that pointers can make us request.
const maxOtherManifests = 6

// A pointerCheck judges the ways in which agents can find a manifest.
type pointerCheck struct {
	*validation
	l        *findingLog
	manifest *manifest
	// leads has what is wrong with each URL tried: nothing, for the manifest's own.
	leads map[string]cause
	tried int
}

func (v *validation) judgePointers(l *findingLog, found *attempt, m *manifest) {
	c := pointerCheck{validation: v, l: l, manifest: m, leads: map[string]cause{found.reply.URL: {}}}
	for _, address := range found.reply.Via() {
		c.leads[address] = cause{}
	}
	var dns dnsAnswer
	var asking task.Team
	if v.wants(verificationHint, pointersAgree, dnsPointer) {
		asking.Go(func() { dns = v.lookUp(m.url) })
	}
	c.judgePage()
	c.judgeRobots()
	if v.wants(llmsPointer, pointersAgree) {
		c.judgeLLMsPointer()
	}
	if ref := m.llmsTxt.Text(); ref != "" && v.wants(llmsFound) {
		c.judgeDeclaredLLMs(ref)
	}
	if found.profile == Canonical {
		c.judgeAlias(found)
	}
	asking.Wait()
	c.judgeDNS(dns, found)
}

// judgeAll judges where each pointer leads, and whether there is one.
func (c *pointerCheck) judgeAll(present rule, pointers iter.Seq[pointer], at place, none cause, expected string) {
	c.l.judged(present)
	seen := false
	for p := range pointers {
		if seen = true; c.ctx.Err() != nil || !c.wants(pointersAgree) {
			break
		}
		if wrong := c.follow(p); !c.l.holds(pointersAgree, wrong.found == "") {
			c.l.addCause(pointersAgree, p.at, cause{p.kind + " naming " + wrong.found, wrong.inconclusive}, c.manifest.address)
		}
	}
	if !seen {
		c.l.addCause(present, at, none, expected)
	}
}

// follow returns what is wrong with a pointer's target, if anything.
func (c *pointerCheck) follow(p pointer) cause {
	if p.url == nil {
		return cause{found: "no usable URL"}
	}
	address := p.url.String()
	if wrong, known := c.leads[address]; known {
		return wrong
	}
	usual := p.url.Path == canonicalURLPath || p.url.Path == aliasURLPath
	if !usual || c.tried == maxOtherManifests || !weburl.Same(p.url, c.visitor.page) && !weburl.Same(p.url, c.manifest.url) {
		return cause{found: quote(address)}
	}
	c.tried++
	wrong := c.whyNoManifest(c.visitor.try(address, Canonical))
	if wrong.found != "" {
		wrong.found = quote(address) + ", which gave " + wrong.found
	}
	c.leads[address] = wrong
	return wrong
}

func (c *pointerCheck) whyNoManifest(a *attempt) cause {
	wrong, failed := c.visitor.whyNot200(a.reply, a.err)
	if !failed && a.absent {
		wrong.found = "a web page"
	}
	return wrong
}

func (c *pointerCheck) judgePage() {
	v, none := c.visitor, cause{found: "none"}
	if !v.hasPage() {
		none, _ = v.whyNot200(v.home, v.homeErr)
		none.found += " for the page"
	}
	at := place{url: v.page.String()}
	c.judgeAll(linkHeader, v.linkHeaders, at, none, `a Link header with rel="agent-manifest"`)
	if v.home.Cut != nil && v.hasPage() {
		none = failureCause(v.home.Cut)
	}
	if c.wants(linkTag, pointersAgree) {
		c.judgeAll(linkTag, v.linkTags, at, none, `a link tag with rel="agent-manifest"`)
	}
}

func (c *pointerCheck) judgeRobots() {
	f, none := c.visitor.policy.Of(c.visitor.ctx, c.visitor.origin), cause{found: "none"}
	base, err := url.Parse(f.URL)
	switch why := c.visitor.whyNoRobots(f); {
	case err != nil:
		return
	case f.Unreachable || why.inconclusive && f.Rules == nil:
		none = why
	case f.Rules == nil:
		none.found = "no robots.txt"
	}
	c.judgeAll(robotsPointer, func(yield func(pointer) bool) {
		for line := range f.Rules.Lines(relation) {
			if line.Value != "" && !yield(newPointer("robots.txt", line.Value, base, place{url: f.URL, line: line.Number})) {
				return
			}
		}
	}, place{url: f.URL}, none, "an Agent-Manifest line")
}

// getLLMs asks for an llms.txt. It returns false if it may not be requested.
func (c *pointerCheck) getLLMs(address string) (reply fetch.Reply, wrong cause, asked bool) {
	q := fetch.Query{URL: address, Allow: c.visitor.allow}
	if address != c.visitor.origin+"/llms.txt" {
		q.MaxBytes = sizelimit.Card(c.visitor.Session.Limits()) // only its kind matters
	}
	reply, err := c.visitor.Session.Do(c.ctx, q)
	if r := refusalIn(err); r != nil && r.byRobots {
		return reply, wrong, false
	}
	wrong, failed := c.visitor.whyNot200(reply, err)
	if !failed && sniff.IsHTML(reply.Body) {
		wrong.found = "a web page"
	}
	return reply, wrong, true
}

func (c *pointerCheck) judgeLLMsPointer() {
	address := c.visitor.origin + "/llms.txt"
	reply, none, asked := c.getLLMs(address)
	if !asked {
		return
	}
	var pointers []pointer
	if none.found == "" {
		if none.found = "none"; reply.Cut != nil {
			none = failureCause(reply.Cut)
			reply.Body = textfile.WholeLines(reply.Body)
		}
		if link := llmstxt.Parse(c.ctx, reply.Body, reply.URL).Manifest; link.Line > 0 {
			p := pointer{kind: "llms.txt", at: place{url: reply.URL, line: link.Line}}
			if link.URL != "" {
				p.url, _ = resolve(c.visitor.page, link.URL)
			}
			pointers = append(pointers, p)
		}
	}
	c.judgeAll(llmsPointer, slices.Values(pointers), place{url: address}, none, "an Agent-Manifest line")
}

func (c *pointerCheck) judgeDeclaredLLMs(ref string) {
	u, err := resolve(c.manifest.url, ref)
	if err != nil {
		c.l.addCause(llmsFound, c.manifest.at(c.manifest.llmsTxt), failureCause(err), "an http or https URL")
		return
	}
	if _, wrong, asked := c.getLLMs(u.String()); asked && !c.l.holds(llmsFound, wrong.found == "") {
		c.l.addCause(llmsFound, place{url: u.String()}, wrong, "a text file with status 200")
	}
}

func (c *pointerCheck) judgeAlias(canonical *attempt) {
	alias := canonical.alias
	if r := refusalIn(alias.err); r != nil && r.byRobots {
		return
	}
	wrong := c.whyNoManifest(alias)
	switch {
	case alias.reply.Status != http.StatusOK || alias.absent:
	case alias.reply.Cut != nil:
		wrong = cutCause(alias.reply.Cut)
	case !sameJSON(alias.reply.Body, canonical.reply.Body):
		wrong.found = "other content"
	}
	if !c.l.holds(aliasAgrees, wrong.found == "") {
		c.l.addCause(aliasAgrees, place{url: alias.url}, wrong, "the same JSON as at "+canonicalURLPath)
	}
}

// sameJSON compares two manifests, whatever their spacing and order of keys.
func sameJSON(a, b string) bool {
	var x, y any
	decodes := func(text string, into *any) bool {
		return json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), into) == nil
	}
	return a == b || decodes(a, &x) && decodes(b, &y) && reflect.DeepEqual(x, y)
}
