package indexai_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/indexai"
)

// The site here is a build folder. Leave the Fetcher out to check a live one.
func ExampleValidate() {
	ctx := context.Background()
	folder := fstest.MapFS{
		".well-known/index-ai.json": {Data: []byte(`{
			"spec_version": "1.0",
			"identity": {"name": "Spoke Works", "description": "Repair guides for bicycles."},
			"freshness": {"content_updated_at": "2026-09-01T08:00:00Z"},
			"access": {"agent_index": "/agent-index.json"}}`)},
		"agent-index.json": {Data: []byte(`{
			"spec_version": "1.0", "generated": "2026-09-02T08:00:00Z",
			"nodes": [{"id": "stops", "type": "page", "content": {"llm_summary": "Where to stop on a ride.",
				"llm_url": "/stops.md", "content_chars": 9, "content_chars_mode": "exact"}}]}`)},
		"stops.md": {Data: []byte("# Cafés\n")},
	}

	opts := indexai.Options{Fetcher: fetch.FS("https://site.example", folder)}
	report, err := indexai.Validate(ctx, "https://site.example", opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("level", report.Level, "passed", report.Passed)
	for _, finding := range report.Findings {
		if finding.Severity == indexai.Fail {
			fmt.Println(finding.ID, finding.Instances[0].Pointer, finding.Instances[0].Expected)
		}
	}
	// Output:
	// level 1 passed false
	// IAI-L2A-13 /nodes/0/content/content_chars 8, the code points of its text after NFC, and not its bytes
}

func ExampleValidateBytes() {
	ctx := context.Background()
	text := []byte("# Cafés\n")

	chars, hash, err := indexai.Measure(text)
	if err != nil {
		log.Fatal(err)
	}
	index, err := json.Marshal(indexai.Index{
		SpecVersion: "1.0",
		Generated:   time.Now(),
		Nodes: []indexai.Node{{ID: "stops", Type: "page", Content: indexai.Content{
			LLMSummary: "Where to stop on a ride.", LLMURL: "/stops.md",
			ContentChars: chars, ContentCharsMode: "exact", ContentSHA256: hash,
		}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	report, err := indexai.ValidateBytes(ctx, indexai.Files{Index: [][]byte{index}}, indexai.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("level", report.Level, "passed", report.Passed)
	for _, finding := range report.Findings {
		fmt.Println(finding.ID, finding.Severity, finding.Count)
	}
	// Output:
	// level 2a passed true
	// IAI-L2A-19 warn 1
	// IAI-L2A-21 warn 2
}

func ExampleMeasure() {
	chars, hash, err := indexai.Measure([]byte("e\u0301")) // é, as a letter and an accent
	fmt.Println(chars, hash[:8], err)
	// Output: 1 4a99557e <nil>
}

func ExampleRules() {
	rule := indexai.Rules()[0]
	fmt.Println(rule.ID, rule.Severity, rule.Denies, rule.Title)
	// Output: IAI-L1-01 fail 1 Manifest is published
}
