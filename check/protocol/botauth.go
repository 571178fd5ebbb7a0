package protocol

import (
	"context"
	"crypto/ed25519"
	"slices"
	"strconv"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
)

const keysType = "application/http-message-signatures-directory+json"

func botAuthCheck() check.Check {
	return define(check.Info{
		ID: "PRO-18", Title: "Web Bot Auth keys",
		Rule: "Reads /.well-known/http-message-signatures-directory. Pass: it lists complete public keys. Warn: another media type, or every key has expired. " +
			"Fail: no keys, an incomplete one, or a private one. NA: there is none, as only those who run bots need it.",
		Why:    "Other sites verify your own bots' signed requests against these keys.",
		Fix:    "Serve the public half of each key as a JWK, as " + keysType + ". Replace any key whose private half was published.",
		Source: "IETF draft, HTTP Message Signatures Directory; RFC 7517",
	}, judgeBotAuth, fixed(`{"keys": [{"kty": "OKP", "crv": "Ed25519", "x": "TODO: an Ed25519 public key's 32 bytes, in base64url"}]}`))
}

func judgeBotAuth(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	r.each(ctx, guesses(wellKnown+"http-message-signatures-directory"), func(file check.File, root jsondoc.Value) {
		r.labelled(file, keysType)
		keys, expired := root.Get("keys"), 0
		r.Filled(keys)
		for key := range r.objects(keys) {
			r.readKey(key)
			if expiry, err := strconv.ParseInt(key.Get("exp").Raw(), 10, 64); err == nil && expiry < site.Now().Unix() {
				expired++
			}
		}
		if expired > 0 && expired == keys.Len() {
			r.Warn(keys, "holds only keys that have expired")
		}
		r.describe(check.Evidence{URL: file.URL}, prose.Count(keys.Len(), "public key")+" for Web Bot Auth")
	})
	for i := range r.Problems {
		r.Problems[i].Excerpt = "" // a private key must not spread into reports
	}
	return r.result("The key directory", "There is no Web Bot Auth key directory, which only those who run bots need."), nil
}

// requirePublic fails the members that only a private or a shared key has (RFC 7518).
func (r *review) requirePublic(key jsondoc.Value) {
	for name, member := range key.Members() {
		if member.Exists() && slices.Contains([]string{"d", "p", "q", "dp", "dq", "qi", "oth", "k"}, name) {
			r.Fail(member, "is a private key, now public: replace the key")
		}
	}
}

func (r *review) readKey(key jsondoc.Value) {
	r.requirePublic(key)
	switch kind := key.Get("kty"); r.Text(kind) {
	case "OKP":
		curve, x := r.Text(key.Get("crv")), r.Text(key.Get("x"))
		if curve == "Ed25519" && x != "" && len(decodeBase64(x)) != ed25519.PublicKeySize {
			r.Fail(key.Get("x"), "must be 32 bytes in base64url")
		}
	case "EC":
		r.Texts(key, "crv", "x", "y")
	case "RSA":
		r.Texts(key, "n", "e")
	case "":
	default:
		r.Warn(kind, "is not OKP, EC or RSA, so verifiers may pass the key over")
	}
}
