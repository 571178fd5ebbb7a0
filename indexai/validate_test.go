package indexai_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestReportOfAFlawlessSite(t *testing.T) {
	got := newSite().validate(t)
	want := &indexai.Report{
		URL: origin + "/", Level: indexai.Level3, Passed: true, Readiness: 100, Findings: []indexai.Finding{}, Evaluated: got.Evaluated,
		Manifest:  &indexai.ManifestSummary{URL: origin + manifestPath, Profile: indexai.Canonical, Name: "Spoke Works", SpecVersion: "1.0"},
		Index:     &indexai.IndexSummary{URL: origin + indexPath, Pages: 1, Nodes: 2, Complete: true, Generated: []string{"2026-09-02T08:00:00Z"}},
		Endpoints: &indexai.EndpointSummary{Total: 2, Checked: 2, Measured: 2},
		Graph:     &indexai.GraphSummary{Attempted: true, Nodes: 2, Roots: 1, Pairs: 1, CyclePaths: [][]string{}, DanglingIDs: []string{}},
		MCP:       &indexai.MCPSummary{URL: origin + "/mcp", Protocol: "2025-03-26", Tools: 1, Conforming: 1, Called: "list_parts"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReadinessCountsEachRuleOnce(t *testing.T) {
	s := newSite()
	for _, node := range s.flat(30) {
		set(node, "type", "guide")
	}
	s.opts.Only = []string{"L2A-20", "L2A-22", "L2A-23", "DSC-04"}
	if report := s.validate(t); report.Readiness != 67 {
		t.Errorf("readiness = %d over %v, want 67", report.Readiness, report.Evaluated)
	}
}

func TestInstancesSayWhere(t *testing.T) {
	s := newSite()
	s.text("fine\n```\n<div>\n```\n<nav class=x>\n")
	set(s.index, "nodes/0/content/content_chars", 5)
	s.files[indexPath].body = strings.ReplaceAll(marshal(s.index), `"content":`, "\n\"content\":")
	report := s.validate(t)
	for id, want := range map[string]indexai.Instance{
		"L2A-12": {URL: origin + "/b.md", Line: 5, Node: "b", Found: `"<nav>"`, Expected: "Markdown or plain text"},
		"L2A-13": {URL: origin + indexPath, Pointer: "/nodes/0/content/content_chars", Line: 2, Node: "a", Found: "5", Expected: "26, the code points of its text after NFC"},
	} {
		if diff := cmp.Diff([]indexai.Instance{want}, finding(t, report, id).Instances); diff != "" {
			t.Errorf("%s (-want +got):\n%s", id, diff)
		}
	}
}

func TestOptions(t *testing.T) {
	internal := inManifest("x", "db.internal")
	for name, tc := range map[string]struct {
		opts           indexai.Options
		change         func(*site)
		want, notAsked string
		passed         bool
	}{
		"strict":                     {indexai.Options{Strict: true}, internal, "3 SEC-03", "", false},
		"strict with a note":         {indexai.Options{Strict: true}, body("/llms.txt", "# S"), "3 DSC-04", "", true},
		"strict security":            {indexai.Options{StrictSecurity: true}, internal, "3 SEC-03", "", false},
		"skip a level":               {indexai.Options{Skip: []string{"iai-l3"}}, all(), "2b", "/mcp", true},
		"skip keeps the level":       {indexai.Options{Skip: []string{"IAI-L2A-13"}}, inContent("content_chars", 1), "1", "", true},
		"skip lifts the gate":        {indexai.Options{Skip: []string{"L1-03"}}, all(header(manifestPath, "Content-Type", ""), inIndex("total_nodes", 9)), "none L2A-22", "", true},
		"only Level 1":               {indexai.Options{Only: []string{"IAI-L1"}}, internal, "1", indexPath, true},
		"only the graph":             {indexai.Options{Only: []string{"IAI-L2B"}}, all(), "1", "/a.md", true},
		"only, without its input":    {indexai.Options{Only: []string{"IAI-L2B"}}, status(indexPath, 404), "1 L2A-01", "", false},
		"only, without any manifest": {indexai.Options{Only: []string{"IAI-SEC"}}, noManifest, "none L1-01", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite()
			s.opts, s.opts.Now = tc.opts, now
			tc.change(s)
			report := s.validate(t)
			if verdict(report) != tc.want || report.Passed != tc.passed || s.asked(tc.notAsked) || report.Partial != (len(tc.opts.Only)+len(tc.opts.Skip) > 0) {
				t.Errorf("got %q, passed %t, partial %t, after %v", verdict(report), report.Passed, report.Partial, s.requests)
			}
		})
	}
}

func TestErrors(t *testing.T) {
	down := func(err error) fetch.Fetcher { s := newSite(); failing("/", err)(s); return s }
	for _, tc := range []struct {
		url  string
		opts indexai.Options
		want error
	}{
		{"ftp://site.example", indexai.Options{Fetcher: newSite()}, fetch.ErrURL},
		{origin, indexai.Options{Fetcher: newSite(), Only: []string{"IAI-L9"}}, fetch.ErrOptions},
		{origin, indexai.Options{Fetcher: newSite(), Skip: []string{""}}, fetch.ErrOptions},
		{origin, indexai.Options{Fetcher: newSite(), Sample: -1}, fetch.ErrOptions},
		{origin, indexai.Options{Fetcher: newSite(), AllowOrigins: []string{cdn + "/docs"}}, fetch.ErrOptions},
		{origin, indexai.Options{Fetcher: down(fetch.ErrRefused)}, fetch.ErrUnreachable},
		{origin, indexai.Options{Fetcher: down(fetch.ErrBlocked)}, fetch.ErrBlocked},
	} {
		if report, err := indexai.Validate(t.Context(), tc.url, tc.opts); !errors.Is(err, tc.want) || report != nil {
			t.Errorf("Validate(%s, %+v) = %v, want %v", tc.url, tc.opts, err, tc.want)
		}
	}
	_, noSession := indexai.ValidateSite(t.Context(), indexai.Site{}, indexai.Options{})
	_, noFiles := indexai.ValidateBytes(t.Context(), indexai.Files{}, indexai.Options{})
	_, noLevel := indexai.ParseLevel("2")
	for _, err := range []error{noSession, noFiles, noLevel} {
		if !errors.Is(err, fetch.ErrOptions) {
			t.Errorf("got %v, want ErrOptions", err)
		}
	}
}

func TestLevelOrder(t *testing.T) {
	order := []string{"None", " 1", "L2A", "2b", "3"}
	for pair := range len(order) * len(order) {
		i, j := pair/len(order), pair%len(order)
		a, _ := indexai.ParseLevel(order[i])
		b, _ := indexai.ParseLevel(order[j])
		if a.AtLeast(b) != (i >= j) || a.AtLeast("4") || indexai.Level("4").AtLeast(b) {
			t.Errorf("%q.AtLeast(%q) = %t", a, b, a.AtLeast(b))
		}
	}
}

func TestRefusedURLsAreNotRequested(t *testing.T) {
	for forbidden, change := range map[string]func(*site){
		manifestPath:        disallow("/.well-known"),
		aliasPath:           disallow("/.well-known"),
		"/b.md":             disallow("/b"),
		"/mcp":              disallow("/mcp"),
		"/llms.txt":         disallow("/llms"),
		cdn + "/robots.txt": onCDN,
		cdn + "/b.md":       redirect("/b.md", cdn+"/b.md"),
		indexPath:           inManifest("access/agent_index", absent{}),
	} {
		s := newSite()
		change(s)
		if s.validate(t); s.asked(forbidden) {
			t.Errorf("%s was requested", forbidden)
		}
	}
}

func TestRequestsAreSharedWithTheSession(t *testing.T) {
	for _, change := range []func(*site){all(), noManifest} {
		s := newSite()
		change(s)
		session, err := fetch.NewSession(t.Context(), origin, fetch.Options{Fetcher: s})
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		_, _ = session.Root(t.Context())
		_, _ = session.Do(t.Context(), fetch.Query{URL: origin + "/robots.txt", MaxBytes: session.Limits().RobotsBytes})
		_, _ = session.Do(t.Context(), fetch.Query{URL: origin + "/llms.txt"})
		s.requests = nil
		report, err := indexai.ValidateSite(t.Context(), indexai.Site{Session: session}, indexai.Options{Now: now})
		if err != nil {
			t.Fatal(err)
		}
		want := []string{manifestPath, aliasPath}
		if report.Manifest != nil {
			want = append(want, indexPath, "/a.md", "/b.md", "/mcp", "/mcp", "/mcp", "/mcp")
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(s.requests))); diff != "" {
			t.Errorf("requests (-want +got):\n%s", diff)
		}
	}
}

func TestUsualPathsAreAskedTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSite(), time.Now()
		noManifest(s)
		s.delay = func(string) time.Duration { return time.Second }
		if s.validate(t); time.Since(start) != 3*time.Second {
			t.Errorf("took %v, want 3 round trips: the page, robots.txt, both paths", time.Since(start))
		}
	})
}

