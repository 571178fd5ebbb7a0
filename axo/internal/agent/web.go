package agent

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/sniff"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/discover"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/openapi"
)

const (
	maxWaits = 2
	maxWait  = 30 * time.Second
)

// send waits out a rate limit, as any client library would.
func send(ctx context.Context, conn *gateway.Conn, q fetch.Query) (fetch.Reply, error) {
	for waits := 0; ; waits++ {
		reply, err := conn.Do(ctx, q)
		if err == nil && gateway.IsOutage(reply.Cut) && reply.MediaType() != "text/event-stream" {
			err = reply.Cut
		}
		if err != nil || reply.Status != http.StatusTooManyRequests {
			return reply, err
		}
		wait := 2 * time.Second
		if seconds, err := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 24); err == nil {
			wait = time.Duration(seconds) * time.Second
		}
		if waits == maxWaits || wait > maxWait {
			return reply, errBusy
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}

func (b *toolbox) readPage(ctx context.Context, step *Step, u *url.URL, args arguments) error {
	step.Action = http.MethodGet
	reply, err := send(ctx, b.reader, fetch.Query{URL: u.String(), MaxBytes: b.Gateway.Limits().PageBytes})
	if err != nil {
		return err
	}
	// Reading an API's reply is a call, whichever tool did it.
	step.Call = strings.Contains(reply.MediaType(), "json") && reply.Status != http.StatusNotFound && !b.isDocument(u, reply)
	if step.Call {
		b.vault.Capture(reply.Body, weburl.Origin(u))
	}
	content := discover.Read(ctx, reply)
	var text strings.Builder
	text.WriteString(content.Text)
	listed := map[string]bool{}
	for _, link := range content.Links {
		if address := link.URL.String(); !link.Mentioned && !listed[address] {
			if len(listed) == 0 {
				text.WriteString("\n\nLinks:")
			}
			listed[address] = true
			fmt.Fprintf(&text, "\n- %s: %s", cmp.Or(link.Text, link.Rel), address)
		}
	}
	step.answered(reply, fmt.Sprintf("HTTP %d %s\n\n%s", reply.Status, reply.URL, excerpt(b.conceal(text.String()), args)))
	return nil
}

func (s *Step) answered(reply fetch.Reply, output string) {
	if reply.Cut != nil {
		output += "\n[The reply was cut short: " + gateway.Cause(reply.Cut) + ".]"
	}
	s.Status = reply.Status
	if s.set(OK, output); reply.Status >= http.StatusBadRequest {
		s.Outcome = Rejected
	}
}

// isDocument tells reading about the service from using it.
func (b *toolbox) isDocument(u *url.URL, reply fetch.Reply) bool {
	if discover.IsWellKnown(u.Path) || reply.Status == http.StatusOK && (sniff.IsHTML(reply.Body) || openapi.Resembles(reply.Body)) {
		return true
	}
	return slices.ContainsFunc(b.Surface.Entries, func(e discover.Entry) bool { return e.Kind != discover.MCP && e.URL == reply.URL })
}

func (b *toolbox) request(ctx context.Context, step *Step, u *url.URL, args arguments) error {
	step.Action = strings.ToUpper(cmp.Or(strings.TrimSpace(args.Method), http.MethodGet))
	if !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}, step.Action) {
		step.set(Invalid, "That is not an HTTP method.")
		return nil
	}
	q, ok := b.query(step, u, args)
	if !ok {
		return nil
	}
	reply, err := send(ctx, b.caller, q)
	if err != nil {
		return err
	}
	step.Call = q.Method != http.MethodGet && q.Method != http.MethodHead || !b.isDocument(u, reply)
	step.OwnCredential = step.OwnCredential || b.access.Token.For(weburl.Origin(u)) != ""
	if step.Call {
		b.vault.Capture(reply.Body, weburl.Origin(u))
	}
	var head strings.Builder
	for name, value := range reply.Header.All() {
		if isShown(name) && head.Len() < maxOutput/5 {
			fmt.Fprintf(&head, "%s: %s\n", name, cut(b.conceal(value), maxOutput/10))
		}
	}
	body := "(binary data)"
	if sniff.IsText(reply.Body) {
		body = clip(b.conceal(reply.Body))
	}
	step.answered(reply, fmt.Sprintf("HTTP %d\n%s\n%s", reply.Status, head.String(), body))
	return nil
}

// isShown leaves out cookies, and whatever differs from run to run.
func isShown(header string) bool {
	name := strings.ToLower(header)
	return slices.Contains([]string{"content-type", "location", "link", "allow", "www-authenticate", "retry-after", "etag", "deprecation", "sunset"}, name) ||
		slices.ContainsFunc([]string{"page", "total", "cursor", "next", "version", "error"}, func(part string) bool { return strings.Contains(name, part) })
}

// query builds the request with the task's own secrets put in. If it cannot, it
// says why in the step.
func (b *toolbox) query(step *Step, u *url.URL, args arguments) (fetch.Query, bool) {
	var fault error
	origin := weburl.Origin(u)
	reveal := func(text string, escape func(string) string) string {
		revealed, err := b.vault.Reveal(text, func(issuer string) bool { return issuer == origin || slices.Contains(b.origins, origin) }, escape)
		fault, step.OwnCredential = cmp.Or(fault, err), step.OwnCredential || revealed != text
		return revealed
	}
	asIs := func(s string) string { return s }
	q := fetch.Query{Method: step.Action, URL: origin + reveal(u.RequestURI(), url.QueryEscape), Header: http.Header{}}
	if !weburl.IsWeb(u) || u.User != nil {
		q.URL = u.String() // for the session to refuse
	}
	for _, name := range slices.Sorted(maps.Keys(args.Headers)) {
		value := reveal(plain(args.Headers[name]), asIs)
		if pair, basic := strings.CutPrefix(value, "Basic "); basic && strings.Contains(pair, ":") {
			value = "Basic " + base64.StdEncoding.EncodeToString([]byte(pair))
		}
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			step.set(Invalid, "A header holds a character that HTTP forbids.")
			return q, false
		}
		q.Header.Set(name, value)
	}
	// A reply that came packed in a way of the model's choosing could not be masked.
	q.Header.Del("Accept-Encoding")
	q.Header.Del("Range")
	body, escape := plain(args.Body), asIs
	if strings.Contains(q.Header.Get("Content-Type"), "urlencoded") {
		escape = url.QueryEscape
	} else if q.Header.Get("Content-Type") == "" && json.Valid([]byte(body)) {
		q.Header.Set("Content-Type", "application/json")
	}
	if q.Body = reveal(body, escape); step.OwnCredential {
		q.MaxRedirects = -1
	}
	if fault != nil {
		step.set(Refused, fault.Error())
	}
	return q, fault == nil
}

// plain returns a JSON string's text, and any other value as it is written, since
// models often give a body as an object.
func plain(value json.RawMessage) string {
	var text string
	if len(value) == 0 || json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}
