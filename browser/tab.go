package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/readiness/readiness/internal/weburl"
	"github.com/readiness/readiness/markdown"
	"github.com/readiness/readiness/page"
)

const (
	width, height = 1280, 800
	// pause is how long a page must ask for nothing and stay the same to count as settled.
	pause = 250 * time.Millisecond
	// patience is how much of the page's own time is then skipped, for what waits on a timer.
	patience      = 5 * time.Second
	maxScreenshot = 192 << 10
)

//go:embed shown.js
var shownScript string

// A tab is the one page of a process.
type tab struct {
	ctx       context.Context // chromedp's
	abort     func(cause error)
	listeners sync.WaitGroup
	frame     cdp.FrameID
}

// on handles each event in turn until the process ends.
func on[E any](t *tab, events iter.Seq2[E, error], handle func(E)) {
	t.listeners.Go(func() {
		for event, err := range events {
			if err != nil {
				t.abort(errCrashed) // unless it has a cause already
				return
			}
			handle(event)
		}
	})
}

func failure[R any](_ R, err error) error { return err }

func (t *tab) render(r *relay, loading time.Duration) (page.Rendering, error) {
	if err := t.prepare(r); err != nil {
		return page.Rendering{}, err
	}
	moved, err := chromedp.Call(t.ctx, cdppage.Navigate, cdppage.NavigateParams{URL: r.served.URL})
	if err != nil {
		return page.Rendering{}, err
	}
	if moved.ErrorText != "" {
		return page.Rendering{}, fmt.Errorf("the browser does not show the page: %s", moved.ErrorText)
	}
	settling, cancel := context.WithTimeout(t.ctx, loading)
	defer cancel()
	t.settle(settling, r)
	screenshot := t.screenshot() // before the timers that raise pop-ups
	if t.skipAhead(settling); settling.Err() != nil {
		r.gap("the page was still loading at the time limit")
	}
	rendering, err := t.read(r)
	rendering.Screenshot = screenshot
	return rendering, err
}

func (t *tab) prepare(r *relay) error {
	t.frame = cdp.FrameID(chromedp.FromContext(t.ctx).Target.TargetID)
	// Requests are taken from the whole browser, so that those of workers are too.
	on(t, chromedp.BrowserEvents(t.ctx, cdpfetch.RequestPaused), func(e cdpfetch.EventRequestPaused) { t.serve(r, e) })
	on(t, chromedp.Events(t.ctx, inspector.TargetCrashed), func(inspector.EventTargetCrashed) { t.abort(errCrashed) })
	on(t, chromedp.Events(t.ctx, cdppage.JavascriptDialogOpening), func(cdppage.EventJavascriptDialogOpening) {
		_, _ = chromedp.Call(t.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{})
	})
	return errors.Join(
		failure(chromedp.CallBrowser(t.ctx, cdpfetch.Enable, cdpfetch.EnableParams{})),
		failure(chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny})),
		// chromedp turns these on, and their events would only use up maxTraffic.
		failure(chromedp.Call(t.ctx, network.Disable, cdp.Empty{})), failure(chromedp.Call(t.ctx, cdplog.Disable, cdp.Empty{})),
		failure(chromedp.Call(t.ctx, css.Disable, cdp.Empty{})), failure(chromedp.Call(t.ctx, dom.Disable, cdp.Empty{})),
		chromedp.Do(t.ctx, chromedp.EmulateViewport(width, height)),
	)
}

// serve answers one of Chromium's requests. It never lets Chromium make it.
func (t *tab) serve(r *relay, e cdpfetch.EventRequestPaused) {
	answer := r.accept(e, e.FrameID == t.frame)
	send := func() {
		answer(t.ctx, func(reply *cdpfetch.FulfillRequestParams) {
			// An error means that the page has dropped the request, or that the process is ending.
			if reply == nil {
				_, _ = chromedp.CallBrowser(t.ctx, cdpfetch.FailRequest, cdpfetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
				return
			}
			reply.RequestID = e.RequestID
			_, _ = chromedp.CallBrowser(t.ctx, cdpfetch.FulfillRequest, *reply)
		})
	}
	t.listeners.Go(send)
}

// settle waits in real time, which animation frames need, for the page to come to rest.
// One whose text never rests, such as a ticker, is taken a little after its last request.
func (t *tab) settle(ctx context.Context, r *relay) {
	const state = `document.readyState == "complete" ? String(document.documentElement?.textContent.length) : ""`
	lastSize, lastAsked, idle := "", 0, 0
	for {
		size, _ := t.evaluate(ctx, state) // it fails while the page moves to another
		asked, pending := r.progress()
		if idle++; size == "" || pending > 0 || asked != lastAsked {
			idle = 0
		}
		if idle > 0 && size == lastSize || idle > 4 {
			return
		}
		lastSize, lastAsked = size, asked
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// skipAhead runs the page's timers at once, with its clock stopped while a request is out.
func (t *tab) skipAhead(ctx context.Context) {
	expired := chromedp.Events(ctx, emulation.VirtualTimeBudgetExpired)
	_, err := chromedp.Call(ctx, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy: emulation.VirtualTimePolicyPauseIfNetworkFetchesPending, Budget: new(float64(patience.Milliseconds())), MaxVirtualTimeTaskStarvationCount: 100,
	})
	if err == nil {
		for range expired { //nolint:errcheck // whatever ended the wait, the page is read as it is
			break
		}
	}
}

// evaluate runs a script that gives a string, in a world which the page's scripts cannot alter.
func (t *tab) evaluate(ctx context.Context, script string) (value string, err error) {
	world, err := chromedp.Call(ctx, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: t.frame, WorldName: "readiness"})
	if err != nil {
		return "", err
	}
	return chromedp.Run(ctx, chromedp.Evaluate[string](script, func(p *runtime.EvaluateParams) { p.ContextID = world.ExecutionContextID }))
}

// screenshot returns nil if none can be had, which spoils nothing else.
func (t *tab) screenshot() []byte {
	ctx, cancel := context.WithTimeout(t.ctx, 5*time.Second)
	defer cancel()
	shot, err := chromedp.Call(ctx, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{
		Format: cdppage.CaptureScreenshotFormatJpeg, Quality: new(int64(70)), Clip: &cdppage.Viewport{Width: width, Height: height, Scale: 0.75},
	})
	if err != nil || len(shot.Data) > maxScreenshot {
		return nil
	}
	return shot.Data
}

func (t *tab) read(r *relay) (page.Rendering, error) {
	text, err := t.evaluate(t.ctx, shownScript)
	var shown struct {
		URL, HTML string
		Cut       bool
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &shown)
	}
	if err != nil {
		return page.Rendering{}, fmt.Errorf("the page could not be read from the browser: %w", err)
	}
	if weburl.ParseFull(shown.URL) == nil {
		return page.Rendering{}, errors.New("a script took the browser to something that is no web page")
	}
	if shown.Cut {
		r.gap("the rendered page is larger than the limit of 2 million characters, or deeper than 400 elements")
	}
	parsed, err := page.Parse(t.ctx, shown.HTML, "text/html; charset=utf-8", shown.URL)
	if err != nil {
		return page.Rendering{}, err
	}
	content, err := markdown.Extract(t.ctx, parsed)
	if err != nil {
		return page.Rendering{}, err
	}
	return page.Rendering{URL: shown.URL, HTML: shown.HTML, Text: content.Text(), Gaps: r.sortedGaps()}, nil
}
