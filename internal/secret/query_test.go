package secret_test

import (
	"testing"

	"github.com/readiness/readiness/internal/secret"
)

func TestQuerySecretsLeaveText(t *testing.T) {
	const site = "https://shop.example/"
	for _, test := range []struct{ query, text, want string }{
		{"?token=abc", `<loc>` + site + `?token=abc</loc>`, `<loc>` + site + `</loc>`},
		{"?lang=de&token=abc&p=2", `href="/?lang=de&amp;token=abc&amp;p=2"`, `href="/?lang=de&amp;p=2"`},
		{"?token=abc&lang=de", `"/?token=abc\u0026lang=de#page"`, `"/?lang=de#page"`},
		{"?k7Qp2xVb9LmZ4tRw", "[Shop](/?k7Qp2xVb9LmZ4tRw), or see /?k7Qp2xVb9LmZ4tRw.", "[Shop](/), or see /."},
		{"?v=k7Qp2xVb9LmZ4tRw", "/login?next=%2F%3Fv%3Dk7Qp2xVb9LmZ4tRw", "/login?next=%2F%3Fv%3D[redacted]"},
		{"?accessKey=open%2Bsesame", "Why? /?accessKey=open+sesame /?q={query}&n=1", "Why? / /?q={query}&n=1"},
	} {
		if got := secret.InQueries(site + test.query).Remove(test.text); got != test.want {
			t.Errorf("%s: %s, want %s", test.query, got, test.want)
		}
	}
	if secret.InQueries(site, site+"?page_id=12&lang=de-CH&preview=true&from=2026-10-01") != nil {
		t.Error("parameters that name a page are taken for secrets")
	}
}
