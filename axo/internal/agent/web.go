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
	"github.com/readiness/readiness/internal/secret"
	"github.com/readiness/readiness/internal/weburl"

	"github.com/readiness/readiness/axo/internal/ask"
	"github.com/readiness/readiness/axo/internal/gateway"
	"github.com/readiness/readiness/axo/internal/mcpclient"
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
		if err == nil && gateway.IsOutage(reply.Cut) && reply.MediaType() != gateway.EventStream {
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

func (s *Step) answered(reply fetch.Reply, output string) {
	if reply.Cut != nil {
		output += "\n[The reply was cut short: " + gateway.Cause(reply.Cut) + ".]"
	}
	s.Status = reply.Status
	if s.set(OK, output); reply.Status >= http.StatusBadRequest {
		s.Outcome = Rejected
	}
}

func (b *toolbox) request(ctx context.Context, step *Step, u *url.URL, args arguments) error {
	step.Action = strings.ToUpper(cmp.Or(strings.TrimSpace(args.Method), http.MethodGet))
	described := slices.ContainsFunc(b.Surface.Operations(), func(op openapi.Operation) bool { return op.Method == step.Action })
	if !described && !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}, step.Action) || step.Action == http.MethodConnect {
		step.set(Invalid, "That is not an HTTP method.")
		return nil
	}
	q, ok := b.query(step, u, args)
	if !ok {
		return nil
	}
	conn := b.caller
	if step.OwnCredential {
		conn = b.ownCaller
	}
	reply, err := send(ctx, conn, q)
	if err != nil {
		return err
	}
	writes := q.Method != http.MethodGet && q.Method != http.MethodHead
	step.Call = writes || !b.isDocument(u, reply)
	step.OwnCredential = step.OwnCredential || b.access.Token.For(weburl.Origin(u)) != ""
	isText := sniff.IsText(reply.Body)
	if step.Call && isText {
		b.capture(reply.Body, u, u.Path, writes, q.URL+q.Body)
	}
	b.capture(reply.Header.Get("Location"), u, "", false, "")
	var head strings.Builder
	for name, value := range reply.Header.All() {
		if isShown(name) && head.Len() < maxOutput/5 {
			fmt.Fprintf(&head, "%s: %s\n", name, cut(b.conceal(value), maxOutput/10))
		}
	}
	body, isSpec := "", false
	if !step.Call {
		body, isSpec = b.consultSpec(ctx, reply, args)
	}
	switch {
	case isSpec:
		body += "\n[" + ReadPage + " takes those arguments.]"
	case !isText && reply.Body != "":
		body = mcpclient.Binary(cmp.Or(reply.MediaType(), "binary data"), len(reply.Body))
	case reply.Status >= http.StatusBadRequest:
		body = b.show(step, reply.Body, nil)
	default:
		body = b.show(step, reply.Body, args.Fields)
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
		fault = cmp.Or(fault, err)
		return revealed
	}
	asIs := strings.Clone
	q := fetch.Query{Method: step.Action, URL: origin + reveal(u.RequestURI(), url.QueryEscape), Header: http.Header{}}
	if !weburl.IsWeb(u) || u.User != nil {
		q.URL = u.String() // for the session to refuse
	}
	for _, name := range slices.Sorted(maps.Keys(args.Headers)) {
		value := reveal(ask.Plain(args.Headers[name]), asIs)
		step.OwnCredential = step.OwnCredential || b.isOwnCredential(name, value)
		if pair, basic := strings.CutPrefix(value, "Basic "); basic && strings.Contains(pair, ":") {
			_, password, _ := strings.Cut(pair, ":")
			b.vault.CaptureSent("password="+url.QueryEscape(password), origin)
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
	body, escape := ask.Plain(args.Body), asIs
	if strings.Contains(q.Header.Get("Content-Type"), "urlencoded") {
		escape = url.QueryEscape
	} else if q.Header.Get("Content-Type") == "" && json.Valid([]byte(body)) {
		q.Header.Set("Content-Type", "application/json")
	}
	q.Body = reveal(body, escape)
	for name, values := range u.Query() {
		step.OwnCredential = step.OwnCredential || b.isOwnCredential(name, reveal(values[0], asIs))
	}
	b.vault.CaptureSent(q.Body, origin)
	if b.vault.Holds(fmt.Sprint(q.URL, q.Header, q.Body)) {
		q.MaxRedirects = -1
	}
	if fault != nil {
		step.set(Refused, fault.Error())
	}
	return q, fault == nil
}

// isOwnCredential reports whether a header or parameter authenticates with a secret of this task.
func (b *toolbox) isOwnCredential(name, value string) bool {
	return (secret.IsCredentialName(name) || strings.HasSuffix(strings.ToLower(name), "key")) && b.vault.Holds(value)
}
