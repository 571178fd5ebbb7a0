package secret

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// minRandomLength is the shortest value that is taken for a token by its looks.
const minRandomLength = 12

// LooksRandom reports whether a value looks like a token, and not like a language,
// a date or an address to return to.
func LooksRandom(value string) bool {
	mixed := strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	random := len(value) >= minRandomLength && mixed || len(value) >= 2*minRandomLength && !strings.ContainsAny(value, " ./")
	lower := strings.ToLower(value)
	return random && !strings.HasPrefix(lower, "http") && !strings.HasPrefix(lower, "/") && !strings.HasPrefix(lower, "%2f")
}

// isSecretParameter also knows the words that only a URL uses for a secret.
func isSecretParameter(name, value string) bool {
	name = strings.ToLower(name)
	for _, ending := range [...]string{"token", "secret", "key", "pass", "passwd", "pw", "pwd", "sig", "signature", "nonce", "preview", "share"} {
		if strings.HasSuffix(name, ending) && len(value) >= MinLength {
			return true
		}
	}
	return IsCredentialName(name) || LooksRandom(value)
}

// A Query takes the secrets in the queries of some URLs out of text that is meant
// to be published.
type Query struct {
	parameters map[string]bool // as "name=value", decoded
	values     Set
}

// InQueries returns the secrets in the queries of some URLs, or nil if there are none.
func InQueries(addresses ...string) *Query {
	q := &Query{parameters: map[string]bool{}}
	for _, address := range addresses {
		public, query, _ := strings.Cut(address, "?")
		q.values.Public = public
		for parameter := range strings.SplitSeq(query, "&") {
			name, value, named := strings.Cut(unescaped(parameter), "=")
			if !named {
				name, value = "", name
			}
			if value != "" && isSecretParameter(name, value) {
				q.parameters[unescaped(parameter)] = true
				q.values.Add(value)
			}
		}
	}
	if len(q.parameters) == 0 {
		return nil
	}
	return q
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// An ampersand is escaped in HTML and XML, and may be in JSON.
var (
	ampersand   = regexp.MustCompile(`&amp;|&|\\u0026`)
	queryInText = regexp.MustCompile(`\?(?:\\u0026|[^\s"'<>#()\\])*(?:\\u0026|[^\s"'<>#()\\.,;:])`)
)

// Remove drops the secret parameters from each URL in text, so that it is the
// public one, and masks a secret that stands anywhere else.
func (q *Query) Remove(text string) string {
	return q.values.Redact(queryInText.ReplaceAllStringFunc(text, func(query string) string {
		var kept []string
		for _, parameter := range ampersand.Split(query[1:], -1) {
			if !q.parameters[unescaped(parameter)] {
				kept = append(kept, parameter)
			}
		}
		if len(kept) == 0 {
			return ""
		}
		return "?" + strings.Join(kept, ampersand.FindString(query))
	}))
}
