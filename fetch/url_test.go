package fetch_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/readiness/readiness/fetch"
)

var typedURLs = map[string]string{
	"shop.example":                        "https://shop.example/ bare",
	" \uFEFFHTTPS://Shop.Example:443\r\n": "https://shop.example/",
	"\u00a0shop.example/A b#top\u200b":    "https://shop.example/A%20b bare",
	"//shop.example":                      "https://shop.example/ bare",
	"shop.example?next=http://a@b":        "https://shop.example/?next=http://a@b bare",
	"shop.example/@me":                    "https://shop.example/@me bare",
	"shop.example/100%#50%":               "https://shop.example/100%25 bare",
	"localhost:3000":                      "https://localhost:3000/ bare",
	"[::1]:3000":                          "https://[::1]:3000/ bare",
	"http://shop.example:":                "http://shop.example/",
	"http://shop.example:080":             "http://shop.example/",
	"http://my_shop.example.:8080?q=é":    "http://my_shop.example.:8080/?q=%C3%A9",
	"Bücher.example/é":                    "https://xn--bcher-kva.example/%C3%A9 bare",
	"https://例え。example":                  "https://xn--r8jz45g.example/",
}

func TestURLsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range typedURLs {
		u, bare, err := fetch.ParseURL(typed)
		if got := fmt.Sprint(u, map[bool]string{true: " bare"}[bare]); err != nil || got != want {
			t.Errorf("%q: got %s (%v), want %s", typed, got, err, want)
		}
	}
	for words, all := range map[string][]string{
		"is empty":          {"", " \n"},
		"lacks the //":      {"https:shop.example", "http:/shop.example"},
		"not http or https": {"ftp://me:hunter2@shop.example", "mailto:a@shop.example", "javascript:alert(1)", "file:///a"},
		"password":          {"me:hunter2@shop.example", "https://me:hunter2@shop.example?a", "https://hunter2@shop.example#a"},
		"no valid host": {
			"https://", "https//shop.example", "my shop", "a..example", "a.example:0", "a.example:65536", "a.example:x", "./dist", "/a",
			"https://me:hunter2#@shop.example", "https://me:hunter2/@shop.example",
		},
		"8000 bytes": {"shop.example/" + strings.Repeat("a", 8000)},
	} {
		for _, typed := range all {
			_, _, err := fetch.ParseURL(typed)
			if wantFailure(t, err, fetch.ErrURL, words); strings.Contains(fmt.Sprint(err), "hunter2") {
				t.Errorf("a password in %v", err)
			}
		}
	}
}

func FuzzParseURL(f *testing.F) {
	for typed := range typedURLs {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		u, _, err := fetch.ParseURL(typed)
		if err != nil {
			wantFailure(t, err, fetch.ErrURL, "URL")
			return
		}
		if again, bare, err := fetch.ParseURL(u.String()); err != nil || bare || again.String() != u.String() || u.User != nil {
			t.Errorf("%q gave %v, and that gave %v (%v)", typed, u, again, err)
		}
	})
}

func TestClassifyLeavesOutWhatDiffersBetweenRuns(t *testing.T) {
	during := func(op string, err error) error {
		return &url.Error{Op: "Get", URL: home, Err: &net.OpError{Op: op, Addr: &net.TCPAddr{Port: 54321}, Err: err}}
	}
	expired := x509.CertificateInvalidError{Reason: x509.Expired, Detail: "current time 54321 is after 2020"}
	for _, test := range []struct {
		err     error
		failure fetch.Failure
		words   string
	}{
		{during("dial", syscall.ECONNREFUSED), fetch.ErrRefused, "refused"},
		{during("dial", syscall.ENETUNREACH), fetch.ErrRefused, "no connection"},
		{during("dial", &net.DNSError{IsNotFound: true, Server: "54321"}), fetch.ErrRefused, "no such host"},
		{during("dial", &net.DNSError{Server: "54321"}), fetch.ErrFailed, "DNS"},
		{during("read", os.ErrDeadlineExceeded), fetch.ErrTimeout, "timed out"},
		{during("read", syscall.ECONNRESET), fetch.ErrFailed, "broke"},
		{context.DeadlineExceeded, fetch.ErrTimeout, "timed out"},
		{io.ErrUnexpectedEOF, fetch.ErrFailed, "broke"},
		{errors.New("http2: server sent GOAWAY and closed the connection; LastStreamID=54321"), fetch.ErrFailed, "broke"},
		{&tls.CertificateVerificationError{Err: expired}, fetch.ErrCertificate, "expired"},
		{fmt.Errorf("quota: %w", fetch.ErrLimit), fetch.ErrLimit, "quota"},
	} {
		got := fetch.Classify(t.Context(), test.err)
		if wantFailure(t, got, test.failure, test.words); strings.Contains(got.Error(), "54321") {
			t.Errorf("%v will differ in the next run", got)
		}
	}
}
