package wall

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/testing/corpus"
	"github.com/readiness/readiness/page"
)

type response struct {
	status       int
	header, body string // one header a line
}

// vendor detects with and without a parsed page, which must come to the same.
func (r response) vendor(t *testing.T) string {
	t.Helper()
	header := http.Header{}
	for line := range strings.Lines(r.header) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		header.Add(name, value)
	}
	parsed, err := page.Parse(t.Context(), r.body, "", "")
	if err != nil {
		t.Fatal(err)
	}
	sign, ok := Detect(t.Context(), r.status, header.Get, r.body, parsed)
	if lazy, _ := Detect(t.Context(), r.status, header.Get, r.body, nil); lazy != sign || ok != (sign.Marker != "") {
		t.Errorf("%.80q: %v, %v with a page and %v without", r.body, sign, ok, lazy)
	}
	return sign.Vendor
}

const menu = `<a href="/a">A</a> <a href="/b">B</a> <a href="/c">C</a>`

var article = menu + "<p>" + strings.Repeat("All about bot protection. ", 30)

var challenges = map[string][]response{
	"Cloudflare": {
		{200, "cf-mitigated: Challenge", article},
		{403, "", "<script>window._cf_chl_opt={}</script>"},
		{503, "", "<title>Just a moment...</title>"},
		{403, "", "<title>\n Attention Required! | Cloudflare</title>"},
		{403, "", "<style>" + strings.Repeat("a{}", 100_000) + "</style><script>_cf_chl_opt={}</script>"},
	},
	"AWS WAF": {
		{202, "x-amzn-waf-action: challenge", ""},
		{405, "x-amzn-waf-action: captcha", ""},
		{202, "", "<script>window.gokuProps={}</script>"},
	},
	"Vercel": {
		{429, "x-vercel-mitigated: challenge", ""},
		{403, "x-vercel-mitigated: deny", ""},
		{429, "", "<title>Vercel Security Checkpoint</title>"},
	},
	"Akamai": {
		{200, "", `<div id="sec-if-cpt-container"></div>`},
		{200, "", `<iframe src="/_sec/cp_challenge/a.htm"></iframe>`},
		{403, "", "<h1>Access Denied</h1>https://errors.edgesuite.net/18.1"},
		{403, "", "<H1>Access Denied</H1>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net"},
	},
	"DataDome": {
		{200, "", `<script src="https://ct.captcha-delivery.com/c.js"></script>`},
		{200, "", `<iframe src="//geo.captcha-delivery.com/captcha/"></iframe>`},
		{403, "x-dd-b: 1", ""},
		{403, "", "<script>var dd={'rt':'c'}</script>"},
	},
	"Imperva": {
		{200, "", "<iframe>Request unsuccessful. Incapsula incident ID: 1-2</iframe>"},
		{200, "", "<title>Pardon Our Interruption</title>"},
		{200, "", `<meta name=robots content=noindex><script src="/_Incapsula_Resource?a=1"></script>`},
	},
	"HUMAN": {
		{403, "", `<div id="px-captcha"></div>`},
		{200, "", `<div id=px-captcha></div>`},
		{403, "", `<script>s.src="https://captcha.px-cdn.net/a/captcha.js"</script>`},
	},
	"Fastly": {
		{200, "", `<title>Client Challenge</title><link rel=stylesheet href="/_fs-ch-1T/assets/styles.css"><p>A required part of this site couldn’t load.`},
	},
	"F5": {
		{200, "", "<title>Request Rejected</title>The requested URL was rejected. Please consult with your administrator."},
		{200, "", "<b>What code is in the image?</b><input name=answer><br>Your support ID is: 7300000000000000001."},
		{200, "", `<script>window["bobcmn"]="1011"</script><script src="/TSPD/08?type=7"></script><noscript>Turn scripts on.</noscript>`},
	},
	"Sucuri": {
		{307, "", `<title>You are being redirected...</title><script>var s={},sucuri_cloudproxy_js=''</script>`},
		{200, "", "<title>Sucuri WebSite Firewall - Access Denied</title><p>Block ID: BLACK02"},
	},
	"SiteGround": {
		{202, "sg-captcha: challenge", ""},
		{200, "", `<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">`},
	},
	"testcookie": {
		{200, "", `<script src="/aes.js"></script><script>document.cookie="BPC="+toHex(slowAES.decrypt(c,2,a,b))</script>`},
	},
	Unbranded: {
		{200, "", "<html><title>One more step</title><p>Are you a robot? Complete the puzzle to prove you are human."},
		{200, "", "<html><title>alder.example</title><h1>alder.example</h1><p>Checking your browser before you go on. This takes a few seconds."},
		{200, "", "<html><h1>Please confirm you’re not a robot</h1><form><input name=code><button>Go</button></form><a href=/privacy>Privacy</a>"},
		{200, "", "<html><title>Access denied</title><p>Automated traffic is not welcome. Reference 18.2f. Contact the administrator."},
		{403, "", "<html><h1>Access Denied</h1>"},
		{429, "", "<html><p>Sorry, your request has been blocked."},
		{200, "", "<html><title>403 Forbidden</title><h1>Forbidden</h1><p>You don't have permission to access this resource."},
		{200, "", "<html lang=de><title>Sicherheitsprüfung</title><p>Bitte bestätigen Sie, dass Sie ein Mensch sind."},
		{200, "", "<html><p>Подтвердите, что вы не робот"},
	},
	"Anubis": {
		{200, "", `<script id="anubis_challenge" type="application/json">{}</script>`},
		{200, "", `<h1>Oh no</h1><img src="/.within.website/x/cmd/anubis/static/img/reject.webp">`},
	},
}

