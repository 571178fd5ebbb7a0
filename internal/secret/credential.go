package secret

import (
	"encoding/base64"
	"strings"
	"unicode"
)

// MinUnnamedLength is the shortest value taken for a secret when its name says nothing.
// Masking a shorter one would mangle every page that happens to hold it.
const MinUnnamedLength = 8

// IsCredentialName reports whether a header, cookie or parameter is called like a secret.
func IsCredentialName(name string) bool {
	name = strings.ToLower(name)
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "apikey", "auth", "authorization", "bypass", "cookie", "jwt", "password", "secret", "session", "sid", "token":
			return true
		}
	}
	return name == "key" || strings.HasSuffix(name, "api-key") || strings.HasSuffix(name, "api_key")
}

// AddHeader adds the secret parts of a request header's value, and reports whether
// the main one is long enough to be masked.
func (s *Set) AddHeader(name, value string) bool {
	value = strings.TrimSpace(value)
	if strings.EqualFold(name, "Cookie") {
		for cookie := range strings.SplitSeq(value, ";") {
			cookieName, content, _ := strings.Cut(cookie, "=")
			if content = strings.Trim(content, `" `); IsCredentialName(cookieName) || len(content) >= MinUnnamedLength {
				s.Add(content)
			}
		}
		return !s.WholeOnly && s.Add(value)
	}
	scheme, token, found := strings.Cut(value, " ")
	if !found || !isScheme(scheme) {
		return s.Add(value)
	}
	token = strings.TrimSpace(token)
	if pair, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
		// Services that put the key in the user name leave the password empty or short.
		user, password, _ := strings.Cut(string(pair), ":")
		if !s.Add(password) || len(user) >= 2*window {
			s.Add(user)
		}
	}
	return s.Add(token)
}

func isScheme(word string) bool {
	return len(word) <= window && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz-") == ""
}
