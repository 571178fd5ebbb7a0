// These tests read large pages on one goroutine, where the race detector has
// nothing to find and takes a minute.

//go:build !race

package page

import (
	"context"
	"errors"
	"flag"
	"runtime"
	"strings"
	"testing"
)

var hostileSize = flag.Int("hostile", 64<<10, "bytes in each hostile page")

// Run with -hostile 15728640 for pages of the largest size that is fetched.
func TestHostilePagesTakeBoundedMemory(t *testing.T) {
	const mostAllocated, mostKept = 256, 40 << 20
	for _, h := range hostilePages() {
		body := h.body(*hostileSize)
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		p := parse(t, body)
		runtime.GC()
		runtime.ReadMemStats(&after)
		allocated, kept := int64(after.TotalAlloc-before.TotalAlloc), int64(after.HeapAlloc)-int64(before.HeapAlloc)
		t.Logf("%s: allocated %d MiB, kept %d MiB, limit %q", h.name, allocated>>20, kept>>20, p.Limit())
		if allocated > int64(len(body))*mostAllocated || kept > mostKept {
			t.Errorf("%s: %d bytes allocated and %d kept for a page of %d", h.name, allocated, kept, len(body))
		}
		runtime.KeepAlive(p)
	}
}

func TestCancellationAtAnyPoint(t *testing.T) {
	for _, h := range hostilePages() {
		body := h.body(40 << 10)
		whole := &watch{Context: t.Context()}
		if _, err := Parse(whole, body, "", ""); err != nil {
			t.Fatal(err)
		}
		for _, at := range []int{whole.looks / 2, whole.looks - 2} {
			if p, err := Parse(&watch{Context: t.Context(), endAt: at}, body, "", ""); p != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled at look %d of %d: error is %v", h.name, at, whole.looks, err)
			}
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	for _, c := range []struct{ body, limit string }{
		{strings.Repeat("<div>", depthLimit.most+1), depthLimit.phrase},
		{numbered("<x-#></x-#>", tagNameLimit.most), tagNameLimit.phrase},
		{strings.Repeat("<a href>", linkLimit.most+1), linkLimit.phrase},
		{"<base href=/" + strings.Repeat("a", baseLimit.most) + ">", baseLimit.phrase},
		{strings.Repeat("<h1>", headingLimit.most+1), headingLimit.phrase},
		{"<form>" + strings.Repeat("<input>", controlLimit.most+1), controlLimit.phrase},
		{strings.Repeat("<meta name=a>", metaLimit.most+1), metaLimit.phrase},
		{strings.Repeat("<script></script>", scriptLimit.most+1), scriptLimit.phrase},
		{"<p>" + numbered("<b a=#>", 500) + strings.Repeat("<p>x", 2000), repairLimit.phrase},
		{"<p " + numbered("a# ", 513) + ">", "a tag with over 512 attributes"},
		{"<p / " + strings.Repeat("a", 300<<10) + ">", "a malformed tag of over 256 KiB"},
	} {
		p := parse(t, c.body+"<p>The end")
		if p.Limit() != c.limit {
			t.Errorf("%.30q: limit is %q, want %q", c.body, p.Limit(), c.limit)
		}
		if !strings.HasSuffix(p.Text(), "The end") {
			t.Errorf("%.30q: the page was not read to its end", c.body)
		}
	}
}

// Each of these makes html.Parse fail, or take seconds or hundreds of megabytes.
func TestDocumentRefusesWhatWouldBlowUp(t *testing.T) {
	for _, c := range []struct{ name, body, cause string }{
		{"511 nested divs", strings.Repeat("<div>", 511), "512 elements"},
		{"600 unclosed fonts", strings.Repeat("<font>", 600), "512 elements"},
		{"body attributes", "<body " + numbered("a# ", 1500) + ">" + fill("<body a>", 8<<10), "512 attributes"},
		{"body attributes, a few at a time", numbered("<body a#>", 5000), "too long"},
		{"cloned attributes", "<p><b " + numbered("a# ", 500) + ">" + fill("<p>x", 4<<10), "copied over and over"},
		{"cloned elements", "<p>" + numbered("<b a=#>", 500) + fill("<p>x", 800), "copied over and over"},
		{"cloned elements, more often", "<p>" + numbered("<b a=#>", 500) + fill("<p>x", 60<<10), "misnested"},
		{"cloned elements after pre", "<p>" + numbered("<b a=#>", 500) + "<pre>\n<table>" + fill("x<tr>", 1000), "copied over and over"},
		{"stray end tags", strings.Repeat("<span>", 500) + fill("</q>", 1<<20), "too long"},
		{"a great many nodes", fill("<p>x", 2<<20), "96 MiB"},
		{"nested framesets", strings.Repeat("<frameset>", 600), "512 elements"},
		{"markup that only the tree builder sees", "<script><!-- <1 <script></script><p></script>", "ends earlier"},
		{"a template in SVG", "<svg><desc><template></template></svg>", "stops reading"},
	} {
		p := parse(t, c.body+"<p>The end")
		if _, err := p.Document(); !errors.Is(err, ErrUnsafe) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: error is %v, want ErrUnsafe naming %q", c.name, err, c.cause)
		}
		if !strings.HasSuffix(p.Text(), "The end") {
			t.Errorf("%s: the page was not read to its end", c.name)
		}
	}
}

func TestLargeHonestPageHitsNoLimit(t *testing.T) {
	const products = 33_000
	body := catalogue(products)
	p := parse(t, body)
	labelled := 0
	for _, f := range p.forms[0].fields {
		if f.Labelled {
			labelled++
		}
	}
	if len(body) < 10<<20 || p.Limit() != "" || len(p.links) != 2*products || labelled != products {
		t.Errorf("%d bytes: limit %q, %d links, %d labelled fields", len(body), p.Limit(), len(p.links), labelled)
	}
}
