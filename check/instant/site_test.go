package instant_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/instant"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/fetch/fixture"
)

const origin = "https://alder.example"

// A site maps a path, or a whole txtar section name, to a reply.
type site map[string]string

func ok(body string) string { return "200\n\n" + body }

func home(html string) site { return site{"/": ok(html)} }

func ld(json string) string { return `<script type="application/ld+json">` + json + "</script>\n" }

func (s site) with(name, reply string) site {
	changed := maps.Clone(s)
	changed[name] = reply
	return changed
}

// judge runs one check on the site.
func (s site) judge(t *testing.T, id string) check.Result {
	t.Helper()
	var text strings.Builder
	address := origin + "/"
	for name, reply := range s {
		if strings.HasPrefix(name, "/") {
			name = origin + name
		} else {
			address = name
		}
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, reply)
	}
	replies, err := fixture.Parse("site.txtar", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	session, err := fetch.NewSession(t.Context(), address, fetch.Options{Fetcher: replies})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	checks := instant.Checks()
	c := checks[slices.IndexFunc(checks, func(c check.Check) bool { return c.Info().ID == id })]
	return check.NewSite(session, check.Options{Now: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)}).Run(t.Context(), c)
}