func TestSampleAndProgress(t *testing.T) {
	s := newSite()
	nodes := s.flat(101)
	set(nodes[1], "content/llm_url", "/n0.md#again")
	set(nodes[2], "content/llm_url", cdn)
	s.opts.Sample = 4
	var progress []string
	s.opts.Progress = func(done, total int) { progress = append(progress, fmt.Sprint(done, "/", total)) }
	report := s.validate(t)
	if want := (indexai.EndpointSummary{Total: 100, Checked: 4, Measured: 4}); *report.Endpoints != want || verdict(report) != "1 L2A-02" {
		t.Errorf("got %+v and %q", report.Endpoints, verdict(report))
	}
	texts := slices.DeleteFunc(s.requests, func(path string) bool { return !strings.HasSuffix(path, ".md") })
	if slices.Sort(texts); fmt.Sprint(texts, progress) != "[/n0.md /n100.md /n34.md /n67.md] [0/4 1/4 2/4 3/4 4/4]" {
		t.Errorf("got %v and %v", texts, progress)
	}
}

func TestReportIgnoresTheOrderOfReplies(t *testing.T) {
	reports := map[string]bool{}
	for seed := range uint64(5) {
		synctest.Test(t, func(t *testing.T) {
			s := newSite()
			s.flat(120)
			for i := range 120 {
				[]func(string) func(*site){
					func(path string) func(*site) { return status(path, 404+96*(i%2)) },
					func(path string) func(*site) { return body(path, "<div> localhost "+apiKey) },
					disallow,
				}[i%3](fmt.Sprintf("/n%d.md", i))(s)
			}
			r, delays := rand.New(rand.NewPCG(seed, 0)), map[string]time.Duration{}
			for path := range s.files {
				delays[path] = time.Duration(r.IntN(1000)) * time.Millisecond
			}
			s.delay, s.opts.Limits.PerHost = func(path string) time.Duration { return delays[path] }, 1+int(seed)*5
			report := s.validate(t)
			if f := finding(t, report, "L2A-10"); f.Count != 40 || f.Instances[19].Node != "n57" || f.Inconclusive || !report.Inconclusive {
				t.Errorf("got %s", encode(t, f))
			}
			reports[encode(t, report)] = true
		})
	}
	if len(reports) != 1 {
		t.Errorf("got %d different reports", len(reports))
	}
}

