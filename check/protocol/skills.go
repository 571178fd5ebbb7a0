package protocol

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
)

const skillsSchema = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"

func skillsCheck() check.Check {
	return define(check.Info{
		ID: "PRO-15", Title: "Agent Skills index",
		Rule: "Reads /.well-known/agent-skills/index.json, and its first three SKILL.md files. Pass: each skill's fields are right, and those files match their digests. " +
			"Warn: version 0.1, an unknown version, or no skills. Fail: a required field is missing or wrong, a file is missing, or a digest differs. NA: there is none.",
		Why:    "An agent installs a skill only if the index describes it and the file matches its digest.",
		Fix:    "Give the index its $schema, and each skill a name, type, description, url and digest. Compute the digests in your build, so that they follow the files.",
		Source: "Agent Skills discovery, 0.2.0",
	}, judgeSkills, fixed(`{
  "$schema": "`+skillsSchema+`",
  "skills": [{
    "name": "TODO: the skill's name, in lower case with hyphens",
    "type": "TODO: skill-md or archive",
    "description": "TODO: what it does, and when to use it",
    "url": "TODO: the address of its SKILL.md or archive",
    "digest": "TODO: sha256: and what sha256sum prints for that file"
  }]
}`))
}

func judgeSkills(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	r.each(ctx, guesses(wellKnown+"agent-skills/index.json"), func(file check.File, root jsondoc.Value) {
		skills := root.Get("skills")
		switch schema := root.Get("$schema"); {
		case !schema.Exists():
			r.Warn(schema, "is missing, so clients read the index as version 0.1")
			r.readSkills(ctx, skills, false)
		case schema.Text() != skillsSchema:
			r.Warn(schema, "is not "+skillsSchema+", and clients skip an index whose version they do not know")
			r.leniently(func() { r.readSkills(ctx, skills, true) })
		default:
			r.readSkills(ctx, skills, true)
		}
		r.describe(check.Evidence{URL: file.URL}, "an index of "+prose.Count(skills.Len(), "agent skill"))
	})
	return r.result("The Agent Skills index", "There is no Agent Skills index."), nil
}

// readSkills judges the list. Only the current version has artifacts with digests.
func (r *review) readSkills(ctx context.Context, skills jsondoc.Value, current bool) {
	if r.Is(skills, jsondoc.Array) && skills.Len() == 0 {
		r.Warn(skills, "is empty")
	}
	var leads []lead
	var digests []jsondoc.Value
	for skill := range r.objects(skills) {
		if name := r.Text(skill.Get("name")); name != "" && (!madeOf(name, lowerCase+digits+"-", 64) || strings.Contains("-"+name+"-", "--")) {
			r.Fail(skill.Get("name"), "must be up to 64 lower-case letters and digits, with single hyphens between them")
		}
		if r.brief(skill.Get("description"), 1024); !current {
			continue
		}
		kind, address, digest := r.OneOf(skill.Get("type"), "skill-md", "archive"), r.Text(skill.Get("url")), skill.Get("digest")
		text := r.Text(digest)
		switch sum, ok := strings.CutPrefix(text, "sha256:"); {
		case text == "":
		case !ok || len(sum) != 2*sha256.Size || !madeOf(sum, digits+"abcdef", len(sum)):
			r.Fail(digest, "must be sha256: and 64 lower-case hexadecimal digits")
		case kind == "skill-md" && address != "" && len(leads) < maxLeads:
			leads, digests = append(leads, leadAt(skill.Get("url"))), append(digests, digest)
		}
	}
	for i, file := range get(ctx, r.site, leads) {
		if !r.arrived(leads[i], file) {
			continue
		}
		sum := sha256.Sum256([]byte(file.Body))
		if actual := "sha256:" + hex.EncodeToString(sum[:]); actual != digests[i].Text() {
			r.Fail(digests[i], "is not that of the file served, which is "+actual)
		} else {
			r.note(check.Evidence{URL: file.URL}, "matches its digest")
		}
	}
}
