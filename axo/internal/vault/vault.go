// Package vault lets a model use the secrets of a task without seeing them.
package vault

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/readiness/readiness/internal/secret"
)

// Password is the handle of a strong password that is made up for each task.
const Password = "AXO_PASSWORD"

const (
	handlePrefix = "AXO_SECRET_"
	maxHeld      = 2000
)

var handle = lazily(handlePrefix + `\d+|` + Password)

// A Vault holds the secrets that come up during one task. The model gets a handle
// for each, and can use the secret without ever seeing it. The zero value is empty.
// It is not safe for concurrent use.
type Vault struct {
	held     []held
	password string
	echoes   secret.Set
	handles  *strings.Replacer // nil until it is needed, and again after a change
}

type held struct {
	field
	origin string
}

// A Source is the call that a reply came from.
type Source struct {
	Origin string
	Call   string // its path, tool or subcommand
	Writes bool
	// Seen reports whether the model already knows a text, which then was not just issued.
	Seen func(string) bool
}

// Capture takes in the secrets of a reply. A service may call one anything, so in the
// reply to a write, or to a call about credentials, every new opaque value counts. A
// value that is taken wrongly still works, through its handle.
func (v *Vault) Capture(reply string, from Source) {
	issues := issuingCall().MatchString(from.Call)
	var addressed map[string]bool
	if from.Writes && !issues {
		addressed = pathSegments(reply)
	}
	for f := range fields(reply) {
		switch {
		case len(v.held) == maxHeld:
			return
		case f.isPlainlySecret():
			v.hold(f, from.Origin, true)
		case (issues || from.Writes) && f.isOpaque() && !addressed[f.value] && !from.Seen(f.value):
			v.hold(f, from.Origin, issues)
		}
	}
}

// CaptureSent takes in the passwords and keys that the model made up for a request.
func (v *Vault) CaptureSent(request, origin string) {
	for f := range fields(request) {
		if f.isPlainlySecret() && len(v.held) < maxHeld {
			v.hold(f, origin, true)
		}
	}
}

// hold masks parts and encodings of a value too, if it is certain to be a secret.
func (v *Vault) hold(f field, origin string, certain bool) {
	isNew := f.value != v.password && !slices.ContainsFunc(v.held, func(h held) bool { return h.value == f.value })
	if !isNew || strings.Contains(f.value, secret.Mask) || handle().MatchString(f.value) {
		return
	}
	if v.held, v.handles = append(v.held, held{f, origin}), nil; certain {
		v.echoes.Add(f.value)
	}
}

// Conceal returns text with a handle in place of each secret held.
func (v *Vault) Conceal(text string) string {
	if len(v.held) == 0 && v.password == "" {
		return text
	}
	if v.handles == nil {
		var pairs []string
		if v.password != "" {
			pairs = append(pairs, v.password, Password)
		}
		for i, h := range v.held {
			name := handlePrefix + strconv.Itoa(i+1)
			pairs = append(pairs, h.literal, name, h.value, name)
		}
		v.handles = strings.NewReplacer(pairs...)
	}
	return v.echoes.Redact(v.handles.Replace(text))
}

// Holds reports whether text has a secret of this task in it.
func (v *Vault) Holds(text string) bool { return v.Conceal(text) != text }

// Reveal returns text with each handle replaced by its secret, passed through
// escape. It fails unless allowed accepts the origin that issued the secret.
func (v *Vault) Reveal(text string, allowed func(issuer string) bool, escape func(string) string) (string, error) {
	var err error
	revealed := handle().ReplaceAllStringFunc(text, func(name string) string {
		n, _ := strconv.Atoi(strings.TrimPrefix(name, handlePrefix))
		switch {
		case name == Password:
			return escape(v.makePassword())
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

func (v *Vault) makePassword() string {
	if v.password == "" {
		// The ending meets the usual rules on kinds of character.
		v.password, v.handles = rand.Text()[:16]+"-a7X", nil
		v.echoes.Add(v.password)
	}
	return v.password
}
