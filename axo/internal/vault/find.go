package vault

import (
	"encoding/json"
	"iter"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/readiness/readiness/internal/secret"
)

// A field that is just "key" or "token" is as often an id or a cursor.
const minVagueLength = 20

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// value matches a JSON string, which may be a member's name; a form's field; or a long word.
	value      = lazily(`("(?:[^"\\\n]|\\.)*")(\s*:)?|([\w.-]+)=([^\s&"'<>=][^\s&"'<>]*)|[\w+/.~-]{16,}=*`)
	secretName = lazily(`(?i)(?:secret|passw(?:or)?d|passphrase|^pass|^pwd|credential|jwt|token|(?:api|secret|private|access|signing|license)[_-]?key)s?$`)
	cursorName = lazily(`(?i)page|next|prev|continu|cursor|sync|idempoten`)
	idName     = lazily(`(?:^|[_-])(?i:(?:uu|gu|u)?ids?|cursor|next|etag)$|[a-z]I[Dd]s?$`)
	// secretShape matches JSON web tokens, private keys, and keys whose prefix says what they are.
	secretShape = lazily(`^(?:eyJ[\w-]{8,}\.[\w-]{8,}\.|-----BEGIN [A-Z ]*PRIVATE KEY|(?:gh[pousr]_|github_pat_|glpat-|xox[abpr]-|[sr]k[_-]|whsec_)[\w-]{16,}$)`)
	issuingCall = lazily(`(?i)(?:^|[/_ -])(?:tokens?|(?:api)?keys?|secrets?|credentials?|passwords?|login|sessions?|oauth2?)(?:$|/)|[a-z](?-i:Token|Key|Secret)$`)
	tokenText   = lazily(`^[\w+/.~=-]{16,}$`)
	randomRun   = lazily(`[A-Za-z0-9]{16,}|^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	address     = lazily(`https?:\\?/\\?/[^\s"'<>?#]+`)
)

// A field is a value with the name that it stands under, or "".
type field struct{ name, value, literal string }

// fields yields the values of JSON, of a form or of plain text, even inside other text.
func fields(text string) iter.Seq[field] {
	return func(yield func(field) bool) {
		name := ""
		for _, match := range value().FindAllStringSubmatch(text, -1) {
			f := field{value: match[0], literal: match[0]}
			switch quoted := match[1]; {
			case match[2] != "":
				name = quoted[1 : len(quoted)-1]
				continue
			case quoted != "":
				f = field{name: name, literal: quoted[1 : len(quoted)-1]}
				_ = json.Unmarshal([]byte(quoted), &f.value) // text that is no JSON has no value
			case match[3] != "":
				f = field{name: match[3], literal: match[4]}
				f.value, _ = url.QueryUnescape(match[4])
			}
			if len(f.value) >= secret.MinLength && !yield(f) {
				return
			}
		}
	}
}

// isPlainlySecret goes by a field's name, or by the shape of its value.
func (f field) isPlainlySecret() bool {
	switch {
	case secretShape().MatchString(f.value):
		return true
	case strings.EqualFold(f.name, "key") || strings.EqualFold(f.name, "token"):
		return len(f.value) >= minVagueLength && !strings.Contains(f.value, " ")
	}
	// A password that is "password" would mask every page that speaks of one.
	isWord := secretName().MatchString(f.value) && !strings.ContainsFunc(f.value, unicode.IsDigit)
	return secretName().MatchString(f.name) && !cursorName().MatchString(f.name) && !isWord
}

// isOpaque reports whether a value looks drawn at random, and is not called an id.
func (f field) isOpaque() bool {
	if idName().MatchString(f.name) || !tokenText().MatchString(f.value) || f.value[0] == '/' {
		return false
	}
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(f.value, class) }
	isMixed := has(unicode.IsUpper) && has(unicode.IsLower)
	return has(unicode.IsDigit) && (isMixed || randomRun().MatchString(f.value)) || isMixed && len(f.value) >= 32
}

// pathSegments returns those of the addresses in a text. What names an object there is no secret.
func pathSegments(text string) map[string]bool {
	segments := map[string]bool{}
	for _, found := range address().FindAllString(text, -1) {
		for segment := range strings.SplitSeq(strings.ReplaceAll(found, `\`, ""), "/") {
			segments[segment] = true
		}
	}
	return segments
}
