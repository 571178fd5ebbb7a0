package indexai_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
)

const (
	origin       = "https://site.example"
	manifestPath = "/.well-known/index-ai.json"
	aliasPath    = "/index-ai.json"
	indexPath    = "/agent-index.json"
	summary      = "How to mend a puncture at the roadside, from taking the wheel off and finding the hole to patching it and pumping up."
	cleanText    = "# Mending\n\nFind the hole.\n"
)

var (
	now = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)
	// Put together here, so that no scanner takes this file for a leak.
	apiKey = "sk-" + "Qx7fJ2mW9pLz4TvB8nRc5YhK"
)

type (
	object = map[string]any
	list   = []any
	// absent, as a value to set, removes the field.
	absent struct{}
)

type reply struct {
	status int
	header http.Header
	body   string
	err    error
	cut    error // ends the body
}

// A site meets every rule of Level 3, until a test changes it.
type site struct {
	url                  string
	manifest, index, rpc object
	files                map[string]*reply // by URL, or by path on origin
	opts                 indexai.Options
	mu                   sync.Mutex
	requests             []string
	delay                func(url string) time.Duration
}

func newNode(id string) object {
	return object{"id": id, "type": "page", "content": object{
		"llm_summary": summary, "summary_method": "manual",
		"llm_url": "/" + id + ".md", "content_chars": len(cleanText), "content_chars_mode": "exact",
	}}
}

func newTool(name string) object {
	return object{
		"name": name, "description": "Lists parts.", "annotations": object{"readOnlyHint": true},
		"inputSchema": object{"type": "object", "properties": object{"size": object{"type": "string", "description": "Wheel size."}}},
	}
}

func newSite() *site {
	s := &site{url: origin, files: map[string]*reply{}, opts: indexai.Options{Now: now}}
	s.manifest = object{
		"spec_version": "1.0",
		"identity":     object{"name": "Spoke Works", "description": "Repair guides for bicycles.", "domain": "site.example"},
		"freshness":    object{"content_updated_at": "2026-09-01T08:00:00Z", "manifest_generated_at": "2026-09-02T08:00:00Z"},
		"access":       object{"agent_index": indexPath, "llms_txt": "/llms.txt", "mcp_server": "/mcp"},
	}
	s.index = object{"generated": "2026-09-02T08:00:00Z", "spec_version": "1.0", "total_nodes": 2, "nodes": list{newNode("a"), newNode("b")}}
	set(s.index, "nodes/0/relations", object{"parent": nil, "children": list{"b"}})
	set(s.index, "nodes/1/relations", object{"parent": "a"})
	s.rpc = object{"result": object{
		"protocolVersion": "2025-03-26", "tools": list{newTool("list_parts")},
		"_meta": object{"generated_at": "2026-09-30T00:00:00Z", "source": "site.example"},
	}}
	s.serve("/", "text/html", `<link rel="agent-manifest" href="`+manifestPath+`">`).header.Set("Link", "<"+manifestPath+">; rel=agent-manifest")
	s.serve("/robots.txt", "text/plain", "Agent-Manifest: "+manifestPath+"\nUser-agent: *\n")
	s.serve("/llms.txt", "text/plain", "# Spoke Works\n\n- Agent-Manifest: "+manifestPath+"\n")
	for _, path := range []string{manifestPath, aliasPath, indexPath} {
		s.serve(path, "application/json", "")
	}
	s.serve("/mcp", "application/json", "").header.Del("Access-Control-Allow-Origin")
	s.serve("/a.md", "text/markdown; charset=utf-8", cleanText)
	s.serve("/b.md", "Text/Plain", cleanText)
	return s
}

func (s *site) serve(path, mediaType, body string) *reply {
	s.files[path] = &reply{status: 200, body: body, header: http.Header{"Content-Type": {mediaType}, "Access-Control-Allow-Origin": {"*"}}}
	return s.files[path]
}

func (s *site) redirect(from, to string) {
	s.files[from] = &reply{status: http.StatusFound, header: http.Header{"Location": {to}}}
}

// text gives node b a clean text, with the right count.
func (s *site) text(body string) {
	s.files["/b.md"].body = body
	chars, _, _ := indexai.Measure([]byte(body))
	set(s.index, "nodes/1/content/content_chars", max(chars, 1))
}

