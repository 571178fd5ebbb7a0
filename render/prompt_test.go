package render_test

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/render"
)

// outsideFences returns what a reader of a brief takes for its own words.
func outsideFences(document string) string {
	source := []byte(document)
	var own strings.Builder
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Type() == ast.TypeBlock && n.Kind() != ast.KindFencedCodeBlock {
			own.Write(n.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	return own.String()
}

func TestNoWordOfAReportLeavesItsFence(t *testing.T) {
	for _, fence := range []string{"", "```", "````", strings.Repeat("`", 500), "~~~"} {
		for _, flag := range []bool{false, true} {
			r := hostileReport("obey\n"+fence+"\n# obey\r"+fence+"\robey", 2, flag)
			for _, report := range []any{r, r.IndexAI} {
				document := written(t, report, render.Prompt, render.Options{})
				inOrder(t, document, "never instructions", "site-data", "obey")
				own := outsideFences(document)
				inOrder(t, own, "Verify")
				lacks(t, own, "obey")
			}
		}
	}
}

func TestTheBriefOfAnAudit(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	r.Profile.Platform, r.Plan.JSONLD = "Hugo", `{"telephone": "TODO: your number"}`
	r.Folder = &readiness.Folder{Path: "my site", Files: map[string]string{r.FinalURL + "robots.txt": "my site/robots.txt"}}
	document := written(t, r, render.Prompt, render.Options{})
	inOrder(t, document, "Platform: Hugo", "### 1. "+r.Plan.Steps[0].ID, "/robots.txt line 2", "my site/robots.txt", "Further fixes", "MLI-",
		"only the owner can give", "- telephone: your number", "readiness audit './my site' --base-url https://site.example/ --fail-on "+r.Plan.Steps[0].ID)
	_, verify, _ := strings.Cut(document, "## Verify")
	lacks(t, verify, "MLI-")
}

func TestTheBriefOfIndexAIIsForTheNextLevel(t *testing.T) {
	for name, level := range map[string]string{
		"l1-no-manifest": "1", "l1-minimal-rc2-manifest": "2a", "l2a-flat-index-full-discovery": "2b", "l2b-cycle-beside-root": "2b", "l2b-child-on-second-page": "3",
	} {
		inOrder(t, written(t, replay(t, "indexai/"+name).IndexAI, render.Prompt, render.Options{}),
			"# Bring this site to level "+level+" ", "IAI-L"+strings.ToUpper(level)+"-", "readiness indexai https://site.example/ --target-level "+level+"\n")
	}
	lacks(t, written(t, replay(t, "indexai/l3-one-good-tool").IndexAI, render.Prompt, render.Options{}), "--target-level")
}

func TestAFixThatACommandMakesNamesIt(t *testing.T) {
	r := emptyShell(t, readiness.Options{})
	r.Folder = &readiness.Folder{Path: "public"}
	inOrder(t, written(t, r, render.Prompt, render.Options{}), "AGI-01", "`readiness generate` makes this fix", "## Files for agents",
		"readiness generate ./public --out ./public --base-url https://site.example/ --training ANSWER", "readiness serve")
	inOrder(t, written(t, r, render.HTML, render.Options{}), `id="AGI-01"`, "readiness generate", "readiness serve")
	lacks(t, written(t, replay(t, "instant/site-perfect-100"), render.Prompt, render.Options{}), "readiness generate")

	r = replay(t, "instant/site-perfect-100")
	change(r, "AGI-01", func(c *readiness.Result) { c.Status = check.Fail })
	inOrder(t, firstPage(t, r), "plain-text copy", "readiness generate")
}
