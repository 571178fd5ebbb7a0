// Package vault lets a model use the secrets that a service issues without seeing them.
package vault

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/readiness/readiness/internal/secret"
)

const (
	handlePrefix = "AXO_SECRET_"
	maxHeld      = 200
	// A field that is just "key" or "token" is as often an id or a cursor.
	minVagueLength = 20
)

var (
	issuedField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)"(key|token|[\w-]{0,40}(?:secret|password|(?:api|secret|private|access)[_-]?key|` +
			`(?:access|refresh|id|auth|bearer|session|api)[_-]?token))"\s*:\s*("(?:[^"\\]|\\.)*")`)
	})
	handle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(handlePrefix + `\d+`) })
)

// A Vault holds the secrets that a service issues during one task. The model
// gets a handle for each, and can use the secret without ever seeing it. The
// zero value is empty. It is not safe for concurrent use.
type Vault struct {
	held   []issued
	echoes secret.Set
}

type issued struct{ value, literal, origin string }

// Capture takes in the secrets of a JSON reply from origin.
func (v *Vault) Capture(reply, origin string) {
	for _, match := range issuedField().FindAllStringSubmatch(reply, maxHeld) {
		var value string
		if json.Unmarshal([]byte(match[2]), &value) != nil || len(value) < secret.MinLength || strings.Contains(value, secret.Mask) {
			continue
		}
		vague := strings.EqualFold(match[1], "key") || strings.EqualFold(match[1], "token")
		known := slices.ContainsFunc(v.held, func(s issued) bool { return s.value == value })
		if known || vague && len(value) < minVagueLength || len(v.held) == maxHeld {
			continue
		}
		v.held = append(v.held, issued{value, match[2][1 : len(match[2])-1], origin})
		v.echoes.Add(value)
	}
}

// Conceal returns text with a handle in place of each secret held.
func (v *Vault) Conceal(text string) string {
	if len(v.held) == 0 {
		return text
	}
	var pairs []string
	for i, s := range v.held {
		name := handlePrefix + strconv.Itoa(i+1)
		pairs = append(pairs, s.literal, name, s.value, name)
	}
	return v.echoes.Redact(strings.NewReplacer(pairs...).Replace(text))
}

// Reveal returns text with each handle replaced by its secret, passed through
// escape. It fails unless allowed accepts the origin that issued the secret.
func (v *Vault) Reveal(text string, allowed func(issuer string) bool, escape func(string) string) (string, error) {
	var err error
	revealed := handle().ReplaceAllStringFunc(text, func(name string) string {
		n, _ := strconv.Atoi(name[len(handlePrefix):])
		switch {
		case n < 1 || n > len(v.held):
			err = fmt.Errorf("%s names no secret", name)
		case !allowed(v.held[n-1].origin):
			err = fmt.Errorf("%s may not be sent to that origin", name)
		default:
			return escape(v.held[n-1].value)
		}
		return name
	})
	return revealed, err
}
