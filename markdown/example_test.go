package markdown_test

import (
	"context"
	"fmt"
	"log"

	"github.com/readiness/readiness/markdown"
	"github.com/readiness/readiness/page"
)

func ExampleExtract() {
	ctx := context.Background()
	body := `<nav><a href="/">Home</a></nav>
		<main><h1>Oak stool</h1><p><del>£95</del> £80. See <a href="care">how to oil it</a>.</p></main>`

	p, err := page.Parse(ctx, body, "text/html", "https://shop.example/stool")
	if err != nil {
		log.Fatal(err)
	}
	content, err := markdown.Extract(ctx, p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(content.Markdown())
	// Output:
	// # Oak stool
	//
	// ~~£95~~ £80. See [how to oil it](https://shop.example/care).
}
