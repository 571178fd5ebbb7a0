package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/readiness/readiness/internal/text/safetext"
	"github.com/readiness/readiness/page"
)

// maxTraffic bounds all that Chromium tells us about one page, which the page can swell.
const maxTraffic = 24 << 20

var (
	errHung    = errors.New("the browser stopped answering, and was ended at the time limit")
	errCrashed = errors.New("the browser crashed")
	errFlooded = errors.New("the page sent more than the limit of 24 MiB through the browser")
)

// sealed leaves Chromium no way out for what is not intercepted. No name resolves, not
// even one that is an address. All connections must go through a proxy, whose name does
// not resolve either, and WebRTC may send no UDP beside it.
var sealed = []string{
	"host-resolver-rules=MAP * ~NOTFOUND",
	"proxy-server=http://proxy.invalid:1", "proxy-bypass-list=<-loopback>",
	"webrtc-ip-handling-policy=disable_non_proxied_udp", "force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"disable-quic",
}

// quiet keeps Chromium from asking for anything of its own, and from outside state.
var quiet = []string{
	"headless", "disable-gpu", "hide-scrollbars", "mute-audio", "disable-dev-shm-usage", "no-first-run", "no-default-browser-check",
	"disable-background-networking", "disable-component-update", "disable-component-extensions-with-background-pages", "disable-extensions",
	"disable-default-apps", "disable-sync", "disable-breakpad", "disable-domain-reliability", "disable-field-trial-config", "no-pings",
	"disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter,DialMediaRouteProvider,Translate,OptimizationHints,AutofillServerCommunication," +
		"HttpsUpgrades,NetworkTimeServiceQuerying,Prerender2,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
	"deny-permission-prompts", "password-store=basic", "use-mock-keychain", "lang=en-US",
	// The seed makes a page ask for the same URLs again when it is replayed.
	"js-flags=--max-old-space-size=512 --random-seed=1",
}

// environment holds none of the caller's secrets, and keeps Chromium's files in home.
func environment(home string) []string {
	vars := []string{"TZ=UTC", "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:"}
	for _, name := range [...]string{"HOME", "TMPDIR", "TEMP", "TMP", "LOCALAPPDATA"} {
		vars = append(vars, name+"="+home)
	}
	for _, name := range [...]string{"PATH", "LD_LIBRARY_PATH", "FONTCONFIG_PATH", "FONTCONFIG_FILE", "CHROME_DEVEL_SANDBOX", "USERPROFILE"} {
		if value, ok := os.LookupEnv(name); ok {
			vars = append(vars, name+"="+value)
		}
	}
	return vars
}

// inNewProcess starts Chromium, calls use, and ends it and removes its files.
func (c *Chromium) inNewProcess(ctx context.Context, use func(*tab) (page.Rendering, error)) (_ page.Rendering, err error) {
	home, err := os.MkdirTemp("", "readiness") // short, since a socket's path goes in it
	if err != nil {
		return page.Rendering{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	release := func() {}
	defer func() { release() }()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(c.opts.Path), chromedp.NoInheritEnv, chromedp.Env(environment(home)...), chromedp.StartTimeout(0),
		chromedp.Flag("no-sandbox", c.opts.NoSandbox), // left unset, chromedp would turn it on for root
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { release = confine(cmd, abort) }),
	}
	for _, flag := range slices.Concat(sealed, quiet) {
		if name, value, valued := strings.Cut(flag, "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, endProcess := chromedp.NewExecAllocator(ctx, options...)
	defer endProcess()
	silent := func(string, ...any) {}
	// The allocator ends the process, and with it this context.
	inTab, _ := chromedp.NewContext(allocator, chromedp.WithRuntimeDisabled(), chromedp.WithLogf(silent), chromedp.WithErrorf(silent))

	if err := chromedp.Do(inTab); err != nil {
		return page.Rendering{}, cmp.Or(context.Cause(ctx), startError(err))
	}
	t := &tab{ctx: inTab, abort: abort}
	defer t.listeners.Wait()
	defer abort(nil)
	rendering, err := use(t)
	switch {
	case err == nil:
		return rendering, nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case inTab.Err() != nil:
		err = errCrashed
	}
	return page.Rendering{}, err
}

// startError words what Chromium printed as it failed.
func startError(err error) error {
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for _, line := range lines {
		if lower := strings.ToLower(line); strings.Contains(lower, "sandbox") || strings.Contains(lower, "namespace") {
			return fmt.Errorf("%w here: %s", ErrSandbox, sandboxAdvice)
		}
	}
	return fmt.Errorf("the browser did not start: %s", safetext.Excerpt(lines[len(lines)-1], 200))
}
