package truth

import (
	"context"
	"net/url"
	"slices"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
)

// manifestPaths are where agents look for JSON about a site. Other checks ask for them too.
var manifestPaths = []string{
	"/.well-known/mcp/server-card.json", "/.well-known/mcp.json", "/.well-known/mcp", "/.well-known/agent-card.json", "/.well-known/agent.json",
	"/.well-known/ucp", "/.well-known/acp.json", "/.well-known/ai-plugin.json", "/.well-known/api-catalog", "/.well-known/ard.json",
}

const indexAIPath = "/.well-known/index-ai.json"

// published is what a site offers to agents in files of its own.
type published struct {
	manifests []jsondoc.Value
	// unread has the places that an outage or a limit hid.
	unread []check.Evidence
}

var manifests = check.Memo(func(ctx context.Context, site *check.Site) (published, error) {
	queries := make([]fetch.Query, len(manifestPaths))
	for i, path := range manifestPaths {
		queries[i].URL = path
	}
	files := site.Files(ctx, queries...)
	if site.MayCrawl(ctx, &url.URL{Path: indexAIPath}) { // that standard puts its file under robots.txt
		files = append(files, site.File(ctx, indexAIPath))
	}
	var p published
	for _, file := range files {
		if !file.Found || file.Cut != nil {
			p.unread = appendUnread(p.unread, file)
			continue
		}
		root, _ := jsondoc.Parse(file.URL, file.Body)
		isCopy := slices.ContainsFunc(p.manifests, func(other jsondoc.Value) bool { return other.Raw() == root.Raw() })
		if root.Kind() == jsondoc.Object && root.Len() > 0 && !root.IsErrorReply() && !isCopy {
			p.manifests = append(p.manifests, root)
		}
	}
	return p, nil
})

// appendUnread adds a usual place that could not be read. One that a recording lacks is
// passed over, since whatever made the recording had no reason to ask for it.
func appendUnread(unread []check.Evidence, file check.File) []check.Evidence {
	if !file.Inconclusive || sitedata.IsUnrecorded(file) {
		return unread
	}
	return append(unread, file.Evidence())
}

func inManifest(v jsondoc.Value) check.Evidence {
	return check.Evidence{URL: v.URL(), Line: v.Line(), Pointer: v.Pointer(), Excerpt: v.Text()}
}
