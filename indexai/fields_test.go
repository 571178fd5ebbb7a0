package indexai_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness/indexai"
)

type fieldCase struct {
	paths     string // parted by spaces
	good, bad list
}

var (
	texts    = fieldCase{good: list{"x", " "}, bad: list{"", nil, 1}}
	strs     = fieldCase{good: list{"", "x"}, bad: list{nil, 1, list{}}}
	objects  = fieldCase{good: list{object{}}, bad: list{nil, list{}, "x"}}
	counts   = fieldCase{good: list{0, json.RawMessage("2.0"), json.RawMessage("1e2")}, bad: list{-1, 1.5, "1", nil}}
	ordinals = fieldCase{good: list{1, json.RawMessage("2.0")}, bad: list{0, 1.5, "1", nil, true, json.RawMessage("1e999")}}
	versions = fieldCase{good: list{"1.0", "1.0-rc2", "10.2.3-a.B-c"}, bad: list{absent{}, "1", "1.", "1.0.0.0", "v1.0", "1.0-", "1.0+b", "1.0\n", 1}}
	times    = fieldCase{
		good: list{"2026-09-01T08:00:00Z", "2026-09-01t08:00:00.123456789012z", "2026-09-01T08:00:00-23:59", "2016-12-31T23:59:60Z", "2024-02-29T00:00:00Z"},
		bad: list{
			"2026-09-01", "2026-09-01T08:00:00", "2026-09-01 08:00:00Z", "2026-09-01T8:00:00.0Z", "2026-09-01T08:00:00,5Z", "2026-09-01T08:00:00+24:00",
			"2026-09-01T08:00:00+0100", "2026-02-29T00:00:00Z", "2026-09-01T08:00:60Z", "2026-09-01T08:00:00.Z", "2026-09-01T08:00:ıı", "2026-09-01T08:00:ſſſ", 1, nil,
		},
	}
)

func (c fieldCase) at(paths string) fieldCase { c.paths = paths; return c }

func (c fieldCase) required() fieldCase {
	c.bad = append(slices.Clone(c.bad), absent{})
	return c
}

// testFields holds that a bad value is reported at its pointer, and nothing else is.
func testFields(t *testing.T, id string, document func(*site) object, cases []fieldCase) {
	for _, c := range cases {
		for path := range strings.FieldsSeq(c.paths) {
			for i, value := range slices.Concat(c.good, c.bad) {
				s := newSite()
				s.manifest["entrypoints"] = list{object{"topic": "t", "description": "d", "url": "/"}}
				set(document(s), path, value)
				files := indexai.Files{Manifest: []byte(marshal(s.manifest)), Index: [][]byte{[]byte(marshal(s.index))}}
				report, err := indexai.ValidateBytes(t.Context(), files, indexai.Options{Now: now})
				if err != nil {
					t.Fatal(err)
				}
				var got []string
				if slices.Contains(ids(report, indexai.Fail), id) {
					for _, instance := range finding(t, report, id).Instances {
						got = append(got, strings.TrimSuffix(instance.Pointer, "/0"))
					}
				}
				if want := []string{"/" + path}; i < len(c.good) && got != nil || i >= len(c.good) && !slices.Equal(got, want) {
					t.Errorf("%s = %s: reported at %q", path, marshal(value), got)
				}
			}
		}
	}
}

func TestManifestFields(t *testing.T) {
	testFields(t, "L1-06", func(s *site) object { return s.manifest }, []fieldCase{
		versions.at("spec_version"),
		ordinals.at("manifest_version"),
		counts.at("freshness/cache_max_age_seconds"),
		texts.required().at("identity/name identity/description entrypoints/0/topic entrypoints/0/description entrypoints/0/url"),
		texts.at("identity/domain access/agent_index access/llms_txt access/mcp_server access/mcp_version access/mcp_auth"),
		strs.at("$schema publisher/name publisher/contact publisher/verification_hint"),
		objects.at("publisher policy access identity/geo"),
		times.required().at("freshness/content_updated_at"),
		times.at("freshness/manifest_generated_at freshness/valid_until"),
		{"identity freshness", nil, list{absent{}, nil, "x"}},
		{"entrypoints", list{list{}}, list{object{}, list{"x"}}},
		{"entrypoints/0/params", list{list{""}}, list{"q", list{1}}},
		{"llm_instructions", list{strings.Repeat("🚲", 500)}, list{strings.Repeat("a", 501), nil}},
		{"identity/category", list{list{"e-bikes2"}}, list{"bikes", list{"Bikes"}, list{""}}},
		{"identity/language", list{list{"en"}}, list{"en", list{"en-GB"}, list{"EN"}}},
		{"freshness/refresh_frequency", list{"static"}, list{"realtime", "Daily"}},
		{"publisher/role", list{"news", "x-club", "publisher"}, list{"club", "x-", "x-Club", 1}},
		{"access/mcp_tools", list{list{"a"}}, list{list{""}, "a"}},
		{"access/fetch_allowlist", list{list{cdn, "http://[2001:db8::1]:8080"}}, list{
			cdn, list{cdn + "/"}, list{cdn + "/a"}, list{"cdn.example"}, list{"ftp://cdn.example"}, list{"https://u@cdn.example"}, list{cdn + "?"}, list{cdn + ":"}, list{"https://*.example"},
		}},
		{"level Identity policy/usage_preferences", list{nil, 1}, nil},
	})
}

