package htmlscan

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
)

var rawNames = []string{"script", "style", "title", "textarea", "iframe", "noembed", "noframes", "noscript", "xmp", "plaintext"}

// A transcript lists tokens. Neighbouring texts are joined, as they were written.
type transcript []string

func (t *transcript) text(raw string) {
	switch last := len(*t) - 1; {
	case raw == "":
	case last >= 0 && strings.HasPrefix((*t)[last], "text "):
		(*t)[last] += raw
	default:
		*t = append(*t, "text "+raw)
	}
}

func (t *transcript) start(name string, attrs []string, selfClosing bool) {
	*t = append(*t, fmt.Sprintf("start %s %q %v", name, attrs, selfClosing))
}

func scanned(src string) (t transcript, ok bool) {
	s := New(context.Background(), src)
	for s.Next() {
		switch s.Kind {
		case Text:
			t.text(s.Raw)
		case StartTag:
			var names, attrs []string
			for _, a := range s.Attrs {
				if !slices.Contains(names, a.Name) {
					names, attrs = append(names, a.Name), append(attrs, a.Name+"="+s.Attr(a.Name))
				}
			}
			t.start(s.Name, attrs, s.SelfClosing)
			if slices.Contains(rawNames, s.Name) {
				text, _ := s.RawText()
				t.text(text)
			}
		case EndTag:
			t = append(t, "end "+s.Name)
		default:
			t = append(t, "other "+s.Raw)
		}
	}
	return t, !s.Disputed && s.Limit == ""
}

func tokenized(src string) (t transcript) {
	z := html.NewTokenizer(strings.NewReader(src))
	inRaw := false
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		raw := string(z.Raw())
		switch token := z.Token(); kind {
		case html.TextToken:
			t.text(raw)
		case html.StartTagToken, html.SelfClosingTagToken:
			var attrs []string
			for _, a := range token.Attr {
				if !slices.ContainsFunc(attrs, func(seen string) bool { return strings.Contains(a.Key, "\uFFFD") && strings.HasPrefix(seen, a.Key+"=") }) {
					attrs = append(attrs, a.Key+"="+a.Val)
				}
			}
			t.start(token.Data, attrs, kind == html.SelfClosingTagToken)
			inRaw = slices.Contains(rawNames, token.Data)
		case html.EndTagToken:
			if !inRaw {
				t = append(t, "end "+token.Data)
			}
			inRaw = false
		default:
			t = append(t, "other "+raw)
		}
	}
	return t
}

func compare(t *testing.T, src string) {
	t.Helper()
	if got, ok := scanned(src); ok && !slices.Equal(got, tokenized(src)) {
		t.Fatalf("%q (-Tokenizer +Scanner):\n%s", src, cmp.Diff(tokenized(src), got))
	}
}

var bits = []string{
	"<", "</", ">", ">", "/>", "/", "<a", "<a ", "<B ", "</a", " ", "\n", "\r\n", "=", "=", "'", `"`, "x", "Y", "é", "\x00",
	" a=b", ` c="d"`, "<!", "<!--", "-->", "--!>", "-", "<?", "<!doctype", "<![CDATA[", "]]>",
	"<script>", "</script>", "</SCRIPT", "<script ", "<title>", "</title>", "<style/>", "</style ",
	"&", "&amp;", "&amp", "&copy", "&notit;", "&semi;", "&#", "&#x41", "&#9;", ";", "&nGt;",
}

func TestScannerAgreesWithTokenizer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var src strings.Builder
		for range 1 + random.IntN(16) {
			src.WriteString(bits[random.IntN(len(bits))])
		}
		compare(t, src.String())
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(strings.Join(bits, ""))
	f.Add(`<a href=/x/><img / alt="a&copy=1&lt" b = 'c'd><script><!--<script></script>--></script><!-->x`)
	f.Fuzz(func(t *testing.T, src string) {
		// A number padded with zeros past the longest reference is read in part.
		if len(src) <= stride && !strings.Contains(src, "&#") || len(src) < maxReference {
			compare(t, src)
		}
	})
}

func TestLongTokens(t *testing.T) {
	long := strings.Repeat("x", 10*stride)
	compare(t, long+"<!--"+long+"--><img src='"+long+"' alt="+long+"><script><!--"+long+"--><script></script>.")
	for pad := range 4 {
		compare(t, "<script><!--"+long[:stride-5+pad]+"-->"+long+"<script></script>.")
	}
}

func TestCancellationInsideOneToken(t *testing.T) {
	for _, c := range [][2]string{{"<!--", ">"}, {"<a", " "}, {"<a", " b"}, {"<a b=", "c"}, {"<a / ", "b"}, {"<script>", "<"}, {"<style>", "<"}} {
		ctx, cancel := context.WithCancel(t.Context())
		s := New(ctx, "<p>"+c[0]+" x"+strings.Repeat(c[1], 4*stride))
		s.Next()
		cancel()
		if s.Next() {
			s.RawText()
		}
		if !errors.Is(s.err, context.Canceled) || s.Next() {
			t.Errorf("%q was read to its end", c)
		}
	}
}

func BenchmarkScanner(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		src := strings.Repeat(`<li class="item"><a href="/oak?a=1&amp;b=2">Oak table</a><!-- x --><script>a<b</script></li>`, n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				for s := New(b.Context(), src); s.Next(); {
					if s.Kind == StartTag && s.Name == "script" {
						s.RawText()
					}
				}
			}
		})
	}
}
