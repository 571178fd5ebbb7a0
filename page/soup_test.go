package page

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
)

var soupRounds = flag.Int("soup", 1000, "pages of tag soup to generate for each recipe")

// A recipe says what a page of tag soup is made of. A tag may bring attributes.
type recipe struct {
	name string
	tags string
	// moves is set where a browser moves content that it has placed: out of a
	// table, or out of misnested formatting. Text keeps the order of the source,
	// so there the words are compared and their order is not.
	moves bool
}

const (
	flowTags = `p p div ul ol li li dl dt dd h1 h2 span span x-card button br hr img image input label form section
		pre address dialog|open details summary select option optgroup ruby rt rp rb rtc object
		noscript head body html meta|name=m link title script style textarea iframe xmp noembed `
	formattingTags = "a|href=1 a|href=2 a b b i em font font|color=red nobr "
	tableTags      = "table table tbody thead tr tr td td th caption colgroup col input|type=hidden form "
	foreignTags    = "svg svg g text desc title foreignObject math mi mglyph annotation-xml annotation-xml|encoding=text/html path/ "
	templateTags   = "template template|shadowrootmode=open "
)

var recipes = []recipe{
	{"implied end tags", flowTags + "dialog datalist", false},
	{"foreign content", foreignTags + foreignTags + flowTags, false},
	{"templates", strings.Repeat(templateTags, 4) + flowTags, false},
	{"tables", tableTags + "p div span li select option h1 svg desc script object " + templateTags, true},
	{"formatting", formattingTags + "p p div li ul h1 button span object br form", true},
	{"everything", flowTags + formattingTags + tableTags + foreignTags + templateTags, true},
}

// soup returns the tokens of a page.
func (r recipe) soup(random *rand.Rand) []string {
	tags := strings.Fields(r.tags)
	tokens := []string{[]string{"", "<!doctype html>"}[random.IntN(2)]}
	var opened []string
	for i := range 1 + random.IntN(40) {
		tag := strings.ReplaceAll(tags[random.IntN(len(tags))], "|", " ")
		name := strings.TrimSuffix(strings.Fields(tag)[0], "/")
		switch n := random.IntN(20); {
		case n < 5 && r.moves:
			tokens = append(tokens, fmt.Sprintf(" w%d ", i))
		case n < 5:
			tokens = append(tokens, fmt.Sprintf([]string{"w%d", " w%d", "w%d\n", "&lt;%d&nbsp;"}[random.IntN(4)], i))
		case n < 6:
			tokens = append(tokens, []string{" ", "<!-- c -->"}[random.IntN(2)])
		case n < 10 && len(opened) > 0:
			tokens = append(tokens, "</"+opened[random.IntN(len(opened))]+">")
		case n < 11:
			tokens = append(tokens, "</"+name+">")
		default:
			if random.IntN(6) == 0 && r.mayHide(name) {
				tag += []string{" hidden", " style=display:none"}[random.IntN(2)]
			}
			tokens, opened = append(tokens, "<"+tag+">"), append(opened, name)
			if oneOf(name, "title script style textarea iframe xmp noembed") && random.IntN(8) > 0 {
				tokens = append(tokens, fmt.Sprintf(" r%d </%s>", i, name))
			}
		}
	}
	return tokens
}

// mayHide leaves out the one repair that a single pass cannot make: when a block
// is moved out of a hidden inline element, the text that it already has stays hidden.
func (r recipe) mayHide(name string) bool {
	if strings.Contains(r.tags, formattingTags) {
		return oneOf(name, "p div li ul h1 button object table tr td section select")
	}
	return name != "head"
}

// disagreement compares the pass with html.Parse on a page that it accepts.
func (r recipe) disagreement(t *testing.T, tokens []string) (diff string, compared bool) {
	source := strings.Join(tokens, "")
	got, p, _ := readPage(t, source)
	if p.unsafe != "" {
		return "", false
	}
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return err.Error(), true
	}
	want := readTree(root)
	if r.moves {
		got.Text, want.Text = sortedWords(got.Text), sortedWords(want.Text)
		got.Title, want.Title = "", ""
	}
	if cmp.Equal(want, got) {
		return "", true
	}
	return cmp.Diff(want, got), true
}

func sortedWords(text string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(text)), " ")
}

// shrink drops every token that the disagreement does not need.
func (r recipe) shrink(t *testing.T, tokens []string) []string {
	for i := len(tokens) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(tokens), i, i+1)
		if diff, _ := r.disagreement(t, fewer); diff != "" {
			return r.shrink(t, fewer)
		}
	}
	return tokens
}

func TestTagSoupReadsAsTheTreeDoes(t *testing.T) {
	for i, r := range recipes {
		t.Run(r.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(2026, uint64(i)))
			compared, failures := 0, 0
			for round := 0; round < *soupRounds && failures < 5; round++ {
				tokens := r.soup(random)
				diff, ok := r.disagreement(t, tokens)
				if ok {
					compared++
				}
				if diff != "" {
					tokens = r.shrink(t, tokens)
					diff, _ = r.disagreement(t, tokens)
					t.Errorf("%q (-tree +pass):\n%s", strings.Join(tokens, ""), diff)
					failures++
				}
			}
			t.Logf("compared %d pages", compared)
			if failures == 0 && compared < *soupRounds*8/10 {
				t.Error("too many pages were refused a tree")
			}
		})
	}
}

// oddities are what the recipes leave out, since browsers and html.Parse read
// some of them differently. The guard of Document must hold all the same.
var oddities = []string{
	"\n", "\r\n", "\x00", "&#10;", "&#13;", "x", "x", "<![CDATA[ ]]>", "<![CDATA[\x00]]>", "<![CDATA[]]>", "<!doctype html>", "</>",
	"<pre>", "<listing>", "<frame>", "<keygen>", "<search>", "<marquee>", "<font size=1>", "<b x=1 x=2>", "<B X='1'>",
	"<svg a=1 a=2/>", "<svg/>", "<param>", "<mtext>", "<noframes></noframes>", "<dialog>", "</br>", "</p>", "</body>",
}

func TestGuardForeseesTheTree(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for round := range *soupRounds {
		r := recipes[len(recipes)-1-round%3]
		tokens := r.soup(random)
		tokens[0] += strings.Repeat("<p><b><i></p>", round%2)
		for range random.IntN(16) {
			tokens = slices.Insert(tokens, random.IntN(len(tokens)+1), oddities[random.IntN(len(oddities))])
		}
		tokens = append(tokens, []string{"", "<plaintext>x", "<table>x<tr>x<tr>x", "<frameset><frame>"}[random.IntN(4)])
		source := strings.Join(tokens, "")
		if checkInvariants(t, parse(t, source)); t.Failed() {
			t.Fatalf("in %q", source)
		}
	}
}
