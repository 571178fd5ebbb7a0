package weburl

import (
	"errors"
	"net/url"
	"reflect"
	"strings"
	"testing"
)

var shop = NewBase("https://site.example/shop/x?q#f")

func spelled(u *url.URL, err error) string {
	if err != nil {
		return err.Error()
	}
	return u.String()
}

func TestResolveReadsAsABrowserDoes(t *testing.T) {
	for ref, want := range map[string]string{
		"":                          "https://site.example/shop/x?q",
		"#top":                      "https://site.example/shop/x?q#top",
		"?page=2":                   "https://site.example/shop/x?page=2",
		" a\tb\n/../c ":             "https://site.example/shop/c",
		"/a/./b/../c":               "https://site.example/a/c",
		`\docs\a?b\c`:               `https://site.example/docs/a?b\c`,
		`/\Other.example`:           "https://other.example",
		"HTTP:other.example/a":      "http://other.example/a",
		"https:///other.example":    "https://other.example",
		"https://other.example/../": "https://other.example/",
		"https:a":                   "https://site.example/shop/a",
		"50% off?a b=5%#100%":       "https://site.example/shop/50%25%20off?a%20b=5%#100%25",
		"caf%C3%A9/100%":            "https://site.example/shop/caf%C3%A9/100%25",
		"10:30":                     "https://site.example/shop/10:30",
		"mailto:ann@site.example":   "mailto:ann@site.example",
		"file:///a":                 "file:///a",
		"https://":                  ErrInvalid.Error(),
		"https://a b.example/":      ErrInvalid.Error(),
		"https://site.example:x/a":  ErrInvalid.Error(),
	} {
		if got := spelled(shop.Resolve(ref)); got != want {
			t.Errorf("%q: got %s, want %s", ref, got, want)
		}
	}
}

func TestTargetHasOneSpelling(t *testing.T) {
	for ref, want := range map[string]string{
		"HTTPS://Site.Example:0443#x": "https://site.example/",
		"//bücher.example:8443/?q=é":  "https://xn--bcher-kva.example:8443/?q=%C3%A9",
		"ftp://site.example/":         ErrScheme.Error(),
		"//ann:secret@site.example/":  ErrUserinfo.Error(),
	} {
		if got := spelled(shop.Target(ref)); got != want {
			t.Errorf("%q: got %s, want %s", ref, got, want)
		}
	}
	if _, err := (Base{}).Target("/a"); !errors.Is(err, ErrRelative) {
		t.Errorf("without a base: got %v", err)
	}
}

func TestWholeURLs(t *testing.T) {
	for text, want := range map[string]struct{ full, strict bool }{
		"https://site.example/a":    {true, true},
		"https://site.example/100%": {true, false},
		"https:site.example":        {},
		"//site.example":            {},
		"ftp://site.example":        {},
	} {
		if full, strict := ParseFull(text) != nil, ParseStrict(text) != nil; full != want.full || strict != want.strict {
			t.Errorf("%q: got %t and %t, want %v", text, full, strict, want)
		}
	}
}

func TestLengthIsJudgedBeforeAnyWork(t *testing.T) {
	huge := "https://site.example/" + strings.Repeat("%", 1<<20)
	hugeHost := strings.Repeat("\uFDFA", 1<<10)
	allocations := testing.AllocsPerRun(1, func() {
		_, resolveErr := shop.Resolve(huge)
		_, textErr := shop.Text(huge)
		_, hostErr := ASCII(hugeHost)
		if resolveErr == nil || textErr == nil || hostErr == nil || ParseFull(huge) != nil || ParseStrict(huge) != nil || Path(huge) != "" {
			t.Error("a huge URL was read")
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestTheLimitCountsTheBaseAndDecodedBytes(t *testing.T) {
	far := NewBase("https://site.example/" + strings.Repeat("%C3%A9", 3900) + "/")
	if _, err := far.Resolve("a"); err != nil {
		t.Errorf("under the limit: %v", err)
	}
	if _, err := far.Resolve(strings.Repeat("a", 200)); !errors.Is(err, ErrTooLong) {
		t.Errorf("over the limit: %v", err)
	}
}

// A leading space changes no address, and keeps it off the short cuts.
func FuzzShortCutsChangeNothing(f *testing.F) {
	for _, seed := range []string{
		"https://a.example/B_c-1.md", "https://A.example", "https://a.example", "https://a.example/x/../y", "https://a.example/x/.",
		"https://a.example/.well-known/a", "https://a.example//", "../a b%",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, ref string) {
		want, wantErr := shop.Resolve(" " + ref)
		if got, _ := shop.Resolve(ref); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
		if text, err := shop.Text(ref); !errors.Is(err, wantErr) || err == nil && text != want.String() {
			t.Errorf("got %s and %v, want %s and %v", text, err, want, wantErr)
		}
	})
}

func BenchmarkResolve(b *testing.B) {
	for b.Loop() {
		for _, ref := range []string{"/products/oak-stool", "../cart?item=1", "https://other.example/a#b"} {
			_, _ = shop.Resolve(ref)
		}
	}
}
