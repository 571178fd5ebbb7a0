package truth

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/truth/internal/placeholder"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/internal/text/textfile"
)

// readFiles judges llms.txt and the agent manifests.
func (r *valueReview) readFiles(ctx context.Context) error {
	guide := r.site.File(ctx, "/llms.txt")
	found, err := manifests(ctx, r.site)
	r.unread = append(appendUnread(nil, guide), found.unread...)
	if guide.Found && sniff.IsText(guide.Body) {
		r.read = append(r.read, "llms.txt")
		r.readGuide(ctx, guide)
	}
	for _, root := range found.manifests {
		r.readMember(ctx, "", root, 0)
	}
	if len(found.manifests) > 0 {
		r.read = append(r.read, prose.Count(len(found.manifests), "agent manifest"))
	}
	return err
}

// samples are the members of a manifest that hold examples, or variables for its client to fill in.
var samples = strings.Fields(`example examples representativeQueries placeholder default headers env args variables packages
	inputSchema outputSchema input_schema output_schema parameters prompts template templates uriTemplate`)

func (r *valueReview) readMember(ctx context.Context, name string, v jsondoc.Value, depth int) {
	const maxDepth = 8 // each level reads its text again
	if depth > maxDepth || ctx.Err() != nil || slices.Contains(samples, name) {
		return
	}
	judge := placeholder.InText
	if strings.HasPrefix(name, "name") || name == "displayName" || name == "organization" {
		judge = placeholder.InName
	}
	if kind := judge(v.Text(), v.URL()); kind != "" {
		r.placeholders.add("a manifest's "+safetext.Excerpt(name, 40)+" is "+string(kind), func() check.Evidence { return inManifest(v) })
	}
	for item := range v.Items() {
		r.readMember(ctx, name, item, depth+1)
	}
	for member, value := range v.Members() {
		r.readMember(ctx, member, value, depth+1)
	}
}

// readGuide judges each line of an llms.txt that is not code.
func (r *valueReview) readGuide(ctx context.Context, file check.File) {
	number, fenced, guide := 0, false, safetext.Clip(file.URL, 300) // it is searched for each line
	for line := range strings.Lines(textfile.Decode(file.Body)) {
		if number++; ctx.Err() != nil {
			return
		}
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if fenced || line == "" {
			continue
		}
		if kind := inGuideLine(line, guide); kind != "" {
			r.placeholders.add("a line of llms.txt holds "+string(kind), func() check.Evidence { return check.Evidence{URL: file.URL, Line: number, Excerpt: line} })
		}
	}
}

// contactField matches a line such as "Email: …". Other labels may introduce a sample.
var contactField = regexp.MustCompile(`(?i)^(e-?mail|contact|support|website|url|base url|phone|telephone|address)\W*: `)

// inGuideLine judges the parts of "# Name", "> summary", "- [name](url): notes" or "Email: value".
func inGuideLine(line, guide string) placeholder.Kind {
	if title, isTitle := strings.CutPrefix(line, "# "); isTitle {
		return placeholder.InName(strings.TrimSpace(title), guide)
	}
	text := strings.TrimLeft(line, "#>-* ")
	if before, rest, isLink := strings.Cut(text, "]("); isLink {
		name := before[strings.LastIndexByte(before, '[')+1:]
		address, notes, _ := strings.Cut(rest, ")")
		// A manual's page about null has the word both in its name and in its address.
		kind := cmp.Or(placeholder.InText(name, guide+"#"+address), placeholder.InText(address, guide+"#"+strings.ToLower(name)),
			placeholder.InText(strings.TrimLeft(notes, ":- "), guide))
		if kind == placeholder.Template && !placeholder.HoldsTemplate(text) { // another part says that it is about templates
			return ""
		}
		return kind
	}
	label := contactField.FindString(text)
	kind := placeholder.InText(text[len(label):], guide)
	isField := label != "" || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "- http")
	if !isField && (kind == placeholder.Unset || kind == placeholder.Address || kind == placeholder.Sample) {
		return "" // a manual may list null, example.com or YOUR_KEY
	}
	return kind
}