func TestTimeLimits(t *testing.T) {
	for total, want := range map[time.Duration]string{0: "3", time.Minute: "1 L2A-10?"} {
		synctest.Test(t, func(t *testing.T) {
			s := newSite()
			s.flat(150)
			s.opts.Limits.Total = total
			s.opts.Fetcher = fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
				if strings.HasSuffix(req.URL.Path, ".md") {
					select {
					case <-time.After(10 * time.Second):
					case <-ctx.Done():
						return nil, ctx.Err()
					}
				}
				return s.Fetch(ctx, req)
			})
			report := s.validate(t)
			if verdict(report) != want {
				t.Fatalf("got %q, want %q", verdict(report), want)
			}
			if total > 0 && (report.Endpoints.Checked != 80 || report.Findings[0].Count != 1 || !strings.Contains(report.Findings[0].Message, "70 of 150 endpoints unchecked")) {
				t.Errorf("got %s", encode(t, report))
			}
		})
	}
}

func TestCancellationAtEveryRequest(t *testing.T) {
	for _, path := range []string{"/", "/robots.txt", manifestPath, "/llms.txt", indexPath, "/b.md", "/mcp"} {
		ctx, cancel := context.WithCancel(t.Context())
		s := newSite()
		s.delay = func(asked string) time.Duration {
			if asked == path {
				cancel()
			}
			return 0
		}
		if report, err := indexai.Validate(ctx, origin, indexai.Options{Fetcher: s}); !errors.Is(err, context.Canceled) || report != nil {
			t.Errorf("cancelled at %s: got %v", path, err)
		}
		cancel()
	}
}

