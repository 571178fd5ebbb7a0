package protocol

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/readiness/readiness/check"
	"github.com/readiness/readiness/check/internal/sitedata"
	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/format/jsondoc"
	"github.com/readiness/readiness/internal/text/prose"
	"github.com/readiness/readiness/internal/visit"
)

const paymentHeader = "PAYMENT-REQUIRED"

func paymentCheck() check.Check {
	return define(check.Info{
		ID: "PRO-17", Title: "Machine payments (x402, MPP)",
		Rule: "Reads a 402 from the page or from the first three resources in /.well-known/x402, and x-payment-info in OpenAPI. Nothing is paid. Pass: the terms are complete; on the network cloudflare:402 they may omit the timeout and the amount. " +
			"Warn: a fault in that list, which is only a convention, or a paid operation with no 402 response. Fail: x402 terms that cannot be read or lack a required field. NA: no payment is offered.",
		Why:    "An agent can pay for a request only if the 402 says exactly how much, in what and to whom.",
		Fix:    "Answer unpaid requests with 402 and the terms, as base64 JSON in the " + paymentHeader + " header.",
		Source: "x402, versions 1 and 2; Machine Payments Protocol",
	}, judgePayment, fixed(`{
  "x402Version": 2,
  "resource": {"url": "TODO: the address that is paid for"},
  "accepts": [{
    "scheme": "TODO: the scheme, such as exact", "network": "TODO: the network's CAIP-2 id",
    "amount": "TODO: the price, in the asset's smallest unit", "asset": "TODO: the token's address",
    "payTo": "TODO: your address", "maxTimeoutSeconds": "TODO: a number of seconds"
  }]
}`))
}

func judgePayment(ctx context.Context, site *check.Site) (check.Result, error) {
	r := review{site: site}
	if home := site.Homepage(ctx); home.Status == http.StatusPaymentRequired {
		r.readTerms(home.File)
	}
	var resources []lead
	r.leniently(func() {
		r.each(ctx, guesses(wellKnown+"x402"), func(_ check.File, root jsondoc.Value) { resources = r.readPaidList(root) })
	})
	queries := make([]fetch.Query, len(resources))
	for i, l := range resources {
		queries[i] = fetch.Query{URL: l.url, MaxBytes: sitedata.SampleBytes, Allow: visit.NeverAct}
	}
	for i, file := range site.Files(ctx, queries...) {
		switch markChallenge(ctx, site, &file, false); {
		case file.Status == http.StatusPaymentRequired:
			if !r.readTerms(file) {
				r.failAt(resources[i].from, file.URL+" answers 402 without x402 terms")
			}
		case errors.Is(file.Err, visit.ErrCouldAct):
			r.note(check.Evidence{URL: file.URL}, file.Problem)
		case file.Inconclusive && !file.Found:
			r.unread = append(r.unread, file.Evidence())
		default:
			r.note(check.Evidence{URL: file.URL}, "does not answer GET with 402, so its terms were not seen: it may take only POST")
		}
	}
	api, err := openAPI(ctx, site)
	for _, op := range api.paid {
		if !op.Get("responses").Has("402") {
			r.Warn(op, "has x-payment-info, but declares no 402 response")
		}
	}
	if len(api.paid) > 0 {
		r.describe(place(api.paid[0]), "paid operations in its OpenAPI document")
	}
	if !r.offered {
		r.unread = append(r.unread, api.unread...)
	}
	return r.result("The offer of payment", "The site offers no x402 or MPP payment."), err
}

// readPaidList returns the first resources that a GET may show the terms of.
func (r *review) readPaidList(root jsondoc.Value) (leads []lead) {
	list := root.Get("resources")
	if !root.Has("version", "x402Version") {
		r.Fail(root.Get("version"), "is missing")
	}
	r.Filled(list)
	tries := 0
	for item := range list.Items() {
		method := item.Get("method").Text()
		if item.Has("url") {
			item = item.Get("url")
		} else if item.Has("resource") {
			item = item.Get("resource")
		}
		ref := r.Text(item)
		if verb, rest, found := strings.Cut(ref, " "); found {
			method, ref = verb, rest
		}
		takesGET, isTemplate := method == "" || strings.EqualFold(method, http.MethodGet), strings.Contains(ref, "{")
		if ref != "" && takesGET && !isTemplate && tries < maxLeads {
			leads, tries = follow(leads, lead{url: resolve(root.URL(), ref), from: place(item)}), tries+1
		}
	}
	r.describe(check.Evidence{URL: root.URL()}, "a list of "+prose.Count(list.Len(), "x402 resource"))
	return leads
}

