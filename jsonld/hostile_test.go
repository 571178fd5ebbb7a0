package jsonld

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// series joins n items, with each one's number in place of every "%" and the
// next one's in place of "+".
func series(n int, item string) string {
	var b strings.Builder
	for i := range n {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(item, "%", fmt.Sprint(i)), "+", fmt.Sprint(i+1)))
	}
	return b.String()
}

// catalogue is a shop's graph in which every product refers to one seller.
func catalogue(products int) string {
	return `{"@context":"https://schema.org","@graph":[` + series(products, `
		{"@type":"Product","@id":"#p%","name":"Kettle %","description":"A stove-top kettle in enamelled steel, two litres.",
		"image":"https:\/\/shop.example\/img\/%.jpg","isSimilarTo":{"@id":"#p+"},
		"offers":{"@type":"Offer","price":%.5,"priceCurrency":"EUR","seller":{"@id":"#shop"}}}`) +
		`,{"@type":"Store","@id":"#shop","name":"Heron","potentialAction":{"@type":"SearchAction","target":"/?q={q}","query-input":"name=q"}}]}`
}

func TestDepthLimit(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	if g := parse(t, nested(maxDepth)); len(g.order) != maxDepth || g.Limit() != "" {
		t.Errorf("at the limit: %d nodes, limit %q", len(g.order), g.Limit())
	}
	for _, text := range []string{nested(maxDepth + 1), strings.Repeat("[", 1<<20)} {
		g := parse(t, text, `{"a":1}`)
		if errs := g.Errors(); len(errs) != 1 || !errs[0].Limit || g.Limit() != depthLimit || dump(g) != "^{a=1}" {
			t.Errorf("errors %v, limit %q", errs, g.Limit())
		}
	}
}

func TestLimitsAreNamedAndKeepWhatWasRead(t *testing.T) {
	const store = `{"@type":"Store"}`
	for want, blocks := range map[string][]string{
		blockLimit: slices.Repeat([]string{store}, maxBlocks+1),
		valueLimit: {`{"@type":"Store","b":1,"a":[` + strings.Repeat("null,", maxValues) + `1]}`, store},
		nodeLimit:  {"[" + store + strings.Repeat(`,{"a":null}`, maxNodes) + "]"},
		typeLimit:  {`{"@type":["Store",` + series(maxTypes, `"T%"`) + `]}`},
	} {
		g := parse(t, blocks...)
		if g.Limit() != want || g.Errors() != nil || g.Blocks() != len(blocks) || slices.Collect(g.OfType("Store")) == nil {
			t.Errorf("limit %q, want %q; errors %v", g.Limit(), want, g.Errors())
		}
	}
	long := strings.Repeat("a", 2000)
	for want, block := range map[string]string{idLimit: series(2500, `{"@id":"#%`+long+`","a":1}`), baseLimit: series(10_000, `"%"`)} {
		if g, _ := Parse(t.Context(), home+long, []Block{{Text: "[" + block + "]"}}); g.Limit() != want {
			t.Errorf("limit %q, want %q", g.Limit(), want)
		}
	}
}

func TestLongChain(t *testing.T) {
	const length = 5000
	g := parse(t, "["+series(length, `{"@id":"#%","@type":"BuyAction","name":"%","object":{"@id":"#+"}}`)+"]")
	steps := 0
	for n := &g.nodes[0]; n.Has("object"); steps++ {
		n = slices.Collect(n.Values("object"))[0].Node()
	}
	list, _ := g.Capabilities()
	if last := list[len(list)-1]; steps != length || len(list) != maxCapabilities || !strings.Contains(last.Notes[1], "not listed") {
		t.Errorf("%d steps, %d capabilities, the last with notes %q", steps, len(list), last.Notes)
	}
}

func TestLongKeysGiveShortPointers(t *testing.T) {
	g := parse(t, `{"a":{"`+strings.Repeat("k", 1<<20)+`":{"@type":"Store"}}}`)
	if got := slices.Collect(g.OfType("Store"))[0].Place().Pointer; got != "/a" {
		t.Errorf("pointer of %d bytes", len(got))
	}
}

