package robots_test

import (
	"fmt"

	"github.com/readiness/readiness/robots"
)

func Example() {
	file := robots.Parse(`User-agent: *
Disallow: /cart

User-agent: GPTBot
Disallow: /
Allow: /docs/`)

	for _, path := range []string{"/docs/start", "/pricing"} {
		d := file.Decide("GPTBot", path)
		fmt.Printf("%s: %t, by line %d (%s)\n", path, d.Allowed, d.Rule.Number, d.Rule)
	}
	// Output:
	// /docs/start: true, by line 6 (Allow: /docs/)
	// /pricing: false, by line 5 (Disallow: /)
}

func ExampleFile_Lines() {
	file := robots.Parse("Sitemap: https://site.example/sitemap.xml\nUser-agent: *\nContent-Signal: ai-train=no\n")
	for line := range file.Lines("content-signal") {
		fmt.Println(line.Number, line.Value)
	}
	// Output: 3 ai-train=no
}

func ExampleFile_Problems() {
	file := robots.Parse("User-agent: *\nDisallow: admin/\n")
	for problem := range file.Problems() {
		fmt.Printf("line %d: %s\n", problem.Line.Number, problem.Reason)
	}
	// Output: line 2: matches nothing: a path must start with "/" or "*"
}

func ExampleFile_Ambiguities() {
	file := robots.Parse("User-agent: Claude\nDisallow: /\n")
	fmt.Println(file.Allowed("Claude-User", "/"))
	for _, a := range file.Ambiguities("Claude-User", "GPTBot") {
		fmt.Println(a.Agent, "-", a.Line)
	}
	// Output:
	// true
	// Claude-User - User-agent: Claude
}
