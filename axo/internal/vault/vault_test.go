package vault

import (
	"strings"
	"testing"
)

func unseen(string) bool { return false }

func TestAHandleWorksOnlyWhereAllowed(t *testing.T) {
	var v Vault
	const reply = `{"client_secret":"s3cr3t\/value","key":"PROJ-12","next_token":"page-two"}`
	v.Capture(reply, Source{Origin: "issuer"})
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

func TestWhatIsTakenForASecret(t *testing.T) {
	const opaque = "5d41402abc4b2a76b9719d911017c592aa00ff31"
	read, write, issue := Source{Call: "/commits"}, Source{Call: "/things", Writes: true}, Source{Call: "/users/a/tokens"}
	for _, c := range []struct {
		reply  string
		from   Source
		hidden bool
	}{
		{`{"sha1":"@"}`, issue, true},
		{`{"anything":"@"}`, write, true},
		{`{"codes":["a","@"]}`, write, true},
		{"@\n", issue, true},
		{`Your key is @ now`, Source{Call: "createApiKey"}, true},
		{`access_token=@&scope=all`, read, true},
		{`{"DEPLOY_TOKEN":"@"}`, read, true},
		{`{"value":"ghp_@"}`, read, true},
		{`{"sha":"@"}`, read, false},
		{`{"nextPageToken":"@"}`, read, false},
		{`{"id":"@"}`, issue, false},
		{`{"sha":"@","url":"https://shop.example/commits/@"}`, write, false},
	} {
		var v Vault
		reply := strings.ReplaceAll(c.reply, "@", opaque)
		c.from.Seen = unseen
		if v.Capture(reply, c.from); strings.Contains(v.Conceal(reply), opaque) == c.hidden {
			t.Errorf("%s from %s: %s", c.reply, c.from.Call, v.Conceal(reply))
		}
	}
	var v Vault
	const plain = `{"created_at":"2026-01-02T10:00:00Z","name":"release-notes-2026-01","password":"password"}`
	if v.Capture(plain, Source{Writes: true, Seen: unseen}); v.Holds(plain) {
		t.Error(v.Conceal(plain))
	}
}

func TestPasswordsNeverStandInClear(t *testing.T) {
	var v Vault
	sent, err := v.Reveal(`{"password":"`+Password+`"}`, nil, strings.Clone)
	v.CaptureSent(sent+" user=ann&password=Tr0ub4dor%263", "shop")
	if got := v.Conceal(sent + " Tr0ub4dor&3"); err != nil || strings.Contains(sent, Password) || got != `{"password":"AXO_PASSWORD"} AXO_SECRET_1` {
		t.Errorf("sent %s, shown as %s: %v", sent, got, err)
	}
}