func TestIndexFields(t *testing.T) {
	const content = "nodes/1/content/"
	testFields(t, "L2A-06", func(s *site) object { return s.index }, []fieldCase{
		versions.at("spec_version"),
		times.required().at("generated"),
		times.at(content + "content_chars_measurement/measured_at"),
		counts.at("total_nodes returned_nodes offset"),
		ordinals.at("limit " + content + "content_chars " + content + "content_chars_measurement/window_seconds"),
		texts.required().at("nodes/1/id nodes/1/type " + content + "llm_summary"),
		texts.at(content + "llm_url"),
		strs.at("$schema nodes/1/label nodes/1/description " + content + "content_version"),
		objects.at("nodes/1/meta nodes/1/relations " + content + "content_chars_measurement"),
		{"nodes nodes/1/content", nil, list{absent{}, nil, "x"}},
		{"nodes/1", nil, list{nil, "x"}},
		{"next_offset", list{nil, 5}, list{"5", 0.5}},
		{"nodes/1/meta/updated", list{nil, 1, "soon"}, nil},
		{"nodes/1/relations/parent", list{nil, "a"}, list{1, list{}}},
		{"nodes/1/relations/children nodes/1/relations/related", list{list{}}, list{nil, "a", list{1}}},
		{content + "content_chars_mode", list{"max"}, list{"Exact", nil}},
		{content + "content_sha256", list{someHash}, list{someHash[1:], strings.ToUpper(someHash)}},
		{content + "summary_method", list{"llm", "truncate"}, list{"auto"}},
		{content + "language", list{"cy"}, list{"eng"}},
	})
}

func TestDocumentTypesRoundTrip(t *testing.T) {
	type documents struct {
		Manifest indexai.Manifest
		Pages    []indexai.Index
	}
	earlier := now.Add(-time.Hour)
	content := indexai.Content{LLMSummary: summary, SummaryMethod: "manual"}
	want := documents{
		indexai.Manifest{
			SpecVersion: "1.0", Identity: indexai.Identity{Name: "Spoke Works", Description: "Guides."},
			Freshness: indexai.Freshness{ContentUpdatedAt: earlier, ManifestGeneratedAt: now, CacheMaxAgeSeconds: new(0)},
			Policy:    indexai.Policy{UsagePreferences: indexai.UsagePreferences{Search: indexai.Allowed, Training: indexai.Denied, CommercialReuse: indexai.OnRequest}},
			Access:    indexai.Access{AgentIndex: indexPath},
		},
		[]indexai.Index{
			{Generated: now, SpecVersion: "1.0", TotalNodes: 2, Paging: &indexai.Paging{ReturnedNodes: 1, Limit: 1, NextOffset: new(1)},
				Nodes: []indexai.Node{{ID: "a", Type: "category", Content: content, Relations: &indexai.Relations{Children: []string{"b"}}}}},
			{Generated: earlier, SpecVersion: "1.0", TotalNodes: 2, Paging: &indexai.Paging{ReturnedNodes: 1, Limit: 1, Offset: 1},
				Nodes: []indexai.Node{{ID: "b", Type: "category", Content: content, Relations: &indexai.Relations{Parent: new("a")}}}},
		},
	}
	var got documents
	if err := json.Unmarshal([]byte(marshal(want)), &got); err != nil || !cmp.Equal(want, got) {
		t.Errorf("%v (-want +got):\n%s", err, cmp.Diff(want, got))
	}
	first, second := []byte(marshal(want.Pages[0])), []byte(marshal(want.Pages[1]))
	for verdictWanted, pages := range map[string][][]byte{"2b": {first, second}, "1 L2A-16": {first}, "1": nil} {
		report, err := indexai.ValidateBytes(t.Context(), indexai.Files{Manifest: []byte(marshal(want.Manifest)), Index: pages}, indexai.Options{Now: now})
		if err != nil || verdict(report) != verdictWanted || !report.Partial {
			t.Errorf("want %q, got %v, %s", verdictWanted, err, encode(t, report))
		}
	}
}

func TestMeasure(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "e\u0301": 1, "🌱": 1, "\uFEFFa\r\n": 3, "\uFEFF\uFEFF": 1, "ﬁ": 1, "\ta\t\n": 4, "\u1100\u1161\u11a8": 1, "\u0958": 2,
		"a" + strings.Repeat("\u0301", 40): 40, "a\u034F\u0301": 3,
	} {
		if got, _, err := indexai.Measure([]byte(text)); got != want || err != nil {
			t.Errorf("Measure(%+q) = %d, %v; want %d", text, got, err, want)
		}
	}
	const eAcute = "4a99557e4033c3539de2eb65472017cad5f9557f7a0625a09f1c3f6e2ba69c4c"
	if _, hash, _ := indexai.Measure([]byte("\uFEFFe\u0301")); hash != eAcute {
		t.Errorf("hash = %s, want that of é", hash)
	}
	if _, _, err := indexai.Measure([]byte("\uFFFD\ncaf\xe9")); err == nil || !strings.Contains(err.Error(), "line 2 has the byte 0xE9") {
		t.Errorf("error = %v, want the line and byte", err)
	}
}
