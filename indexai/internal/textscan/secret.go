package textscan

import (
	"context"
	"net/url"
	"strings"
)

const (
	ellipsis = "…"
	// shownBytes is as much of a secret as is ever printed.
	shownBytes = 4
)

// A token is a kind of key that is a prefix and then a run of one charset.
type token struct {
	prefix string
	body   charset
	least  int
	what   string
}

var tokens = []token{
	{"sk-", base64, 20, "an OpenAI-style key"},
	{"sk_live_", alnum, 20, "a Stripe key"},
	{"sk_test_", alnum, 20, "a Stripe key"},
	{"ghp_", alnum | underscore, 20, "a GitHub token"},
	{"gho_", alnum | underscore, 20, "a GitHub token"},
	{"ghu_", alnum | underscore, 20, "a GitHub token"},
	{"ghs_", alnum | underscore, 20, "a GitHub token"},
	{"ghr_", alnum | underscore, 20, "a GitHub token"},
	{"github_pat_", alnum | underscore, 20, "a GitHub token"},
	{"glpat-", base64, 20, "a GitLab token"},
	{"AKIA", upper | digit, 16, "an AWS access key"},
	{"AIza", base64, 35, "a Google API key"},
}

// foldedTokens are what keys become in a host name, which is put in lower case
// before it is shown.
var foldedTokens = []token{{"akia", lower | digit, 16, ""}, {"aiza", base64, 35, ""}}

func (s *scanner) secret(i int) Hit {
	hit := Hit{Class: Secret, Start: i, shown: shownBytes}
	switch s.text[i] {
	case 'e':
		hit.What, hit.End = "a JSON Web Token", s.jwt(i)
	case 'B':
		hit.What, hit.End = "a private key", s.privateKey(i)
		hit.shown = len("BEGIN")
	case 'p', 'P':
		return s.password(i)
	case 'a':
		if s.eager {
			_, hit.End = s.token(i, foldedTokens)
		}
	default:
		hit.What, hit.End = s.token(i, tokens)
	}
	return hit
}

// cutAt reports whether a secret may have been cut short at i.
func (s *scanner) cutAt(i int) bool { return s.eager && s.has(i, ellipsis) }

func (s *scanner) token(i int, kinds []token) (what string, end int) {
	if i+shownBytes >= len(s.text) {
		return "", 0
	}
	for _, t := range kinds {
		// Ordinary words end in "sk", so even Redact wants that one to start a word.
		if t.prefix[0] != s.text[i] || !s.has(i, t.prefix) || t.prefix == "sk-" && s.followsWord(i) {
			continue
		}
		body := i + len(t.prefix)
		if end := s.skip(body, t.body); end-body >= t.least || s.cutAt(end) {
			return t.what, end
		}
	}
	return "", 0
}

func (s *scanner) jwt(i int) int {
	if i < s.noJWTBefore || !s.has(i, "eyJ") && (!s.eager || !s.has(i, "eyj")) {
		return 0
	}
	start := i + len("eyJ")
	s.noJWTBefore = s.skip(start, base64)
	for part := 1; ; part++ {
		switch end := s.skip(start, base64); {
		case s.cutAt(end), part == 3 && end-start >= 10:
			return end
		case end-start < 10 || !s.is(end, dot):
			return 0
		default:
			start = end + 1
		}
	}
}

// privateKey matches the BEGIN line of a PEM block, and for Redact all after it.
func (s *scanner) privateKey(i int) int {
	if !s.has(i, "BEGIN ") || !strings.HasSuffix(s.text[:i], "-----") {
		return 0
	}
	label, _, closed := strings.Cut(s.text[i:min(i+64, len(s.text))], "-----")
	switch {
	case !closed || !strings.HasSuffix(strings.TrimSuffix(label, " BLOCK"), " PRIVATE KEY"):
		return 0
	case s.eager:
		return len(s.text)
	}
	return i + len(label)
}

var passwordNames = []string{"password", "passwd", "pwd"}

// password shows nothing of the value: four characters could be most of it.
func (s *scanner) password(i int) Hit {
	name := s.anyPhrase(i, passwordNames)
	if name == 0 {
		return Hit{}
	}
	at := s.skip(name, blank)
	if !s.has(at, ":") && !s.has(at, "=") {
		return Hit{}
	}
	if at = s.skip(at+1, blank); !s.has(at, `"`) && !s.has(at, "'") {
		return Hit{}
	}
	hit := Hit{Class: Secret, Start: i, What: "a password", shown: name - i}
	length := 0
	for offset, r := range s.text[at+1:] {
		switch {
		case r == rune(s.text[at]) && length >= 6:
			hit.End = at + offset + 2
			return hit
		case r == rune(s.text[at]), r == '\n', r == '\r', length%window == 0 && s.ctx.Err() != nil:
			return Hit{}
		}
		length++
	}
	if s.eager && strings.Contains(s.text[at:], ellipsis) {
		hit.End = len(s.text)
	}
	return hit
}

// Redact returns text with each secret cut to its first characters. It errs
// towards hiding: it also takes a secret that follows a letter, is
// percent-encoded, or was cut short by an ellipsis. Cut long texts first.
func Redact(text string) string {
	text = redact(text)
	if strings.Contains(text, "%") {
		decoded := percentDecode(strings.ReplaceAll(text, "+", " "))
		if hidden := redact(decoded); hidden != decoded {
			return hidden
		}
	}
	return text
}

func redact(text string) string {
	s := scanner{ctx: context.Background(), text: text, wanted: Secret, eager: true}
	var b strings.Builder
	copied := 0
	for hit, ok := s.next(); ok; hit, ok = s.next() {
		b.WriteString(text[copied:hit.Start])
		b.WriteString(text[hit.Start:min(hit.Start+hit.shown, hit.End)] + ellipsis)
		if copied = hit.End; s.cutAt(copied) {
			copied += len(ellipsis)
		}
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

// percentDecode undoes each valid escape and leaves the rest.
func percentDecode(text string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+3 <= len(text) {
			if c, err := url.PathUnescape(text[i : i+3]); err == nil {
				b.WriteString(c)
				i += 2
				continue
			}
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
