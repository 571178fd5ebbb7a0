package cli

import (
	"context"
	"fmt"
	"io"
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

// maxPageFile is the size of the largest page that is read from a file.
const maxPageFile = 15 << 20

// ParsePage reads a page from a file. baseURL, which may be empty, is its public address.
func ParsePage(ctx context.Context, name string, r io.Reader, baseURL string) (*page.Page, error) {
	address := ""
	if baseURL != "" {
		u, _, err := fetch.ParseURL(baseURL)
		if err != nil {
			return nil, fmt.Errorf("--base-url: %w", err)
		}
		address = u.String()
	}
	body, err := io.ReadAll(io.LimitReader(r, maxPageFile+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxPageFile {
		return nil, fmt.Errorf("%s is larger than the limit of 15 MiB for a page", name)
	}
	if kind := http.DetectContentType(body); !strings.HasPrefix(kind, "text/") && kind != "application/octet-stream" {
		return nil, fmt.Errorf("%s is %s, not HTML", name, kind)
	}
	return page.Parse(ctx, string(body), "", address)
}
