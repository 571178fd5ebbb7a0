package indexai

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/readiness/readiness/internal/system/task"
	"github.com/readiness/readiness/internal/weburl"
)

const maxLookupTime = 5 * time.Second

// A dnsAnswer is what the TXT records of a host say about its manifest.
type dnsAnswer struct {
	name   string // empty if nothing was looked up
	failed bool
	paths  []string // sorted, as DNS keeps no order
}

// lookUp asks about the host that served the manifest. A name taken from
// identity.domain would let a site choose whom we ask about.
func (v *validation) lookUp(manifest *url.URL) dnsAnswer {
	host := strings.TrimSuffix(manifest.Hostname(), ".")
	if _, err := netip.ParseAddr(host); v.Resolver == nil || err == nil || weburl.IsLoopback(host) {
		return dnsAnswer{}
	}
	answer := dnsAnswer{name: "_agent-manifest." + host}
	name := answer.name
	if _, system := v.Resolver.(*net.Resolver); system {
		name += "." // or the machine's search domains would be tried too
	}
	session := v.visitor.Session
	limit := min(maxLookupTime, session.Limits().Request)
	if deadline, ok := session.Context().Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	var running task.Group
	defer running.Wait()
	ctx, cancel := context.WithTimeout(v.ctx, limit)
	defer cancel()
	outcome := task.NewFuture[[]string]()
	running.Go(func() { task.Protect(func() ([]string, error) { return v.Resolver.LookupTXT(ctx, name) }, outcome.Set) })
	records, err := outcome.Wait(ctx)
	if err != nil {
		var failure *net.DNSError
		answer.failed = !errors.As(err, &failure) || !failure.IsNotFound
		return answer
	}
	for _, record := range records {
		if path := pathInRecord(record); path != "" {
			answer.paths = append(answer.paths, path)
		}
	}
	slices.Sort(answer.paths)
	return answer
}

// pathInRecord reads "v=1; path=/.well-known/index-ai.json".
func pathInRecord(record string) string {
	var version, path string
	for part := range strings.SplitSeq(record, ";") {
		key, value, _ := strings.Cut(part, "=")
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "v":
			version = strings.TrimSpace(value)
		case "path":
			path = strings.TrimSpace(value)
		}
	}
	if version != "1" {
		return ""
	}
	return path
}

func (c *pointerCheck) judgeDNS(dns dnsAnswer, found *attempt) {
	m := c.manifest
	var pointers []pointer
	agrees := false
	for _, path := range dns.paths {
		p := newPointer("the TXT record", path, m.url, place{})
		agrees = agrees || p.url != nil && (p.url.String() == found.url || p.url.String() == m.address)
		pointers = append(pointers, p)
	}
	record := "a TXT record at " + dns.name + " with v=1 and path=" + m.url.EscapedPath()
	none, outcome := cause{found: "none"}, cause{found: "not found: " + record}
	switch {
	case dns.name == "":
		outcome.found = "not looked up"
	case dns.failed:
		none, outcome = cause{"a failed look-up", true}, cause{"not looked up: the query failed", true}
	case agrees:
		outcome.found = "found: " + record
	}
	if dns.name != "" {
		c.judgeAll(dnsPointer, slices.Values(pointers), place{}, none, record)
	}
	m.noteHint(c.l, outcome)
}

// noteHint reports on publisher.verification_hint, given what DNS said.
func (m *manifest) noteHint(l *findingLog, dns cause) {
	hint := m.hint.Text()
	if hint == "" {
		return
	}
	if hint != "dns-txt" {
		dns = cause{found: "declared; the standard defines no check"}
	}
	dns.found = quote(hint) + " " + dns.found
	l.addCause(verificationHint, m.at(m.hint), dns, "no outcome in particular: none verifies a publisher")
}
