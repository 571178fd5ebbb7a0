package page_test

import (
	"context"
	"fmt"
	"log"

	"github.com/readiness/readiness/page"
)

func ExampleParse() {
	const body = `<title>Alder Works</title>
<h1>Oak tables</h1>
<p hidden>Sold out
<p>Made to order. <a href="pricing"><img src="tag.png" alt="See prices"></a>`

	p, err := page.Parse(context.Background(), body, "text/html", "https://site.example/shop/")
	if err != nil {
		log.Fatal(err)
	}
	title, _ := p.Title()
	fmt.Printf("%s: %d words in %q\n", title.Value, p.Words(), p.Text())
	for link := range p.Links() {
		if target, err := p.Resolve(link.Href); err == nil {
			fmt.Printf("line %d: %s, %s\n", link.Line, link.Text, target)
		}
	}
	// Output:
	// Alder Works: 5 words in "Oak tables\nMade to order."
	// line 4: See prices, https://site.example/shop/pricing
}

func ExamplePage_Forms() {
	const body = `<form action="/book">
<label>Name <input name="name"></label>
<input name="guests" placeholder="Guests">
<button>Book</button></form>`

	p, err := page.Parse(context.Background(), body, "", "")
	if err != nil {
		log.Fatal(err)
	}
	for form := range p.Forms() {
		action, _ := form.Attr("action")
		for field := range form.Fields() {
			fmt.Println(action, field.Name, "labelled:", field.Labelled)
		}
	}
	// Output:
	// /book name labelled: true
	// /book guests labelled: false
}

func ExamplePage_Document() {
	p, err := page.Parse(context.Background(), `<ul class="woods"><li>Oak<li>Ash</ul>`, "", "")
	if err != nil {
		log.Fatal(err)
	}
	doc, err := p.Document()
	if err != nil {
		log.Fatal(err) // wraps page.ErrUnsafe
	}
	fmt.Println(doc.Find(".woods > li:last-child").Text())
	// Output: Ash
}
