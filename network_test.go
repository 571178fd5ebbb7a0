package readiness_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/fetch"
)

// throttled serves the demo site in 50 ms a reply, unless refuses says no.
func throttled(status int, refuses func(serving int) bool) fetch.Fetcher {
	var mu sync.Mutex
	serving, site := 0, demoSite()
	return fetch.Func(func(ctx context.Context, req *fetch.Request) (*fetch.Response, error) {
		mu.Lock()
		defer mu.Unlock()
		if refuses(serving) {
			return &fetch.Response{Status: status}, nil
		}
		serving++
		mu.Unlock()
		time.Sleep(50 * time.Millisecond)
		mu.Lock()
		serving--
		return site.Fetch(ctx, req)
	})
}

func TestOurBurstIsNoVerdict(t *testing.T) {
	opts := readiness.Options{Now: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)}
	want := auditDemo(t, opts)
	for _, status := range []int{429, 430} {
		var full time.Time // when the bucket will hold all of its four requests again
		for name, refuses := range map[string]func(int) bool{
			"four at once": func(serving int) bool { return serving >= 4 },
			"bucket": func(int) bool {
				owed := max(time.Until(full), 0)
				if owed <= 300*time.Millisecond {
					full = time.Now().Add(owed + 100*time.Millisecond)
				}
				return owed > 300*time.Millisecond
			},
		} {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				opts.Fetcher = throttled(status, refuses)
				got, err := readiness.Audit(t.Context(), demoURL, opts)
				if diff := cmp.Diff(want, got); diff != "" || time.Since(began) > 10*time.Second {
					t.Errorf("%d, %s: %v after %v\n%.2000s", status, name, err, time.Since(began), diff)
				}
			})
		}
	}
}

func TestOldTLSIsNoted(t *testing.T) {
	report, err := readiness.Audit(t.Context(), demoURL, readiness.Options{Only: []string{"DSC-01"},
		Fetcher: fetch.Func(func(context.Context, *fetch.Request) (*fetch.Response, error) {
			return &fetch.Response{Status: http.StatusOK, OldTLS: "RSA key exchange"}, nil
		})})
	if err != nil || report.Checks[0].Status != check.Pass || !strings.Contains(report.Checks[0].Message, "RSA key exchange") {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestSecretInTheURLIsInNoAdvice(t *testing.T) {
	const token = "k7Qp2xVb9LmZ4tRw"
	echo := check.Func(check.Info{ID: "OWN-01"}, func(_ context.Context, site *check.Site) (check.Result, error) {
		return check.Result{Status: check.Fail, Message: "as told", Fix: "Link to " + site.URL() + ".", Example: `<a href="` + site.URL() + `">`}, nil
	})
	shell := fetch.Handler(demoURL, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><div id="app"></div>`))
	}))
	advice := regexp.MustCompile(`"(fix|example|jsonld|group|pattern)": ".*`)
	for _, site := range []fetch.Fetcher{demoSite(), shell} {
		opts := readiness.Options{Fetcher: site, Checks: []check.Check{echo}, Pages: readiness.Pages{Sample: true}}
		report, err := readiness.Audit(t.Context(), demoURL+"?lang=en&token="+token, opts)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.MarshalIndent(report, "", " ")
		for _, line := range advice.FindAllString(string(text), -1) {
			if strings.Contains(line, token) || strings.Contains(line, "redacted") {
				t.Error(line)
			}
		}
		if own, _ := report.Check("OWN-01"); own.Fix != "Link to "+demoURL+"?lang=en." {
			t.Error(own.Fix)
		}
	}
}
