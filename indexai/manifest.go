package indexai

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsonview"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/weburl"
)

const (
	maxManifestBytes     = 50 << 10
	advisedManifestBytes = 10 << 10
)

// A manifest is what the later stages need of one.
type manifest struct {
	address string
	url     *url.URL // nil if there are only bytes

	identity, hint                            jsonview.Value
	index, llmsTxt, server, auth, serverTools jsonview.Value
	serverVersion                             string
	allowlist                                 []string
}

func (m *manifest) at(v jsonview.Value) place { return place{url: m.address, value: v} }

// judgeServedManifest judges a manifest and how it is served. It returns nil for
// one that cannot be parsed.
func (v *validation) judgeServedManifest(a *attempt) *manifest {
	l, reply, at := v.findingLog, a.reply, place{url: a.reply.URL}
	v.report.Manifest = &ManifestSummary{URL: cleanURL(reply.URL), Profile: a.profile}
	judgeMediaType(l, manifestMediaType, at, reply, "application/json")
	judgeCORS(l, manifestCORS, reply)
	age := maxAge(reply.Header)
	l.check(manifestCache, age <= 3600, at, "max-age="+strconv.FormatUint(age, 10), "at most 3600")
	if a.profile != Scoped {
		l.check(canonicalPath, a.profile == Canonical, place{url: a.url}, "no manifest at "+canonicalURLPath, "the same file there")
	}
	m := v.judgeManifest(reply.URL, reply.Body, reply.Cut != nil)
	if m == nil {
		return nil
	}
	var err error
	if m.url, err = url.Parse(reply.URL); err != nil {
		return nil
	}
	domainRule := siteDomain
	if a.profile == Scoped {
		domainRule = scopedDomain
		l.check(scopedDomain, m.url.Scheme == "https" && strings.HasPrefix(a.url, "https:"), at, "plain http", "https")
	}
	if domain := m.identity.Get("domain"); anObject.fits(m.identity) && (!domain.Exists() || aText.fits(domain)) {
		l.check(domainRule, sameHost(domain.Text(), m.url.Hostname()), m.at(domain), "", quote(m.url.Hostname()))
	}
	return m
}

func sameHost(declared, serving string) bool {
	ascii, err := weburl.ASCII(strings.Trim(declared, "[]"))
	return err == nil && strings.TrimSuffix(ascii, ".") == strings.TrimSuffix(serving, ".") || strings.EqualFold(declared, serving)
}

func judgeMediaType(l *findingLog, r rule, at place, reply fetch.Reply, allowed ...string) {
	mediaType := reply.MediaType()
	for _, name := range allowed {
		if l.holds(r, mediaType == name) {
			return
		}
	}
	l.add(r, at, quoteOrNothing(reply.Header.Get("Content-Type")), strings.Join(allowed, " or "))
}

func judgeCORS(l *findingLog, r rule, reply fetch.Reply) {
	allowed := strings.TrimSpace(strings.Join(reply.Header.Values("Access-Control-Allow-Origin"), ", "))
	if !l.holds(r, allowed == "*") {
		l.add(r, place{url: reply.URL}, quoteOrNothing(allowed), "the header Access-Control-Allow-Origin: *")
	}
}

// maxAge returns the largest max-age of a reply, or 0.
func maxAge(header fetch.Header) (age uint64) {
	for directive := range strings.SplitSeq(strings.Join(header.Values("Cache-Control"), ","), ",") {
		if name, value, _ := strings.Cut(directive, "="); strings.EqualFold(strings.TrimSpace(name), "max-age") {
			seconds, _ := strconv.ParseUint(strings.Trim(value, "\" \t"), 10, 64) // the largest there is, if too large
			age = max(age, seconds)
		}
	}
	return age
}

// parseObject reads a document that must be a JSON object.
func (v *validation) parseObject(l *findingLog, r rule, address, body string) (jsonview.Value, bool) {
	const expected = "a JSON object in UTF-8"
	root, err := jsonview.Parse(v.ctx, body)
	if syntax := (*jsonview.SyntaxError)(nil); errors.As(err, &syntax) {
		l.addCause(r, place{url: address, line: syntax.Line}, cause{syntax.Error(), syntax.Limit}, expected)
	}
	return root, err == nil && l.check(r, anObject.fits(root), place{url: address, value: root}, "", expected)
}

// judgeManifest judges a manifest's content. It returns nil for one that cannot be
// parsed.
func (v *validation) judgeManifest(address, body string, tooLarge bool) *manifest {
	l, at := v.findingLog, place{url: address}
	if !l.check(manifestSize, !tooLarge, at, "more than the limit of 50 KiB", fmt.Sprintf("at most %d bytes", maxManifestBytes)) {
		return nil
	}
	root, ok := v.parseObject(l, manifestJSON, address, body)
	if !ok {
		return nil
	}
	v.sawManifest = true
	l.check(manifestSmall, len(body) <= advisedManifestBytes, at, prose.Count(len(body), "byte"), fmt.Sprintf("at most %d", advisedManifestBytes))
	c := manifestCheck{fieldCheck{findingLog: l, rule: manifestFields, url: address}, v, &manifest{address: address}}
	c.judge(root.Fields())
	v.scanJSON(&c.fieldCheck, root)
	if v.visitor == nil {
		c.manifest.noteHint(l, cause{found: "not looked up"})
	}
	return c.manifest
}

type manifestCheck struct {
	fieldCheck
	v        *validation
	manifest *manifest
}

