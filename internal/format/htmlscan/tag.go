package htmlscan

import (
	"io"
	"strings"

	"golang.org/x/net/html"
)

// Classes of the bytes that matter inside a tag.
const (
	space uint8 = 1 << iota
	slash
	closer
	equals
	null
	upper
)

var classes = func() (table [256]uint8) {
	for _, c := range " \t\n\f\r" {
		table[c] = space
	}
	for c := 'A'; c <= 'Z'; c++ {
		table[c] = upper
	}
	table['/'], table['>'], table['='], table[0] = slash, closer, equals, null
	return table
}()

// maxName is the longest tag or attribute name that counts as regular.
const maxName = 256

// tag reads a regular tag whose name starts at i, and hands any other to the
// Tokenizer. A tag that the source ends in is no token.
func (s *Scanner) tag(kind Kind, i int) bool {
	src := s.src
	s.Name, i = s.name(i, space|slash|closer)
	if s.Name == "" {
		return s.irregular(i)
	}
	for i = s.skipSpace(i); i < len(src) && !s.stopped(i); i = s.skipSpace(i) {
		if src[i] == '/' && i+1 < len(src) && src[i+1] == '>' {
			s.SelfClosing = kind == StartTag
			i++
		}
		if src[i] == '>' {
			s.emit(kind, i+1)
			return true
		}
		var name, value string
		if name, i = s.name(i, space|slash|closer|equals); name == "" {
			return s.irregular(i)
		}
		if i = s.skipSpace(i); i < len(src) && src[i] == '=' {
			value, i = s.value(s.skipSpace(i + 1))
			if i < len(src) && src[i-1] == '/' && src[i] == '>' {
				return s.irregular(i) // the slash of <a href=/x/> has two readings
			}
		}
		if kind == StartTag {
			s.keep(Attr{Name: name, value: value})
		}
	}
	s.pos = len(src)
	return false
}

func (s *Scanner) keep(attr Attr) {
	if len(s.Attrs) == MaxAttrs {
		s.Limit = "a tag with over 512 attributes"
		return
	}
	s.Attrs = append(s.Attrs, attr)
}

// name reads up to a byte of the classes in stop. An irregular name is "".
func (s *Scanner) name(from int, stop uint8) (name string, end int) {
	rest := s.src[from:min(from+maxName, len(s.src))]
	var seen uint8
	n := 0
	for ; n < len(rest) && classes[rest[n]]&stop == 0; n++ {
		seen |= classes[rest[n]]
	}
	switch {
	case n == maxName || seen&null != 0:
		return "", from
	case seen&upper != 0:
		return Lower(rest[:n]), from + n
	}
	return rest[:n], from + n
}

func (s *Scanner) value(from int) (value string, end int) {
	src := s.src
	if from < len(src) && (src[from] == '"' || src[from] == '\'') {
		end = s.find(from+1, src[from])
		return src[from+1 : end], min(end+1, len(src))
	}
	for end = from; end < len(src) && classes[src[end]]&(space|closer) == 0 && !s.stopped(end); {
		end++
	}
	return src[from:end], end
}

// skipSpace is small enough to be inlined, and mostly finds none.
func (s *Scanner) skipSpace(i int) int {
	if i < len(s.src) && s.src[i] > ' ' {
		return i
	}
	return s.skipSpaces(i)
}

func (s *Scanner) skipSpaces(i int) int {
	for i < len(s.src) && IsSpace(s.src[i]) && !s.stopped(i) {
		i++
	}
	return i
}

// Lower returns s with its ASCII letters in lower case.
func Lower(s string) string {
	for i := range len(s) {
		if classes[s[i]]&upper == 0 {
			continue
		}
		lower := []byte(s)
		for ; i < len(lower); i++ {
			if classes[lower[i]]&upper != 0 {
				lower[i] |= 0x20
			}
		}
		return string(lower)
	}
	return s
}

// irregular has the Tokenizer read the markup at s.Offset, which is known to
// go on to at least reached.
func (s *Scanner) irregular(reached int) bool {
	if s.tokenizer == nil {
		s.tokenizer = html.NewTokenizer((*feeder)(s))
		s.tokenizer.SetMaxBuf(maxIrregular)
	}
	z := s.tokenizer
	s.fed, s.Attrs = s.Offset, s.Attrs[:0]
	kind := z.Next()
	z.NextIsNotRawText()
	size := len(z.Raw())
	if size > 1<<10 || kind == html.ErrorToken || s.src[s.Offset+size-1] != '>' {
		// A Tokenizer pays for its largest tag again at each later one, and does
		// not go on once it has met the end.
		s.tokenizer = nil
	}
	if size >= maxIrregular {
		s.Limit = "a malformed tag of over 256 KiB"
		s.emit(Comment, min(s.find(max(reached, s.Offset+size-1), '>')+1, len(s.src)))
		return s.err == nil
	}
	s.emit(Comment, s.Offset+size)
	switch kind {
	case html.ErrorToken:
		s.pos = len(s.src)
		return false
	case html.DoctypeToken:
		s.Kind = Doctype
	case html.EndTagToken:
		s.Kind, s.Name = EndTag, z.Token().Data
	case html.StartTagToken, html.SelfClosingTagToken:
		token := z.Token()
		s.Kind, s.Name, s.SelfClosing = StartTag, token.Data, kind == html.SelfClosingTagToken
		for _, attr := range token.Attr {
			s.keep(Attr{Name: attr.Key, value: attr.Val, decoded: true})
		}
	}
	return s.err == nil
}

// A feeder gives the Tokenizer the source up to one '>' at a time. All markup
// ends in one, so the Tokenizer never holds bytes beyond its token.
type feeder Scanner

func (f *feeder) Read(p []byte) (int, error) {
	if f.fed == len(f.src) || (*Scanner)(f).stopped(f.fed) {
		return 0, io.EOF
	}
	next := f.src[f.fed:min(f.fed+len(p), f.fed+stride, len(f.src))]
	if i := strings.IndexByte(next, '>'); i >= 0 {
		next = next[:i+1]
	}
	f.fed += len(next)
	return copy(p, next), nil
}
