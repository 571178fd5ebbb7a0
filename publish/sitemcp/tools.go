package sitemcp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/publish"
)

// An entry is a page in a list.
type entry struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	URL         string `json:"url"`
	Type        string `json:"type"`
	Updated     string `json:"updated,omitempty"`
	Parent      string `json:"parent,omitempty"`
	Children    int    `json:"children" jsonschema:"how many pages stand under this one"`
	Chars       int    `json:"content_chars" jsonschema:"the length of its Markdown"`
	Excerpt     string `json:"excerpt,omitempty"`
}

func entryOf(p *publish.Page) entry {
	e := entry{ID: p.ID, Title: p.Title, Description: p.Description, URL: p.URL, Type: p.Type, Parent: p.Parent, Children: len(p.Children), Chars: utf8.RuneCountInString(p.Markdown)}
	if !p.Updated.IsZero() {
		e.Updated = p.Updated.Format(time.RFC3339)
	}
	return e
}

type listing struct {
	Total int     `json:"total"`
	Pages []entry `json:"pages"`
	Next  int     `json:"next_offset,omitempty" jsonschema:"the offset from which the rest can be had, if there is more"`
}

// window returns a part of some pages.
func window(pages []*publish.Page, offset, limit, usual, most int) (listing, error) {
	if offset < 0 || limit < 0 {
		return listing{}, errors.New("offset and limit cannot be negative")
	}
	start := min(offset, len(pages))
	end := min(start+min(cmp.Or(limit, usual), most), len(pages))
	l := listing{Total: len(pages), Pages: []entry{}}
	for _, p := range pages[start:end] {
		l.Pages = append(l.Pages, entryOf(p))
	}
	if end < len(pages) {
		l.Next = end
	}
	return l, nil
}

type searchInput struct {
	Query  string `json:"query" jsonschema:"the words to look for"`
	Limit  int    `json:"limit,omitempty" jsonschema:"how many pages to return: 10 unless given, and at most 50"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many matches to pass over"`
}

func (x *index) searchPages(in searchInput) (listing, error) {
	terms := termsOf(in.Query)
	if len(terms) == 0 {
		return listing{}, errors.New("the query has no words")
	}
	l, err := window(x.search(terms), in.Offset, in.Limit, 10, 50)
	for i, e := range l.Pages {
		l.Pages[i].Excerpt = x.excerpt(x.byAddress[e.ID], terms)
	}
	return l, err
}

type listInput struct {
	Parent string `json:"parent,omitempty" jsonschema:"the id or URL of the page whose children to list; without it, all pages"`
	Type   string `json:"type,omitempty" jsonschema:"only pages of this type: page, article, product or collection"`
	Limit  int    `json:"limit,omitempty" jsonschema:"how many pages to return: 50 unless given, and at most 200"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many pages to pass over"`
}

func (x *index) listPages(in listInput) (listing, error) {
	if in.Parent != "" {
		parent, err := x.find(in.Parent)
		if err != nil {
			return listing{}, err
		}
		in.Parent = parent.ID
	}
	var pages []*publish.Page
	for i := range x.view.Pages {
		if p := &x.view.Pages[i]; cmp.Or(in.Parent, p.Parent) == p.Parent && cmp.Or(in.Type, p.Type) == p.Type {
			pages = append(pages, p)
		}
	}
	return window(pages, in.Offset, in.Limit, 50, 200)
}

type getInput struct {
	ID     string `json:"id" jsonschema:"the page's id, such as /docs/install/, or its URL"`
	Offset int    `json:"offset,omitempty" jsonschema:"the character from which to go on in a long page"`
}

type fullPage struct {
	entry
	Markdown string `json:"markdown"`
	Next     int    `json:"next_offset,omitempty" jsonschema:"the offset from which the rest can be had, if there is more"`
}

func (x *index) getPage(in getInput) (fullPage, error) {
	const maxChars = 40_000
	p, err := x.find(in.ID)
	if err != nil {
		return fullPage{}, err
	}
	text := []rune(p.Markdown)
	if in.Offset < 0 || in.Offset > len(text) {
		return fullPage{}, fmt.Errorf("the offset must be from 0 to %d", len(text))
	}
	end := min(in.Offset+maxChars, len(text))
	full := fullPage{entry: entryOf(p), Markdown: string(text[in.Offset:end])}
	if end < len(text) {
		full.Next = end
	}
	return full, nil
}

func (x *index) find(address string) (*publish.Page, error) {
	plain, _, _ := strings.Cut(strings.TrimSpace(address), "#")
	if p := cmp.Or(x.byAddress[plain], x.byAddress[plain+"/"], x.byAddress[strings.TrimSuffix(plain, "/")]); p != nil && plain != "" {
		return p, nil
	}
	return nil, fmt.Errorf("there is no page %s; %s and %s give the ids", safetext.Quote(address), searchTool, listTool)
}