func TestChallenges(t *testing.T) {
	for vendor, responses := range challenges {
		for _, r := range responses {
			if got := r.vendor(t); got != vendor {
				t.Errorf("%d %q %.80q: vendor is %q, want %q", r.status, r.header, r.body, got, vendor)
			}
			if r.body = "<title>Guide</title>" + r.body + article; r.header == "" && r.status == 200 && r.vendor(t) != "" {
				t.Errorf("%.80q counts on a page full of text", r.body)
			}
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, r := range []response{
		{403, "cf-ray: 1-AMS\nServer: cloudflare\nSet-Cookie: cf_clearance=1\nSet-Cookie: __cf_bm=1",
			`<script>window.__CF$cv$params={};a.src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"</script>`},
		{200, "", "<title>Shop</title><p>Just a moment... Attention Required!"},
		{200, "", "<title>Just a moment of calm</title>"},
		{200, "", `<script src="https://challenges.cloudflare.com/turnstile/v0/api.js"></script>`},
		{200, "x-amzn-requestid: 1\nSet-Cookie: aws-waf-token=1", `<script src="https://a.token.awswaf.com/challenge.js"></script>`},
		{429, "Server: Vercel", "<p>Too many requests"},
		{200, "Set-Cookie: _abck=1\nSet-Cookie: bm_sz=1", `<script src="/akam/13/a"></script>`},
		{403, "", "<html><title>403 Forbidden</title><h1>403 Forbidden</h1><hr>nginx"},
		{403, "", `<?xml version="1.0"?><Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>`},
		{200, "", `<title>News</title><div id=root></div><script src="/_fs-ch-1T/assets/script.js"></script>`},
		{200, "", `<title>Client Challenge</title><p>Each month we take on a problem that a client sets us.`},
		{200, "", `<title>Tax office</title><script>window["bobcmn"]="1011"</script><script src="/TSPD/08?type=9"></script><p>Welcome`},
		{200, "", `<script>window["bobcmn"]="1011"</script><div id=root></div><script src=/app.js></script>`},
		{200, "Server: Sucuri/Cloudproxy\nX-Sucuri-ID: 1", "<title>Bakery</title><p>Protected by the Sucuri WebSite Firewall - as all our sites are."},
		{200, "", "<title>Help</title><p>Your support ID is on your invoice."},
		{200, "", "<title>Notes</title><p>Type your key.<script>text=slowAES.decrypt(a,2,b,c);document.cookie='seen=1'</script>"},
		{522, "", `<title>alder.example | 522: Connection timed out</title><div id="cf-error-details"></div>`},
		{200, "", "<html><title>Access Denied</title><h1>Access Denied</h1><p>An escape room in Eastmere for two to six players. Open every weekend from noon."},
		{200, "", "<html><title>Alder</title><p>Write to us.<form><textarea></textarea><label>Prove you are human <input></label></form>"},
		{200, "", "<html><title>Sign in</title><p>Access denied.<form><input name=user><input type=password></form>"},
		{200, "", "<html><title>Alder</title><noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>"},
		{200, "", "<html><title>Are you a robot?</title>" + menu + "<p>Are you a robot? Take our quiz."},
		{200, "", "Access Denied errors.edgesuite.net"},
		{200, "Set-Cookie: datadome=1\nx-datadome: protected\nx-dd-b: 1\nContent-Security-Policy: frame-src *.captcha-delivery.com",
			`<meta http-equiv=content-security-policy content="script-src ct.captcha-delivery.com"><script>var dd={}</script>`},
		{200, "", `<script src="https://not-captcha-delivery.com/a.js"></script>`},
		{200, "x-iinfo: 1\nx-cdn: Imperva\nSet-Cookie: incap_ses_1=1\nSet-Cookie: visid_incap_1=1",
			`<h1>Shop</h1><script src="/_Incapsula_Resource?a=1"></script>`},
		{200, "", `<div id=root></div><script src=/app.js></script><script src="/_Incapsula_Resource?a=1"></script>`},
		{200, "Set-Cookie: _px3=1\nSet-Cookie: _pxhd=1", `<style>#px-captcha{}</style><script>window._pxAppId="a"</script>`},
		{200, "Set-Cookie: techaro.lol-anubis-auth=1", "<p>Welcome"},
	} {
		if got := r.vendor(t); got != "" {
			t.Errorf("%d %q %q is taken for %s", r.status, r.header, r.body, got)
		}
	}
}

func TestMarkersAreFoundAtEveryOffset(t *testing.T) {
	for i, m := range markers {
		for pad := range 2 * step {
			if len(m.text) < minPhrase || markersIn(strings.Repeat(".", pad)+m.text) != 1<<i {
				t.Errorf("%q is missed after %d bytes", m.text, pad)
			}
		}
	}
}

func corpusPages(tb testing.TB) map[string]string {
	pages := map[string]string{}
	for _, p := range corpus.Pages(tb) {
		pages[p.File] = p.Body
	}
	return pages
}

func TestCorpusPagesAreNoChallenges(t *testing.T) {
	for file, body := range corpusPages(t) {
		if got := (response{200, "", body}).vendor(t); got != "" {
			t.Errorf("%s is taken for %s", file, got)
		}
	}
}

func TestCaptcha(t *testing.T) {
	for _, c := range []struct{ src, body, want string }{
		{src: "https://www.google.com/recaptcha/api.js?render=a", want: "reCAPTCHA"},
		{src: " //www.recaptcha.net/recaptcha/enterprise.js", want: "reCAPTCHA"},
		{src: "https://www.gstatic.com/recaptcha/releases/a/recaptcha__en.js", want: "reCAPTCHA"},
		{src: "/plugins/forms/modules/reCAPTCHA/index.js", want: "reCAPTCHA"},
		{src: "/js/recaptcha_v3.min.js", want: "reCAPTCHA"},
		{src: "https://js.hcaptcha.com/1/secure-api.js", want: "hCaptcha"},
		{src: "https://HCAPTCHA.com:443/1/api.js", want: "hCaptcha"},
		{src: "https://cdn.example/hcaptcha-loader", want: "hCaptcha"},
		{src: "https://challenges.cloudflare.com/turnstile/v0/api.js", want: "Turnstile"},
		{src: "/js/search-captcha.js"},
		{src: "/js/searchcaptcha.js"},
		{src: "/js/turnstile/gate.js"},
		{src: "/app.js?without=recaptcha"},
		{src: "https://hcaptcha.com.example/a.js"},
		{src: "https://challenges.cloudflare.com.example/turnstile/api.js"},
		{src: "/cdn-cgi/challenge-platform/scripts/jsd/main.js"},
		{body: `s.src="https://challenges.cloudflare.com/turnstile/v0/api.js"`, want: "Turnstile"},
		{body: `grecaptcha.ready();load({"u":"https:\/\/www.google.com\/recaptcha\/api.js"})`, want: "reCAPTCHA"},
		{body: `push("{\"src\":\"https:\u002F\u002Fjs.hcaptcha.com\u002F1\u002Fapi.js\"}")`, want: "hCaptcha"},
		{body: "import(`//www.google.com/recaptcha/api.js?render=${key}`)", want: "reCAPTCHA"},
		{body: `grecaptcha.execute();$(".g-recaptcha, .h-captcha, .cf-turnstile");config.recaptcha.js=1`},
		{body: `fetch("/api/recaptcha/verify") // see https://developers.google.com/recaptcha/docs`},
		{body: `terms="https://www.hcaptcha.com/terms"`},
	} {
		vendor, address, ok := Captcha(page.Script{Src: c.src, Body: c.body})
		if vendor != c.want || ok != (c.want != "") || ok != strings.Contains(address, "/") || strings.ContainsAny(address, `\"`) {
			t.Errorf("%q%q: got %q at %q, want %q", c.src, c.body, vendor, address, c.want)
		}
	}
	prose := page.Script{Type: "application/ld+json", Body: `{"text":"Load https://www.google.com/recaptcha/api.js first"}`}
	if vendor, _, ok := Captcha(prose); ok {
		t.Errorf("structured data is taken for %s", vendor)
	}
}

func noHeader(string) string { return "" }

func FuzzDetect(f *testing.F) {
	for _, responses := range challenges {
		for _, r := range responses {
			f.Add(r.status, r.body[:min(len(r.body), 200)])
		}
	}
	f.Add(200, `"https:\/\/js.hcaptcha.com/recaptcha.js"`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		if sign, ok := Detect(t.Context(), status, noHeader, body, nil); ok && sign.Vendor != Unbranded && !strings.Contains(body, sign.Marker) {
			t.Errorf("%v is not in %q", sign, body)
		}
		if vendor, address, ok := Captcha(page.Script{Src: body, Body: body}); ok != (vendor != "" && address != "") {
			t.Errorf("%q: got %q, %q, %v", body, vendor, address, ok)
		}
	})
}

func BenchmarkDetectCorpus(b *testing.B) {
	pages := corpusPages(b)
	for b.Loop() {
		for _, body := range pages {
			Detect(b.Context(), http.StatusOK, noHeader, body, nil)
		}
	}
}

func BenchmarkCaptcha(b *testing.B) {
	for _, unit := range []string{"function pick(a){return a.push(1)};", "hcaptcha ", `recaptcha\/ `} {
		for _, size := range []int{100 << 10, 1000 << 10} {
			script := page.Script{Body: strings.Repeat(unit, size/len(unit))}
			b.Run(fmt.Sprintf("%.5s/%dKiB", unit, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(script.Body)))
				for b.Loop() {
					Captcha(script)
				}
			})
		}
	}
}

