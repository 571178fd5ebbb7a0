package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/cmd/internal/cli"
	"github.com/readiness/readiness/internal/frontend/catalog"
	"github.com/readiness/readiness/markdown"
	"github.com/readiness/readiness/page"
	"github.com/readiness/readiness/render"
)

// wide keeps messages from being cut short, and spends few tokens on indents.
const wide = 120

type paging struct {
	Part int `json:"part,omitempty" jsonschema:"which part of a long reply to give, from 1"`
}

type auditArgs struct {
	Target string `json:"target" jsonschema:"a URL, a build folder, a stored JSON report, or the id of an earlier report, such as report-1, to see more of it with no new audit"`
	View   string `json:"view,omitempty" jsonschema:"summary (the default); fixes, a brief with every fix in order, its evidence and an example; or full, every result"`
	settings
	paging
}

func (s *server) audit(ctx context.Context, p *progress, args auditArgs) (string, error) {
	view, format := cmp.Or(strings.ToLower(args.View), "summary"), render.Text
	switch view {
	case "summary", "full":
	case "fixes":
		format = render.Prompt
	default:
		return "", fmt.Errorf("the view %q is not summary, fixes or full", args.View)
	}
	a, err := s.report(ctx, p, args.Target, args.settings)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	_ = render.Report(&b, a.report, format, render.Options{Width: wide, Verbose: view == "full"}) // a Builder never fails
	document := b.String()
	if format == render.Text {
		document = quoted(document)
	}
	text, err := onePart(document, args.Part, fmt.Sprintf("audit with target %q, view %q", a.id, view))
	if view == "summary" {
		text += fmt.Sprintf("\nThis is %s. For more, call audit with target %[1]q and view \"fixes\" (what to change, in order, with examples) or \"full\" (as --verbose). After a change, call diff with old %[1]q.\n", a.id)
	}
	return text, err
}

type explainArgs struct {
	ID string `json:"id,omitempty" jsonschema:"a check's id, such as DSC-04, or the start of several, such as TRU"`
	paging
}

func (*server) explain(_ context.Context, _ *progress, args explainArgs) (string, error) {
	ids := strings.Fields(strings.ReplaceAll(args.ID, ",", " "))
	entries, err := catalog.Find(ids)
	if err != nil {
		return "", fmt.Errorf("%w; call explain with no id to list the checks", err)
	}
	var b strings.Builder // which never fails
	if len(ids) == 0 {
		_ = catalog.WriteList(&b, entries)
	} else {
		_ = catalog.WriteDetails(&b, entries, wide)
	}
	return onePart(b.String(), args.Part, "explain with the same id")
}

type markdownArgs struct {
	Target  string `json:"target" jsonschema:"a page's URL, an HTML file, or a build folder"`
	BaseURL string `json:"base_url,omitempty" jsonschema:"the page's public URL; of a folder, it says which page to read, by default its homepage"`
	paging
}

func (s *server) markdown(ctx context.Context, _ *progress, args markdownArgs) (string, error) {
	p, err := s.page(ctx, strings.TrimSpace(args.Target), args.BaseURL)
	if err != nil {
		return "", err
	}
	content, err := markdown.Extract(ctx, p)
	if err != nil {
		return "", err
	}
	text := content.Markdown()
	if text == "" {
		return "The page has no content. If scripts draw it, agents that run none see nothing either.", nil
	}
	document := quoted(text)
	if content.Limit() != "" {
		document = "The page could not be converted whole: " + content.Limit() + ".\n\n" + document
	}
	return onePart(document, args.Part, "markdown with the same target")
}

func (s *server) page(ctx context.Context, typed, baseURL string) (p *page.Page, err error) {
	if extension := strings.ToLower(filepath.Ext(typed)); extension == ".html" || extension == ".htm" {
		// If there is no such file, it is a URL.
		if file, err := s.open(typed); err == nil {
			defer file.Close()
			return cli.ParsePage(ctx, typed, file, baseURL)
		}
	}
	err = s.withSite(ctx, typed, baseURL, func(target *cli.Target) (err error) {
		p, err = target.Page(ctx)
		return err
	})
	return p, err
}

type diffArgs struct {
	Old string `json:"old" jsonschema:"the id of an earlier report, such as report-1, a stored JSON report, or a URL or build folder to audit now"`
	New string `json:"new" jsonschema:"the same; a URL or folder is audited now, with the options of the old report"`
	paging
}

func (s *server) diff(ctx context.Context, p *progress, args diffArgs) (string, error) {
	before, err := s.report(ctx, p, args.Old, settings{})
	if err != nil {
		return "", fmt.Errorf("old: %w", err)
	}
	after, err := s.report(ctx, p, args.New, before.settings)
	if err != nil {
		return "", fmt.Errorf("new: %w", err)
	}
	var b strings.Builder
	_ = render.Diff(&b, readiness.Compare(before.report, after.report), render.Text, render.Options{Width: wide}) // a Builder never fails
	text, err := onePart(quoted(b.String()), args.Part, fmt.Sprintf("diff with old %q, new %q", before.id, after.id))
	return text + fmt.Sprintf("\nThe old is %s, and the new is %s.\n", before.id, after.id), err
}
