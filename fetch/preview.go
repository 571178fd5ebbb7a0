package fetch

import (
	"context"
	"errors"

	"github.com/readiness/readiness/internal/weburl"
)

// Preview returns a Fetcher that answers for the public origin, such as
// "https://shop.example", by asking next for the same path at the actual one,
// such as "http://localhost:3000". Audit the public URL through it, and a preview
// is judged as the site that its canonicals and sitemap name. The public origin's
// http and www twins go to the preview too; other origins pass through.
func Preview(next Fetcher, public, actual string) Fetcher {
	shown, shownErr := parseOrigin(public)
	hidden, hiddenErr := parseOrigin(actual)
	return Func(func(ctx context.Context, req *Request) (*Response, error) {
		if err := errors.Join(shownErr, hiddenErr); err != nil {
			return nil, err
		}
		if !isTwin(req.URL, shown) {
			return next.Fetch(ctx, req)
		}
		moved, target := *req, *req.URL
		target.Scheme, target.Host = hidden.Scheme, hidden.Host
		moved.URL, moved.Root = &target, hidden
		resp, err := next.Fetch(ctx, &moved)
		if err != nil || resp == nil {
			return resp, err
		}
		ref := resp.Header.Get("Location")
		if to, failure := resolve(&target, ref); ref != "" && failure == nil && weburl.Origin(to) == hidden.String() {
			rewritten := *resp
			rewritten.Header = resp.Header.Clone()
			rewritten.Header.Set("Location", shown.String()+to.RequestURI())
			return &rewritten, nil
		}
		return resp, nil
	})
}
