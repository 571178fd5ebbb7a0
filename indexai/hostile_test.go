package indexai_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
)

const indexHead = `{"generated":"2026-09-02T08:00:00Z","spec_version":"1.0",`

// withIndex streams the index from a function of the offset asked for.
func (s *site) withIndex(page func(offset int) io.Reader) {
	s.opts.Fetcher = fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		if req.URL.Path != indexPath {
			return s.Fetch(ctx, req)
		}
		offset, _ := strconv.Atoi(req.URL.Query().Get("offset"))
		return &fetch.Response{Status: http.StatusOK, Header: s.files[indexPath].header, Body: io.NopCloser(page(offset))}, nil
	})
}

// repeat streams head, then unit about size bytes' worth of times, then tail.
func repeat(head, unit string, size int, tail string) io.Reader {
	block := strings.Repeat(unit, max(min(size, 32<<10)/len(unit), 1))
	parts := []io.Reader{strings.NewReader(head)}
	for range size / len(block) {
		parts = append(parts, strings.NewReader(block))
	}
	return io.MultiReader(append(parts, strings.NewReader(tail))...)
}

func pageHead(offset, size int) string {
	return indexHead + fmt.Sprintf(`"total_nodes":1,"limit":%d,"offset":%d,"next_offset":%d,"returned_nodes":%[1]d,`, size, offset, offset+size)
}

func TestLimitsAreNamed(t *testing.T) {
	zeros := func(n int) string { return `"nodes":[` + strings.Repeat("0,", n-1) + "0]}" }
	for name, tc := range map[string]struct {
		limit string
		nodes int
		page  func(offset int) io.Reader
	}{
		"as many nodes as are read": {"", 100_000, func(int) io.Reader { return strings.NewReader(indexHead + zeros(100_000)) }},
		"one more":                  {"limit of 100,000 nodes", 100_000, func(int) io.Reader { return strings.NewReader(indexHead + zeros(100_001)) }},
		"nodes across pages":        {"limit of 100,000 nodes", 100_000, func(at int) io.Reader { return strings.NewReader(pageHead(at, 30_000) + zeros(30_000)) }},
		"endless pages":             {"limit of 500 pages", 500, func(at int) io.Reader { return strings.NewReader(pageHead(at, 1) + zeros(1)) }},
		"endless body":              {"limit of 32 MiB", 0, func(int) io.Reader { return repeat(indexHead, " ", 40<<20, "") }},
		"bytes across pages": {"limit of 32 MiB", 1, func(at int) io.Reader {
			return repeat(pageHead(at, 1), " ", []int{1 << 20, 31 << 20}[at], zeros(1))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite()
			s.opts.Sample = 50
			s.withIndex(tc.page)
			report := s.validate(t)
			if report.Inconclusive != (tc.limit != "") || report.Index != nil && (report.Index.Nodes != tc.nodes || report.Index.Complete != (tc.limit == "")) {
				t.Fatalf("got %q with %+v", verdict(report), report.Index)
			}
			if tc.limit != "" && (!strings.Contains(finding(t, report, "L2A-01").Message, tc.limit) || report.Graph != nil) {
				t.Errorf("got %q, want %q and no graph", finding(t, report, "L2A-01").Message, tc.limit)
			}
		})
	}
}

// manyOrigins spreads nodes over listed origins, each with a robots.txt.
func (s *site) manyOrigins(n int, robots string) {
	var origins list
	for i, node := range s.flat(n) {
		other := fmt.Sprintf("https://cdn%d.example", i)
		origins = append(origins, other)
		set(node, "content/llm_url", other+"/a.md")
		s.serve(other+"/a.md", "text/plain", cleanText)
		s.serve(other+"/robots.txt", "text/plain", robots)
	}
	set(s.manifest, "access/fetch_allowlist", origins)
}

func TestManyOrigins(t *testing.T) {
	s := newSite()
	s.manyOrigins(40, "User-agent: *")
	report := s.validate(t)
	if f := finding(t, report, "L2A-02"); !f.Inconclusive || f.Count != 32 || !strings.Contains(f.Message, "limit of 8") || report.Endpoints.Measured != 8 {
		t.Errorf("got %+v and %s", report.Endpoints, encode(t, f))
	}
}

func TestCutRobotsFileLosesItsLastLine(t *testing.T) {
	s := newSite()
	s.files["/robots.txt"].body += "Disallow: /private"
	s.opts.Limits.RobotsBytes = int64(len(s.files["/robots.txt"].body) - len("private"))
	if got := verdict(s.validate(t)); got != "3" {
		t.Errorf("got %q, want 3", got)
	}
}

func fuzzSeeds(f *testing.F, document func(*site) object) {
	seen := map[string]bool{}
	for _, tc := range scenarios() {
		s := newSite()
		tc.change(s)
		if seed := marshal(document(s)); len(seed) < 4096 && !seen[seed] {
			seen[seed] = true
			f.Add(seed)
		}
	}
}

func fuzzDocument(t *testing.T, path, document string) {
	s := newSite()
	s.files[path].body = document
	if report := s.validate(t); report.Passed && report.Level == indexai.LevelNone {
		t.Errorf("passed without a level: %s", encode(t, report))
	}
}

func FuzzManifest(f *testing.F) {
	fuzzSeeds(f, func(s *site) object { return s.manifest })
	f.Fuzz(func(t *testing.T, manifest string) { fuzzDocument(t, manifestPath, manifest) })
}

func FuzzIndex(f *testing.F) {
	fuzzSeeds(f, func(s *site) object { return s.index })
	f.Add(pageHead(0, 1) + `"nodes":[]}`)
	f.Fuzz(func(t *testing.T, index string) { fuzzDocument(t, indexPath, index) })
}

func FuzzCleanText(f *testing.F) {
	for _, seed := range []string{cleanText, "> ```\n> <div>\n<nav>", "`" + apiKey + "` db.lan", "e\u0301\xff", "service_role_key `a\n\n`"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { fuzzDocument(t, "/b.md", text) })
}

func FuzzServerReply(f *testing.F) {
	fuzzSeeds(f, func(s *site) object { return s.rpc })
	f.Fuzz(func(t *testing.T, reply string) { fuzzDocument(t, "/mcp", reply) })
}