func TestLongPages(t *testing.T) {
	explanation := "<p>" + strings.Repeat("Your browser may be refusing our cookies, so we took you for a bot. ", 12)
	story := "<p>" + strings.Repeat("The shop is closed while we lay a new floor. ", 20)
	for _, tc := range []struct {
		response
		want string
	}{
		{response{200, "", "<title>Pardon Our Interruption</title>" + explanation}, "Imperva"},
		{response{200, "", "<title>Alder</title>" + explanation + "<p>Incapsula incident ID: 100200300-400"}, "Imperva"},
		{response{200, "", "<title>Request Rejected</title>" + story + "<p>Your support ID is: <1000200030004000500>"}, "F5"},
		{response{200, "", "<title>Alder</title><script>window._cf_chl_opt={}</script>" + explanation}, "Cloudflare"},
		{response{403, "", "<title>Attention Required! | Cloudflare</title>" + article}, "Cloudflare"},
		{response{200, "", `<title>Alder - Are you a robot?</title><div id="px-captcha"></div>` + article}, "HUMAN"},
		{response{200, "", "<title>Sucuri WebSite Firewall - Access Denied</title>" + explanation}, "Sucuri"},
		{response{200, "", "<title>Pardon Our Interruption</title>" + story}, ""},
		{response{200, "", "<title>Pardon Our Interruption: what it means</title>" + explanation}, ""},
		{response{200, "", "<title>Guide</title>" + explanation + "<pre>Incapsula incident ID: 100200300-400</pre>"}, ""},
		{response{200, "", "<title>Guide</title><article>" + explanation + "<p>Your support ID is: 1000200030004000500"}, ""},
		{response{200, "", "<title>Guide</title>" + explanation + "<p>Look for _cf_chl_opt."}, ""},
		{response{200, "", `<title>Alder</title><div id="px-captcha" hidden></div>` + story}, ""},
	} {
		if got := tc.vendor(t); got != tc.want {
			t.Errorf("%.90q: vendor is %q, want %q", tc.body, got, tc.want)
		}
	}
}

