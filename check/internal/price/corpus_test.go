package price

import (
	"regexp"
	"slices"
	"testing"

	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/page"
)

type labelledPrice struct {
	Raw, Currency, Amount string
	Unreliable            bool `json:"upstream_xfail"`
}

func atLeast(t *testing.T, percent, met, total int) {
	t.Helper()
	t.Logf("%d of %d", met, total)
	if total == 0 || 100*met < percent*total {
		t.Errorf("below %d%%", percent)
	}
}

func TestCorpusAmounts(t *testing.T) {
	met, total := 0, 0
	for _, row := range corpus.Rows[labelledPrice](t, "prices/prices.jsonl") {
		want, labelled := Structured(row.Amount, true)
		if row.Unreliable || !labelled {
			continue
		}
		if total++; len(Shown(Text{Value: row.Raw}, []Amount{want})) == 1 {
			met++
		} else {
			t.Logf("%q does not show %s", row.Raw, want)
		}
	}
	atLeast(t, 99, met, total)
}

func TestCorpusVisible(t *testing.T) {
	met, total := 0, 0
	for _, row := range corpus.Rows[labelledPrice](t, "prices/prices.jsonl") {
		if row.Unreliable {
			continue
		}
		matches := slices.Collect(Visible(Text{Value: row.Raw}))
		if row.Amount == "" && matches != nil {
			t.Errorf("%q has no price, but gives %+v", row.Raw, matches)
		}
		currency := regexp.QuoteMeta(row.Currency)
		if row.Currency == "" || !regexp.MustCompile(`\d[\s\pZ]*`+currency+`|`+currency+`[\s\pZ]*\d`).MatchString(row.Raw) {
			continue
		}
		if total++; matches != nil {
			met++
		} else {
			t.Logf("%q is not a visible price", row.Raw)
		}
	}
	atLeast(t, 97, met, total)
}

func TestCorpusPages(t *testing.T) {
	contentTypes := map[string]string{}
	for _, row := range corpus.Rows[map[string]any](t, "pages/expected.jsonl") {
		contentTypes[row["file"].(string)], _ = row["content_type"].(string)
	}
	type source struct {
		File, URL string
		Labels    struct{ Price []string }
	}
	labelled := 0
	for _, row := range corpus.Rows[source](t, "pages/sources.jsonl") {
		if len(row.Labels.Price) == 0 {
			continue
		}
		labelled++
		p, err := page.Parse(t.Context(), corpus.Text(t, "pages/"+row.File), contentTypes[row.File], row.URL)
		if err != nil {
			t.Fatal(err)
		}
		text := Text{Value: p.Text()}
		text.Edges = slices.Collect(p.InlineEdges())
		var wanted []Amount
		for _, label := range row.Labels.Price {
			amount, _ := Structured(label, true)
			wanted = append(wanted, amount)
		}
		visible, shown := slices.Collect(Visible(text)) != nil, len(Shown(text, wanted)) > 0
		if !visible || !shown {
			t.Errorf("%s: a visible price: %v; %v shown: %v", row.File, visible, wanted, shown)
		}
	}
	t.Logf("%d labelled pages", labelled)
}
