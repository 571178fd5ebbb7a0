package visit

import (
	"context"
	"net/url"
	"testing"

	"github.com/readiness/readiness/fetch"
)

func TestPolicyFollowsRFC9309(t *testing.T) {
	const rules = "User-agent: ours\nDisallow: /a\nDisallow: /"
	for name, c := range map[string]struct {
		reply        fetch.Reply
		err          error
		openA, openB bool
	}{
		"a file":         {reply: fetch.Reply{Status: 200, Body: rules + "c"}, openB: true},
		"a cut line":     {reply: fetch.Reply{Status: 200, Body: rules, Cut: fetch.ErrLimit}, openB: true},
		"a broken body":  {reply: fetch.Reply{Status: 200, Cut: fetch.ErrFailed}},
		"no file":        {reply: fetch.Reply{Status: 403, Body: rules}, openA: true, openB: true},
		"a server error": {reply: fetch.Reply{Status: 503}},
		"a timeout":      {err: fetch.ErrTimeout},
		"a loop":         {err: fetch.ErrRedirects, openA: true, openB: true},
	} {
		requests := 0
		policy := Policy{Agent: Token("ours/1.0 (+x)"), Get: func(context.Context, string) (fetch.Reply, error) {
			requests++
			return c.reply, c.err
		}}
		a, _ := policy.Decide(t.Context(), &url.URL{Scheme: "https", Host: "site.example", Path: "/a"})
		b, _ := policy.Decide(t.Context(), &url.URL{Scheme: "https", Host: "site.example", Path: "/b"})
		if a.Allowed != c.openA || b.Allowed != c.openB || requests != 1 {
			t.Errorf("%s: /a %v, /b %v, after %d requests", name, a.Allowed, b.Allowed, requests)
		}
	}
}
