package secret

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestHeadersAreMaskedByTheirSecretPart(t *testing.T) {
	for _, c := range [][4]string{
		{"Authorization", "Bearer hunter22", "Bearer hunter22 is wrong", "Bearer [redacted] is wrong"},
		{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("ann:p&ssword")), "ann p%26ssword p&amp;ssword", "ann [redacted] [redacted]"},
		{"Cookie", "lang=en; sid=0123456789abcdef", "en 0123456789abcd…", "en [redacted]…"},
	} {
		var s Set
		if s.AddHeader(c[0], c[1]); s.Redact(c[2]) != c[3] {
			t.Errorf("%s: got %q", c[1], s.Redact(c[2]))
		}
	}
}

func TestAHandleWorksOnlyWhereAllowed(t *testing.T) {
	var v Vault
	const reply = `{"client_secret":"s3cr3t\/value","key":"PROJ-12","next_token":"page-two"}`
	v.Capture(reply, "issuer")
	if got := v.Conceal(reply); got != strings.Replace(reply, `s3cr3t\/value`, "AXO_SECRET_1", 1) {
		t.Errorf("got %s", got)
	}
	for text, want := range map[string]string{"issuer AXO_SECRET_1": "issuer S3CR3T/VALUE", "other AXO_SECRET_1": "", "issuer AXO_SECRET_2": ""} {
		got, err := v.Reveal(text, func(issuer string) bool { return strings.HasPrefix(text, issuer) }, strings.ToUpper)
		if (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: %q, %v", text, got, err)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("before ", "0123456789ABCDEF", " after")
	f.Fuzz(func(t *testing.T, before, value, after string) {
		var s Set
		if s.Add(value) && !strings.ContainsAny(value, Mask) && strings.Contains(s.Redact(before+value+after), value) {
			t.Error("the secret is still there")
		}
	})
}
