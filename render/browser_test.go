package render_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/render"
)

// A browser is one tab of Chromium, driven over its DevTools pipe.
type browser struct {
	commands io.Writer
	replies  *bufio.Reader
	session  string
	lastID   int
	events   []devtoolsMessage
}

type devtoolsMessage struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

type object = map[string]any

func startBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("skipped: there is no chromium on PATH")
	}
	if runtime.GOOS == "windows" || testing.Short() {
		t.Skip("skipped: chromium is not driven on Windows, or with -short")
	}
	profile, err := os.MkdirTemp("", "readiness-chromium")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	itsInput, commands, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	replies, itsOutput, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(path, args...)
	var complaints strings.Builder
	cmd.ExtraFiles, cmd.Stderr, cmd.WaitDelay = []*os.File{itsInput, itsOutput}, &complaints, time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	itsInput.Close()
	itsOutput.Close()
	t.Cleanup(func() {
		commands.Close() // which asks it to exit
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		if _ = cmd.Wait(); t.Failed() {
			t.Log(&complaints)
		}
		replies.Close()
		os.RemoveAll(profile)
	})
	if err := replies.SetReadDeadline(time.Now().Add(3 * time.Minute)); err != nil {
		t.Fatal(err)
	}
	b := &browser{commands: commands, replies: bufio.NewReader(replies)}
	target := b.call(t, "Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session, _ = b.call(t, "Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Network", "Log"} {
		b.call(t, domain+".enable", object{})
	}
	return b
}

// await reads messages until one is wanted, and keeps the events.
func (b *browser) await(t *testing.T, wanted func(devtoolsMessage) bool) devtoolsMessage {
	t.Helper()
	for {
		data, err := b.replies.ReadBytes(0)
		if err != nil {
			t.Fatalf("chromium did not answer: %v", err)
		}
		var m devtoolsMessage
		if err := json.Unmarshal(data[:len(data)-1], &m); err != nil || m.Error != nil {
			t.Fatalf("%v: %s", err, data)
		}
		if m.Method != "" {
			b.events = append(b.events, m)
		}
		if wanted(m) {
			return m
		}
	}
}

