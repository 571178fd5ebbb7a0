package robots

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/temoto/robotstxt"

	"github.com/readiness/readiness/internal/testing/corpus"
)

var auditAgents = []string{
	"OAI-SearchBot", "ChatGPT-User", "Claude-SearchBot", "Claude-User",
	"PerplexityBot", "Perplexity-User", "Googlebot", "Bingbot", "Google-Extended",
}

// shopFile has n rules for all agents, half of them with wildcards.
func shopFile(n int) string {
	var b strings.Builder
	b.WriteString("# Our shop\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: *\nAllow: /\n")
	for i := 0; i < n; i += 2 {
		fmt.Fprintf(&b, "Disallow: /private-%d/\nDisallow: /*?filter%d=\n", i, i)
	}
	return b.String() + "Sitemap: https://site.example/sitemap.xml\n"
}

// hostileFiles are about size bytes each, and all disallow "/" for Googlebot.
func hostileFiles(size int) map[string]string {
	const head = "User-agent: *\nDisallow: /\n"
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	half := func(unit string) string { return strings.Repeat(unit, size/2/len(unit)) }
	return map[string]string{
		"names times rules": half("User-agent: *\n") + half("Disallow: /*$\n"),
		"groups":            fill(head),
		"one long pattern":  head + "Allow: /" + fill("*a") + "b",
		"stars":             head + "Allow: /" + fill("*") + "b",
		"backtracking":      head + fill("Allow: /*a*a*a*a*a*a*a*a*a*a*a*a*b\n"),
		"distinct rules":    head + strings.ReplaceAll(shopFile(size/24), "Allow: /\n", ""),
		"short records":     head + fill("a:\n"),
		"one line":          head + fill("allow: /x "),
		"CR":                head + fill("\r"),
	}
}

func audit(body string) *File {
	f := Parse(body)
	for _, agent := range auditAgents {
		f.Decide(agent, "/")
	}
	f.Ambiguities(auditAgents...)
	return f
}

func TestHostileFiles(t *testing.T) {
	for name, body := range hostileFiles(500 << 10) {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			f := audit(body)
			if f.Allowed("Googlebot", "/") || f.Allowed("Googlebot", "/"+strings.Repeat("a", 2000)) {
				t.Error("the block is lost")
			}
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; used > 48<<20 {
				t.Errorf("allocated %d MiB", used>>20)
			}
		})
	}
}

func TestManyPathsAgainstManyRules(t *testing.T) {
	const rules = 20_000
	f := Parse(shopFile(rules))
	for i := range 100_000 {
		want := i%2 == 1 || i >= rules
		if path := fmt.Sprintf("/shoes?filter%d=red", i); f.Allowed("Googlebot", path) != want {
			t.Fatalf("%s: allowed is not %t", path, want)
		}
	}
}

func BenchmarkAudit(b *testing.B) {
	for _, rules := range []int{40, 400} {
		body := shopFile(rules)
		b.Run(fmt.Sprint("rules=", rules), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				audit(body)
			}
		})
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, rules := range []int{40, 400, 20_000} {
		f := Parse(shopFile(rules))
		b.Run(fmt.Sprint("rules=", rules), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				f.Decide("Googlebot", "/products/trail-shoe-42?colour=red")
			}
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(hostileFiles(0))) {
		for _, kib := range []int{50, 500} {
			body, path := hostileFiles(kib << 10)[name], "/"+strings.Repeat("a", 2000)
			b.Run(fmt.Sprintf("%s/%dKiB", name, kib), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					audit(body).Decide("Googlebot", path)
				}
			})
		}
	}
}

// BenchmarkRealFiles sets all that an audit asks beside the other library's parse alone.
func BenchmarkRealFiles(b *testing.B) {
	var bodies []string
	for _, r := range corpus.Rows[realFile](b, "robots/real.jsonl") {
		bodies = append(bodies, corpus.Text(b, "robots/"+r.File))
	}
	run := func(name string, read func(string)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, body := range bodies {
					read(body)
				}
			}
		})
	}
	run("audit", func(body string) { audit(body) })
	run("temoto", func(body string) { _, _ = robotstxt.FromString(body) })
}
