// Package secret keeps credentials out of prompts, traces and stored files.
package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	// Mask stands where a secret was.
	Mask = "[redacted]"
	// MinLength is the least that can be told from ordinary text.
	MinLength = 6
	// window is the shortest piece of a longer secret that is masked. Matching
	// by pieces also catches a secret that was cut short or partly escaped.
	window = 12
)

// A Set masks secrets wherever a service echoes them. It is safe for concurrent
// use, and its zero value masks nothing.
type Set struct {
	// Public is text that is no secret, such as the root URL, whose "staging" must
	// survive a password that is "staging" too. Set it before the first Add.
	Public string

	mu     sync.RWMutex
	pieces map[string]struct{}
	short  []string // longest first
}

// AddHeader adds the secret parts of a header's value, and reports whether the
// main one is long enough to be masked.
func (s *Set) AddHeader(name, value string) bool {
	value = strings.TrimSpace(value)
	if strings.EqualFold(name, "Cookie") {
		for pair := range strings.SplitSeq(value, ";") {
			_, crumb, _ := strings.Cut(pair, "=")
			s.Add(strings.Trim(crumb, `" `))
		}
		return s.Add(value)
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

// Add adds a secret in each of its usual encodings, and reports whether it is
// long enough to be masked.
func (s *Set) Add(value string) bool {
	if len(value) < MinLength {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pieces == nil {
		s.pieces = map[string]struct{}{}
	}
	for _, form := range spellings(value) {
		if len(form) < window && !slices.Contains(s.short, form) && !strings.Contains(s.Public, form) {
			s.short = append(s.short, form)
		}
		for i := 0; i+window <= len(form); i++ {
			if piece := form[i : i+window]; !strings.Contains(s.Public, piece) {
				s.pieces[piece] = struct{}{}
			}
		}
	}
	slices.SortStableFunc(s.short, func(a, b string) int { return len(b) - len(a) })
	return true
}

func spellings(value string) []string {
	quoted, _ := json.Marshal(value) // a string always encodes
	inJSON := string(quoted[1 : len(quoted)-1])
	forms := []string{
		value, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), url.QueryEscape(value), url.PathEscape(value),
		html.EscapeString(value), strings.ToUpper(value), strings.ToLower(value), hex.EncodeToString([]byte(value)),
	}
	// Inside a longer base64 text, the secret may start at any of three offsets.
	for skip := range 3 {
		whole := []byte(value[skip:])
		if whole = whole[:len(whole)/3*3]; len(whole) >= MinLength {
			forms = append(forms, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
		}
	}
	return forms
}

// Redact returns text with every secret masked, in time linear in its size.
func (s *Set) Redact(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.pieces) > 0 {
		text = s.maskPieces(text)
	}
	for _, form := range s.short {
		text = strings.ReplaceAll(text, form, Mask)
	}
	return text
}

func (s *Set) maskPieces(text string) string {
	var out strings.Builder
	masked := 0 // where the last masked run ends
	for i := 0; i+window <= len(text); i++ {
		if _, found := s.pieces[text[i:i+window]]; !found {
			continue
		}
		if i > masked || masked == 0 {
			out.WriteString(text[masked:i])
			out.WriteString(Mask)
		}
		masked = i + window
	}
	if masked == 0 {
		return text
	}
	return out.String() + text[masked:]
}