func (b *browser) call(t *testing.T, method string, params object) (result object) {
	t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	data, err := json.Marshal(command)
	if err == nil {
		_, err = b.commands.Write(append(data, 0))
	}
	if err == nil {
		err = json.Unmarshal(b.await(t, func(m devtoolsMessage) bool { return m.ID == b.lastID }).Result, &result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (b *browser) open(t *testing.T, url string) {
	t.Helper()
	b.events = nil
	b.call(t, "Page.navigate", object{"url": url})
	if loaded := func(m devtoolsMessage) bool { return m.Method == "Page.loadEventFired" }; !slices.ContainsFunc(b.events, loaded) {
		b.await(t, loaded)
	}
}

func (b *browser) evaluate(t *testing.T, expression string) string {
	t.Helper()
	result, _ := b.call(t, "Runtime.evaluate", object{"expression": expression})["result"].(object)
	return fmt.Sprint(result["value"])
}

func TestInChromium(t *testing.T) {
	skipUnderRace(t)
	const phone = 320
	b := startBrowser(t)
	var mu sync.Mutex
	var page string
	var others []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path != "/report" {
			others = append(others, r.URL.Path)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, page)
	}))
	defer server.Close()
	asPhone := object{"width": phone, "height": 640, "deviceScaleFactor": 1, "mobile": true}
	b.call(t, "Emulation.setDeviceMetricsOverride", asPhone)

	// What the page did, as the browser and the server saw it.
	type conduct struct{ ran, requested, complained, overflowed bool }
	visit := func(document string) conduct {
		mu.Lock()
		page, others = document, nil
		mu.Unlock()
		b.open(t, server.URL+"/report")
		c := conduct{
			ran:        b.evaluate(t, "window.ran === true") == "true",
			overflowed: b.evaluate(t, fmt.Sprint("document.documentElement.scrollWidth <= ", phone)) != "true",
		}
		c.complained = slices.ContainsFunc(b.events, func(m devtoolsMessage) bool { return m.Method == "Log.entryAdded" })
		mu.Lock()
		defer mu.Unlock()
		c.requested = len(others) > 0
		return c
	}

	attack := `"'></title></style></code></pre><script>window.ran=true</script><img src="/image" onerror="window.ran=true">` +
		`<link rel=stylesheet href=/sheet><iframe src=/frame></iframe><svg onload="window.ran=true"></svg>` + strings.Repeat("W", 300)
	hostile := hostileReport(attack, 40, false)
	hostile.Checks[1].Evidence[0].URL = server.URL + "/" + strings.Repeat("linked", 60)
	shell := emptyShell(t, readiness.Options{})
	for name, report := range map[string]any{"hostile": hostile, "hostile and doubtful": hostileReport(attack, 1<<30, true), "hostile index-ai": hostile.IndexAI, "real": shell, "whole-site": largeSite(t)} {
		if got := visit(written(t, report, render.HTML, verbose)); got != (conduct{}) {
			t.Errorf("the %s report: %+v", name, got)
		}
	}

	// The policy alone stops markup that got past the escaping.
	document := written(t, shell, render.HTML, render.Options{})
	if got := visit(strings.Replace(document, "<main>", "<main>"+attack, 1)); got.ran || got.requested || !got.complained {
		t.Errorf("with markup let in: %+v", got)
	}

	visit(document)
	const background, folded = "getComputedStyle(document.body).backgroundColor", "document.querySelector('details pre').checkVisibility()"
	for _, c := range []struct{ media, scheme, want string }{
		{"screen", "light", "rgb(245, 246, 248) false"}, {"screen", "dark", "rgb(16, 20, 24) false"}, {"print", "dark", "rgb(255, 255, 255) true"},
	} {
		b.call(t, "Emulation.setEmulatedMedia", object{"media": c.media, "features": []object{{"name": "prefers-color-scheme", "value": c.scheme}}})
		if got := b.evaluate(t, background) + " " + b.evaluate(t, folded); got != c.want {
			t.Errorf("%s, %s: the background and whether an example shows are %s, want %s", c.media, c.scheme, got, c.want)
		}
	}

	const letterWidth, letterHeight = 710, 950 // within the margins
	b.call(t, "Emulation.setDeviceMetricsOverride", object{"width": letterWidth, "height": letterHeight, "deviceScaleFactor": 1, "mobile": false})
	visit(written(t, largeSite(t), render.HTML, render.Options{}))
	if height, _ := strconv.ParseFloat(b.evaluate(t, `document.querySelector(".summary").getBoundingClientRect().height`), 64); height < 1 || height > letterHeight {
		t.Errorf("the owner's page prints %g pixels high", height)
	}
	b.call(t, "Emulation.setEmulatedMedia", object{"media": "screen"})
	b.call(t, "Emulation.setDeviceMetricsOverride", asPhone)

	if got := visit(portfolioOf(t, threeClients(t)+resultLine(t, hostileReport(attack, 1, false), "d.example", attack), render.HTML)); got != (conduct{}) {
		t.Errorf("the portfolio: %+v", got)
	}
	const hosts = `[...document.querySelectorAll("#sites tbody:not([hidden]) summary")].map(s => s.textContent[0]).join("")`
	visit(portfolioOf(t, threeClients(t), render.HTML))
	for _, c := range []struct{ act, want string }{
		{"", "bca"},
		{`sites[0].parentNode.tHead.rows[0].cells[1].click()`, "acb"},
		{`sites[0].parentNode.tHead.rows[0].lastChild.click()`, "bca"},
		{`filter.value = "zed"; filter.dispatchEvent(new Event("input"))`, "a"},
	} {
		if got := b.evaluate(t, c.act+";"+hosts); got != c.want {
			t.Errorf("after %s the portfolio lists %s, want %s", c.act, got, c.want)
		}
	}

	var long strings.Builder
	for i := range 502 {
		fmt.Fprintf(&long, `{"url":"%d.example","checks":[]}`, i)
	}
	visit(portfolioOf(t, long.String(), render.HTML))
	const shown = `sites.filter(s => s.checkVisibility()).length`
	if got := b.evaluate(t, shown) + " " + b.evaluate(t, "more.click();"+shown); got != "500 502" {
		t.Errorf("a long portfolio shows %s rows, before and after all are asked for", got)
	}

	// Bare, the same text does all that is looked for, so the test can fail.
	if got := visit(`<meta name=viewport content="width=device-width">` + attack); !got.ran || !got.requested || !got.overflowed {
		t.Errorf("the control page: %+v", got)
	}
}
