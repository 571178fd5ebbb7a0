package cli

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"strings"

	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/sitemap"
)

// generatedList is the file by which a folder shows that generate has written into it.
const generatedList = ".well-known/readiness-files.json"

// folderBase returns the address that a folder stands for. One that holds generated files
// stands for what generate took it for, or their links would all lead to another site.
func folderBase(ctx context.Context, folder fs.FS) string {
	base := canonicalBase(ctx, folder)
	if _, err := fs.Stat(folder, generatedList); err != nil || base != DefaultFolderOrigin {
		return base
	}
	return cmp.Or(sitemapBase(ctx, folder), base)
}

// BaseFromSitemap returns the address at which a build folder is published, if its
// homepage does not say and its sitemap does. Otherwise it returns "".
func BaseFromSitemap(ctx context.Context, folder string) string {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return ""
	}
	defer root.Close()
	if canonicalBase(ctx, root.FS()) != DefaultFolderOrigin {
		return ""
	}
	return sitemapBase(ctx, root.FS())
}

func sitemapBase(ctx context.Context, folder fs.FS) (base string) {
	file, err := folder.Open("sitemap.xml")
	if err != nil {
		return ""
	}
	defer file.Close()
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
		if _, err := fs.Stat(folder, strings.Split(at, "/")[0]); err != nil {
			return weburl.Origin(u) + strings.TrimRight(u.EscapedPath(), "/") + "/"
		}
	}
	return weburl.Origin(u)
}