func TestVerificationHint(t *testing.T) {
	fails := func(err error) resolverFunc {
		return func(context.Context, string) ([]string, error) { return nil, err }
	}
	for _, tc := range []struct {
		resolver      indexai.Resolver
		want, outcome string
	}{
		{nil, "3 L1-19", `" not looked up`},
		{records("v=2; path=/x", "V = 1; path="+manifestPath), "3 L1-19", `" found: a TXT record at _agent-manifest.site.example`},
		{records("v=1; path=" + aliasPath), "3 L1-19", `" not found`},
		{fails(&net.DNSError{IsNotFound: true}), "3 L1-19 DSC-07", `" not found`},
		{fails(errors.New("10.0.0.53: no answer")), "3 L1-19? DSC-07?", `" not looked up: the query failed`},
		{resolverFunc(func(context.Context, string) ([]string, error) { panic("broken") }), "3 L1-19? DSC-07?", "the query failed"},
	} {
		s := newSite()
		s.opts.Resolver = tc.resolver
		set(s.manifest, "publisher/verification_hint", "dns-txt")
		if report := s.validate(t); verdict(report) != tc.want || !strings.Contains(report.Findings[0].Message, tc.outcome) || report.Inconclusive {
			t.Errorf("want %q and %q, got %s", tc.want, tc.outcome, encode(t, report.Findings))
		}
	}
}

func TestLocalHostsAreNotLookedUpOrFlagged(t *testing.T) {
	for _, host := range []string{"localhost", "127.0.0.1", "10.1.2.3"} {
		s := newSite()
		s.url = "http://" + host + ":3000"
		set(s.manifest, "identity/domain", host)
		s.opts.Fetcher = fetch.Preview(s, s.url, origin)
		s.opts.Resolver = resolverFunc(func(_ context.Context, name string) ([]string, error) {
			t.Errorf("looked up %s", name)
			return nil, nil
		})
		if got := verdict(s.validate(t)); got != "3" {
			t.Errorf("%s: got %q, want 3", host, got)
		}
	}
}

// Each secret is put in every string that a report could repeat.
func TestSecretsAreNeverPrinted(t *testing.T) {
	const tail = "Qx7fJ2mW9pLz4TvB8nRc5YhK"
	secrets := []string{
		apiKey, "ghp_" + tail, "AKIA" + strings.ToUpper(tail[:16]), "AIza" + tail + tail, `pwd = "` + tail + `"`,
		"eyJ" + strings.Repeat(tail, 50) + "." + tail + "." + tail, "-----BEGIN EC PRIVATE" + " KEY-----\n" + tail,
	}
	for _, secret := range secrets {
		for _, padding := range []int{0, 65, 185} {
			leak := strings.Repeat("x", padding) + " " + secret
			for i, change := range []func(*site){
				inManifest("identity/name", leak, "identity/domain", leak, "publisher/verification_hint", leak, "access/mcp_auth", leak, "access/mcp_tools", list{leak}, "access/llms_txt", "/"+leak),
				inManifest("spec_version", leak, "freshness/valid_until", leak),
				inManifest("access/agent_index", "/?k="+leak, "access/mcp_server", "/"+leak),
				inIndex("nodes/0/id", leak, "nodes/0/type", leak, "nodes/0/relations", object{"children": list{leak, leak + "2"}}, "nodes/1/meta", object{leak: "localhost"}),
				inContent("llm_url", "https://"+secret+".example/"),
				inContent("llm_url", "/"+url.PathEscape(leak)),
				all(inContent("llm_url", "/b.md?"+leak), disallow("/b.md?")),
				redirect("/b.md", "/1?"+url.PathEscape(leak), "/2", "/3", "/4"),
				all(text(leak+"\n```\n"+leak), header("/b.md", "Content-Type", strings.ReplaceAll(leak, "\n", " "))),
				inRPC("result/tools/0/name", leak, "result/protocolVersion", secret),
				inRPC("result", absent{}, "error", object{"code": 1, "message": leak}),
				func(s *site) { s.opts.Resolver = records("v=1; path=/" + leak) },
			} {
				s := newSite()
				change(s)
				if printed := encode(t, s.validate(t)); strings.Contains(strings.ToLower(printed), strings.ToLower(tail[:3])) {
					at := strings.Index(strings.ToLower(printed), strings.ToLower(tail[:3]))
					t.Errorf("change %d with padding %d printed %q", i, padding, printed[max(at-60, 0):at+10])
				}
			}
		}
	}
}
