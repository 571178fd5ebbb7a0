package twin

import (
	"net/url"
	"path/filepath"
	"slices"
	"testing"
)

func TestPathLeadsThereAndBack(t *testing.T) {
	for page, want := range map[string]string{
		"/": "/index.md", "/a/": "/a/index.md", "/a": "/a.md", "/a.html": "/a.md", "/a.htm": "/a.md", "/a/index.html": "/a/index.md", "/v1.2": "/v1.2.md",
		"/a.php?id=1": "/a.php@id=1.md", "/?p=2&q=x": "/index@p=2&q=x.md", "/caf%C3%A9/": "/café/index.md", "/@ann": "/@ann.md", "/ann@home": "/ann@home.md",
	} {
		u, _ := url.Parse(page)
		if got := Path(u); got != want {
			t.Errorf("%s has %s", page, got)
		}
		if !slices.ContainsFunc(Pages(&url.URL{Path: want}), func(back *url.URL) bool { return back.RequestURI() == page }) {
			t.Errorf("%s does not lead to %s", want, page)
		}
	}
}

func FuzzFileNamesStayInside(f *testing.F) {
	for _, seed := range []string{"/a/../../b", "/%2e%2e/x", "//a", `/a\..\b`, "/a?../../b", "/llms.txt/", "/a%00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, target string) {
		u, err := url.ParseRequestURI(target)
		if err != nil {
			return
		}
		Pages(u)
		if name := Path(u)[1:]; IsFileName(name) && (!filepath.IsLocal(name) || filepath.ToSlash(filepath.Clean(name)) != name || !Is(name)) {
			t.Errorf("%q gives %q", target, name)
		}
	})
}