func TestUnbrandedWallsInOtherWords(t *testing.T) {
	for text, want := range map[string]bool{
		"<p>Confirm that you are a person by ticking the box.":                                        true,
		"<p>We need to confirm you're a real visitor and not automated software.":                     true,
		"<p>Your IP address has been banned from this site.":                                          true,
		"<p>We apologize. Your activity made us think that you are a bot. Please solve this CAPTCHA.": true,
		"<h1>Are you human?</h1><p>A weekly podcast on philosophy with two friends. Out on Fridays.":  false,
		"<h1>Access Denied</h1><p>New album out in May. Tour dates in Leeds, York and Hull.":          false,
	} {
		if _, got := Detect(t.Context(), http.StatusOK, http.Header{}.Get, "<!doctype html>"+text, nil); got != want {
			t.Errorf("%s: a wall: %v", text, got)
		}
	}
}

func TestADataURLIsCodeAndNoAddress(t *testing.T) {
	for src, want := range map[string]bool{
		"data:text/javascript,var%20forms_recaptcha_strings%3D1":                             false,
		"data:text/javascript,load(%22https%3A%2F%2Fwww.google.com%2Frecaptcha%2Fapi.js%22)": true,
	} {
		if _, _, got := Captcha(page.Script{Src: src}); got != want {
			t.Errorf("%s: got %v", src, got)
		}
	}
}