// readTerms judges a 402, and reports whether it is one of x402 or MPP.
func (r *review) readTerms(file check.File) bool {
	if encoded := file.Header.Get(paymentHeader); encoded != "" {
		r.offered = true
		at := check.Evidence{URL: file.URL, Header: paymentHeader}
		terms, _ := jsondoc.Parse(file.URL, decodeBase64(encoded))
		if terms.Kind() != jsondoc.Object {
			at.Excerpt = encoded
			r.failAt(at, "the "+paymentHeader+" header is not a JSON object in base64")
			return true
		}
		before := len(r.Problems)
		r.readX402(at, terms)
		for i := before; i < len(r.Problems); i++ {
			r.Problems[i].Header, r.Problems[i].Line = paymentHeader, 0
		}
		return true
	}
	if terms, _ := jsondoc.Parse(file.URL, file.Body); terms.Has("x402Version", "accepts") {
		if terms.Get("x402Version").Raw() == "2" {
			r.Warn(terms, "holds version 2 terms, which clients look for in the "+paymentHeader+" header")
		}
		r.readX402(check.Evidence{URL: file.URL}, terms)
		return true
	}
	if slices.ContainsFunc(file.Header.Values("WWW-Authenticate"), isPaymentChallenge) {
		r.describe(header(file, "WWW-Authenticate"), "payment by MPP")
		return true
	}
	if file.Cut != nil {
		r.unread = append(r.unread, check.Evidence{URL: file.URL, Note: "its 402 was read only in part"})
	}
	return file.Cut != nil
}

func isPaymentChallenge(line string) bool {
	for part := range strings.SplitSeq(line, ",") {
		if scheme, _, _ := strings.Cut(strings.TrimSpace(part), " "); strings.EqualFold(scheme, "Payment") {
			return true
		}
	}
	return false
}

// decodeBase64 takes either alphabet, padded or not. It returns "" for anything else.
func decodeBase64(s string) string {
	data, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_").Replace(strings.TrimRight(s, "=")))
	if err != nil {
		return ""
	}
	return string(data)
}

func (r *review) readX402(at check.Evidence, terms jsondoc.Value) {
	version := terms.Get("x402Version")
	if r.Is(version, jsondoc.Number) && version.Raw() != "1" && version.Raw() != "2" {
		r.Warn(version, "is not 1 or 2, so the terms were not judged")
		return
	}
	amount := "maxAmountRequired"
	if version.Raw() == "2" {
		amount = "amount"
		if resource := terms.Get("resource"); r.Is(resource, jsondoc.Object) {
			r.Text(resource.Get("url"))
		}
	}
	accepts := terms.Get("accepts")
	if terms.Has("extensions") { // one may ask for a sign-in and no payment
		r.Is(accepts, jsondoc.Array)
	} else {
		r.Filled(accepts)
	}
	for option := range r.objects(accepts) {
		r.readPaymentOption(at, option, amount)
	}
	r.describe(at, "x402 terms with "+prose.Count(accepts.Len(), "way")+" to pay")
}

// readPaymentOption judges one way to pay. amount is what the version calls the price.
func (r *review) readPaymentOption(at check.Evidence, option jsondoc.Value, amount string) {
	r.Texts(option, "scheme", "network")
	cloudflare := option.Get("network").Text() == "cloudflare:402"
	if price := option.Get(amount); price.Exists() || !cloudflare {
		r.Text(price)
	} else {
		r.note(at, "the amount is withheld, as cloudflare:402 allows for a request that is not signed")
	}
	r.Texts(option, "asset", "payTo")
	if timeout := option.Get("maxTimeoutSeconds"); timeout.Exists() || !cloudflare {
		r.Is(timeout, jsondoc.Number)
	}
}
