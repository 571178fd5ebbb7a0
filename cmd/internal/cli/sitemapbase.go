package cli

import (
	"context"
	"os"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/sitemap"
)

// BaseFromSitemap returns the address at which a build folder is published, if its
// homepage does not say and its sitemap does. Otherwise it returns "".
func BaseFromSitemap(ctx context.Context, folder string) (base string) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return ""
	}
	defer root.Close()
	file, err := root.Open("sitemap.xml")
	if err != nil {
		return ""
	}
	defer file.Close()
	if canonicalBase(ctx, root.FS()) != DefaultFolderOrigin {
		return ""
	}
	// What all the entries start with. A sitemap that cannot be read says nothing.
	_, _ = sitemap.Read(ctx, file, sitemap.Options{Visit: func(e sitemap.Entry) bool {
		if base == "" {
			base = e.Loc + "/"
		}
		for !strings.HasPrefix(e.Loc+"/", base) {
			base = base[:strings.LastIndexByte(base[:len(base)-1], '/')+1]
		}
		return base != ""
	}})
	u := weburl.ParseFull(base)
	if u == nil || weburl.Origin(u) == DefaultFolderOrigin {
		return ""
	}
	if at := strings.Trim(u.Path, "/"); at != "" {
		if _, err := root.Stat(strings.Split(at, "/")[0]); err != nil {
			return weburl.Origin(u) + strings.TrimRight(u.EscapedPath(), "/") + "/"
		}
	}
	return weburl.Origin(u)
}