// countdown is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtEveryStage(t *testing.T) {
	for _, text := range []string{
		catalogue(40), `["` + strings.Repeat("a", 1<<17) + `"]`, `{"a":"` + strings.Repeat(`\n`, 1<<14) + `"}`,
		"[" + strings.Repeat(" ", 1<<17) + "]", "[" + strings.Repeat("1", 1<<17) + "]",
	} {
		for asked := 0; ; asked++ {
			g, err := Parse(&countdown{t.Context(), asked}, home, []Block{{Text: text}})
			if err == nil {
				if asked < len(text)/(2*stretch) || g.Errors() != nil {
					t.Errorf("%.20s: the context was asked %d times; errors %v", text, asked, g.Errors())
				}
				break
			}
			if g != nil || !errors.Is(err, context.Canceled) {
				t.Fatalf("%.20s: error %v", text, err)
			}
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, products := range []int{10, 100, 1000, 10_000} {
		b.Run(fmt.Sprint(products), func(b *testing.B) {
			text := catalogue(products)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				g, _ := Parse(b.Context(), home, []Block{{Text: text}})
				for offer := range g.OfType("Offer") {
					for seller := range offer.Values("seller") {
						seller.Node().Text("name")
					}
				}
				g.Capabilities()
			}
		})
	}
}

// BenchmarkUnmarshal is the yardstick for BenchmarkParse/100.
func BenchmarkUnmarshal(b *testing.B) {
	text := []byte(catalogue(100))
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		var document any
		if err := json.Unmarshal(text, &document); err != nil {
			b.Fatal(err)
		}
	}
}

// stopwatch records the longest time for which it was not asked.
type stopwatch struct {
	context.Context
	last    time.Time
	longest time.Duration
}

func (s *stopwatch) Err() error {
	s.longest, s.last = max(s.longest, time.Since(s.last)), time.Now()
	return nil
}

// BenchmarkHostile reports, for blocks of up to 15 MiB, the memory that the
// graph keeps and the longest time for which a cancellation would go unnoticed.
func BenchmarkHostile(b *testing.B) {
	const size = 15 << 20
	long := strings.Repeat("k", size/2)
	for _, c := range []struct {
		name string
		text func() string
	}{
		{"numbers", func() string { return `{"a":[` + strings.Repeat("1,", size/2) + "1]}" }},
		{"keys", func() string { return "{" + series(maxValues, `"k\/%":"\/`+long[:32]+`"`) + "}" }},
		{"ids", func() string {
			return "[" + series(maxNodes, `{"@id":"#%`+long[:40]+`","@type":"T\/`+long[:70]+`"}`) + "]"
		}},
		{"contexts", func() string { return "[" + series(maxNodes, `{"@context":{"s":"http://schema.org/"}}`) + "]" }},
		{"escapes", func() string { return `{"a":"` + strings.Repeat(`\n`, size/2) + `"}` }},
		{"blank", func() string { return strings.Repeat(" ", size) }},
		{"long key", func() string { return `{"` + long + `":[` + series(maxValues, "1") + "]}" }},
		{"shared target", func() string {
			return `{"action":[` + series(45_000, `{"target":{"@id":"#e"}}`) + `],"b":{"@id":"#e","url":"` + long + `"}}`
		}},
		{"shared inputs", func() string {
			return `{"action":[` + series(2000, `{"name":"%","object":{"@id":"#o"}}`) + `],"b":{"@id":"#o",` + series(25_000, `"a%-input":"`+strings.Repeat("a ", 250)+`"`) + `}}`
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			blocks := []Block{{Text: c.text()}}
			before := liveBytes()
			watch := &stopwatch{Context: b.Context()}
			var g *Graph
			b.ReportAllocs()
			for b.Loop() {
				watch.last = time.Now()
				g, _ = Parse(watch, home, blocks)
				_ = watch.Err()
				g.Capabilities()
			}
			b.ReportMetric((liveBytes()-before)/(1<<20), "MiB-kept")
			b.ReportMetric(watch.longest.Seconds()*1000, "ms-unasked")
			runtime.KeepAlive(g)
			runtime.KeepAlive(blocks)
		})
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
