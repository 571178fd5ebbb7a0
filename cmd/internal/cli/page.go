package cli

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/page"
)

// Page reads the target's one page, which must be HTML and whole.
func (t *Target) Page(ctx context.Context) (*page.Page, error) {
	session, err := fetch.NewSession(ctx, t.URL, t.Options)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	reply, err := session.Root(ctx)
	switch kind := reply.MediaType(); {
	case err != nil:
		return nil, err
	case reply.Status != http.StatusOK:
		return nil, fmt.Errorf("%s answered %d %s", reply.URL, reply.Status, http.StatusText(reply.Status))
	case kind != "" && !strings.Contains(kind, "html"):
		return nil, fmt.Errorf("%s is %s, not HTML", reply.URL, kind)
	case reply.Cut != nil:
		return nil, fmt.Errorf("%s was not read whole: %w", reply.URL, reply.Cut)
	}
	return page.Parse(ctx, reply.Body, reply.Header.Get("Content-Type"), reply.URL)
}
