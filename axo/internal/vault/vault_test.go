package vault

import (
	"strings"
	"testing"
)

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