func (c *manifestCheck) judge(top jsonview.Fields) {
	version := top.Get("spec_version")
	if c.need(version, aVersion) {
		c.v.report.Manifest.SpecVersion = cleanName(version.Text())
		c.advise(knownValues, strings.HasPrefix(strings.TrimLeft(version.Text(), "0"), "1."), version, "major version 1")
	}
	c.may(top.Get("$schema"), aString)
	c.may(top.Get("manifest_version"), aPositive)
	if identity := top.Get("identity"); c.need(identity, anObject) {
		c.manifest.identity = identity
		c.identity(identity.Fields())
	}
	if publisher := top.Get("publisher"); c.may(publisher, anObject) {
		c.publisher(publisher.Fields(), version.Text())
	}
	if freshness := top.Get("freshness"); c.need(freshness, anObject) {
		c.freshness(freshness.Fields())
	}
	if policy := top.Get("policy"); c.may(policy, anObject) {
		c.policy(policy.Fields())
	}
	if entrypoints := top.Get("entrypoints"); c.may(entrypoints, anArray) {
		for entrypoint := range entrypoints.Elements() {
			if c.need(entrypoint, anObject) {
				c.entrypoint(entrypoint.Fields())
			}
		}
	}
	if access := top.Get("access"); c.may(access, anObject) {
		c.access(access.Fields())
	}
	instructions := top.Get("llm_instructions")
	c.may(instructions, anInstruction)
	c.v.scanForOverride(&c.fieldCheck, instructions)
}

func (c *manifestCheck) identity(f jsonview.Fields) {
	c.need(f.Get("name"), aText)
	c.v.report.Manifest.Name = cleanName(f.Get("name").Text())
	if description := f.Get("description"); c.need(description, aText) {
		c.v.scanProse(&c.fieldCheck, description, factualDescription)
	}
	c.may(f.Get("domain"), aText)
	c.mayList(f.Get("category"), aSlug)
	c.mayList(f.Get("language"), aLang)
	c.may(f.Get("geo"), anObject)
}

func (c *manifestCheck) publisher(f jsonview.Fields, version string) {
	c.may(f.Get("name"), aString)
	c.may(f.Get("contact"), aString)
	c.manifest.hint = f.Get("verification_hint")
	c.may(c.manifest.hint, aString)
	// The standard's own site offered this role until 1.0-rc2 withdrew it.
	if role := f.Get("role"); role.Text() == "publisher" && version != "1.0-rc2" {
		c.advise(knownValues, false, role, aRole.expected)
	} else {
		c.may(role, aRole)
	}
}

func (c *manifestCheck) freshness(f jsonview.Fields) {
	updated, generated, until := f.Get("content_updated_at"), f.Get("manifest_generated_at"), f.Get("valid_until")
	c.need(updated, aTime)
	c.may(generated, aTime)
	c.advise(generatedAt, generated.Exists(), generated, aTime.expected)
	for _, date := range []jsonview.Value{updated, generated} {
		if t, ok := parseTime(date.Text()); ok {
			c.advise(plausibleDates, !t.After(c.v.Now.Add(24*time.Hour)), date, "a time that is at most 24 hours ahead")
		}
	}
	first, hasFirst := parseTime(updated.Text())
	if second, ok := parseTime(generated.Text()); ok && hasFirst {
		c.advise(plausibleDates, first.Before(second), updated, "a time before manifest_generated_at, "+describe(generated))
	}
	if c.may(until, aTime) {
		t, _ := parseTime(until.Text())
		c.advise(notExpired, !t.Before(c.v.Now), until, "a time that has not passed")
	}
	frequency, cache := f.Get("refresh_frequency"), f.Get("cache_max_age_seconds")
	c.may(frequency, aFrequency)
	if seconds, _ := cache.Int(); c.may(cache, aCount) && frequency.Text() == "continuous" {
		c.advise(continuousCache, seconds >= 60 && seconds <= 300, cache, "60 to 300")
	}
}

// policy only warns: a value that agents cannot read grants them nothing.
func (c *manifestCheck) policy(f jsonview.Fields) {
	lenient := fieldCheck{findingLog: c.findingLog, rule: knownValues, url: c.url}
	for _, part := range []struct {
		name   string
		fields []string
		shape  shape
	}{
		{"usage_preferences", []string{"search", "summarization", "citation", "agent_navigation", "training", "commercial_reuse"}, aPermission},
		{"citation", []string{"required"}, aBool},
		{"rate_limits", []string{"requests_per_minute", "crawl_delay_seconds"}, aRate},
	} {
		object := f.Get(part.name)
		lenient.may(object, anObject)
		for _, name := range part.fields {
			lenient.may(object.Get(name), part.shape)
		}
	}
	lenient.may(f.Get("citation").Get("preferred_format"), aString)
}

func (c *manifestCheck) entrypoint(f jsonview.Fields) {
	for _, name := range []string{"topic", "description", "url"} {
		c.need(f.Get(name), aText)
	}
	c.mayList(f.Get("params"), aString)
	c.v.scanForOverride(&c.fieldCheck, f.Get("description"))
}

func (c *manifestCheck) access(f jsonview.Fields) {
	m, version, allowlist := c.manifest, f.Get("mcp_version"), f.Get("fetch_allowlist")
	m.index, m.llmsTxt = f.Get("agent_index"), f.Get("llms_txt")
	m.server, m.auth, m.serverTools, m.serverVersion = f.Get("mcp_server"), f.Get("mcp_auth"), f.Get("mcp_tools"), version.Text()
	for _, field := range []jsonview.Value{m.index, m.llmsTxt, m.server, version, m.auth} {
		c.may(field, aText)
	}
	c.mayList(m.serverTools, aText)
	c.mayList(allowlist, anOrigin)
	for element := range allowlist.Elements() {
		if origin := bareOrigin(element.Text()); origin != "" {
			m.allowlist = append(m.allowlist, origin)
		}
	}
}
