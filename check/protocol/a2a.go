package protocol

import (
	"context"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/text/safetext"
)

const (
	a2aCardType   = sitedata.A2ACardType
	a2aPath       = wellKnown + "agent-card.json"
	a2aFormerPath = wellKnown + "agent.json"
)

func a2aCheck() check.Check {
	return define(check.Info{
		ID: "PRO-11", Title: "A2A agent card",
		Rule: "Reads " + a2aPath + ", or else " + a2aFormerPath + ", and the cards that a resource catalog or one nested in it names. Pass: the fields that version 0.3 or 1.0 requires are right. " +
			"Warn: only the former path, no skills in 0.3, an unknown binding, or a local address. Fail: a required field is missing or wrong, a required list is empty in 1.0, or a pointer is dead. NA: there is none.",
		Why:    "Another agent chooses this one by its card, and client libraries refuse a card that is incomplete.",
		Fix:    "Publish the card at " + a2aPath + " with every required field, and give each skill an id, a name, a description and tags.",
		Source: "Agent2Agent protocol, 0.3 and 1.0",
	}, judgeA2A, fixed(`{
  "name": "TODO: the agent's name",
  "description": "TODO: what it does",
  "version": "TODO: its version",
  "supportedInterfaces": [{"url": "TODO: its URL", "protocolBinding": "TODO: JSONRPC, GRPC or HTTP+JSON", "protocolVersion": "1.0"}],
  "capabilities": {},
  "defaultInputModes": ["TODO: a media type that it takes"],
  "defaultOutputModes": ["TODO: a media type that it gives"],
  "skills": [{"id": "TODO: an id", "name": "TODO: the skill's name", "description": "TODO: what the skill does", "tags": ["TODO: a keyword"]}]
}`))
}

func judgeA2A(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	r.first(ctx, guesses(a2aPath, a2aFormerPath), func(index int, card jsondoc.Value) {
		switch {
		case index == 0:
			r.readAgentCard(card, false)
		case card.Has("skills", "url", "supportedInterfaces", "defaultInputModes", "protocolVersion"):
			if len(r.unread) == 0 {
				r.Warn(card, "is only at the path of version 0.2, and clients now ask for "+a2aPath)
			}
			r.readAgentCard(card, true)
		default: // other formats use this name too
			r.Warn(card, "is at the former path of an agent card, but is not one")
		}
	})
	catalog, err := resourceCatalog(ctx, site)
	r.each(ctx, catalog.leadsOfType(a2aCardType), func(_ check.File, card jsondoc.Value) { r.readAgentCard(card, false) })
	if !r.offered {
		r.unread = append(r.unread, catalog.unread...)
	}
	return r.result("The A2A agent card", "There is no A2A agent card."), err
}

// readAgentCard judges a card. One at the former path may predate protocolVersion.
func (r *review) readAgentCard(card jsondoc.Value, former bool) {
	r.Texts(card, "name", "description", "version")
	version, declared := "0.3", card.Get("protocolVersion")
	if interfaces := card.Get("supportedInterfaces"); interfaces.Exists() || strings.HasPrefix(declared.Text(), "1.") {
		version = "1.0"
		r.Filled(interfaces)
		for entry := range r.objects(interfaces) {
			r.readBinding(entry.Get("url"), entry.Get("protocolBinding"))
			r.Texts(entry, "protocolBinding", "protocolVersion")
		}
	} else if r.readBinding(card.Get("url"), card.Get("preferredTransport")); !former {
		r.Text(declared)
	}
	r.Is(card.Get("capabilities"), jsondoc.Object)
	stringList := func(list jsondoc.Value) { // 1.0 wants an element in every required list
		if version == "0.3" || r.Filled(list) {
			r.Strings(list)
		}
	}
	stringList(card.Get("defaultInputModes"))
	stringList(card.Get("defaultOutputModes"))
	skills := card.Get("skills")
	if version == "1.0" {
		r.Filled(skills)
	} else if r.Is(skills, jsondoc.Array) && skills.Len() == 0 {
		r.Warn(skills, "is empty, so no agent has a reason to call this one")
	}
	ids := map[string]bool{}
	for skill := range r.objects(skills) {
		id := r.Text(skill.Get("id"))
		if id != "" && ids[id] {
			r.Warn(skill.Get("id"), "is the id of another skill too")
		}
		ids[id] = true
		r.Texts(skill, "name", "description")
		stringList(skill.Get("tags"))
	}
	r.describe(place(card), "an A2A "+version+" agent card for "+safetext.Quote(card.Get("name").Text())+" with "+prose.Count(skills.Len(), "skill"))
}

func (r *review) readBinding(address, binding jsondoc.Value) {
	switch name := binding.Text(); {
	case name == "" || name == "JSONRPC" || name == "HTTP+JSON":
		r.URL(address)
	case name != "GRPC" && !strings.Contains(name, ":"): // a custom binding is named by a URI
		r.Warn(binding, "is not JSONRPC, GRPC or HTTP+JSON, so standard clients pass it over")
		fallthrough
	default:
		r.Text(address)
	}
}