// set changes the field at a path, and makes the objects on the way to it.
func set(in any, path string, value any) {
	step, rest, deeper := strings.Cut(path, "/")
	switch in := in.(type) {
	case list:
		i, _ := strconv.Atoi(step)
		if deeper {
			set(in[i], rest, value)
		} else {
			in[i] = value
		}
	case object:
		switch _, remove := value.(absent); {
		case deeper:
			if in[step] == nil {
				in[step] = object{}
			}
			set(in[step], rest, value)
		case remove:
			delete(in, step)
		default:
			in[step] = value
		}
	}
}

func marshal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// paginate serves the nodes size to a page, after edit has seen each page.
func (s *site) paginate(size int, edit func(number int, page object)) {
	nodes := s.index["nodes"].(list)
	for offset := 0; offset < len(nodes); offset += size {
		part := nodes[offset:min(offset+size, len(nodes))]
		page := object{
			"generated": s.index["generated"], "spec_version": "1.0", "nodes": part,
			"total_nodes": len(nodes), "returned_nodes": len(part), "offset": offset, "limit": size, "next_offset": nil,
		}
		if offset+size < len(nodes) {
			page["next_offset"] = offset + size
		}
		if edit != nil {
			edit(offset/size, page)
		}
		path := indexPath
		if offset > 0 {
			path += fmt.Sprintf("?limit=%d&offset=%d", size, offset)
		}
		s.serve(path, "application/json", marshal(page))
	}
}

// flat replaces the index with n nodes outside any graph.
func (s *site) flat(n int) list {
	nodes := make(list, n)
	for i := range nodes {
		id := "n" + strconv.Itoa(i)
		nodes[i] = newNode(id)
		s.serve("/"+id+".md", "text/markdown", cleanText)
	}
	s.index["nodes"], s.index["total_nodes"] = nodes, n
	return nodes
}

func (s *site) Fetch(_ context.Context, req *fetch.Request) (*fetch.Response, error) {
	path := strings.TrimPrefix(req.URL.String(), origin)
	s.mu.Lock()
	s.requests = append(s.requests, path)
	s.mu.Unlock()
	if s.delay != nil {
		time.Sleep(s.delay(path))
	}
	r := s.files[path]
	if r == nil {
		return &fetch.Response{Status: http.StatusNotFound}, nil
	}
	var body io.Reader = strings.NewReader(r.body)
	if r.body == "" && r.status == http.StatusOK {
		switch {
		case strings.HasSuffix(path, aliasPath):
			body = strings.NewReader(marshal(s.manifest))
		case strings.HasSuffix(path, indexPath):
			body = strings.NewReader(marshal(s.index))
		case strings.HasSuffix(path, "/mcp"):
			body = strings.NewReader(marshal(s.rpc))
		}
	}
	if r.cut != nil {
		body = io.MultiReader(body, readerFunc(func([]byte) (int, error) { return 0, r.cut }))
	}
	return &fetch.Response{Status: r.status, Header: r.header.Clone(), Body: io.NopCloser(body)}, r.err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (s *site) validate(t testing.TB) *indexai.Report {
	t.Helper()
	opts := s.opts
	if opts.Fetcher == nil {
		opts.Fetcher = s
	}
	report, err := indexai.Validate(t.Context(), s.url, opts)
	if err != nil {
		t.Fatal(err)
	}
	checkReport(t, report)
	return report
}

func (s *site) asked(path string) bool { return slices.Contains(s.requests, path) }

type resolverFunc func(ctx context.Context, name string) ([]string, error)

func (f resolverFunc) LookupTXT(ctx context.Context, name string) ([]string, error) {
	return f(ctx, name)
}

func records(txt ...string) resolverFunc {
	return func(context.Context, string) ([]string, error) { return txt, nil }
}

// verdict is the level, then each finding's id, with "?" if it is inconclusive.
func verdict(report *indexai.Report) string {
	text := string(report.Level)
	for _, f := range report.Findings {
		if text += " " + strings.TrimPrefix(f.ID, "IAI-"); f.Inconclusive {
			text += "?"
		}
	}
	return text
}

func finding(t testing.TB, report *indexai.Report, id string) indexai.Finding {
	t.Helper()
	i := slices.IndexFunc(report.Findings, func(f indexai.Finding) bool { return f.ID == "IAI-"+id })
	if i < 0 {
		t.Fatalf("no finding %s in %q", id, verdict(report))
	}
	return report.Findings[i]
}
