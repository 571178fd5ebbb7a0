package main

import (
	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/browser"
)

// browserFlags ask for the page to be rendered. Each implies --browser.
type browserFlags struct {
	wanted   bool
	opts     browser.Options
	chromium *browser.Chromium
}

func (b *browserFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&b.wanted, "browser", false, "render the page in Chromium, and report what exists only after scripts")
	flags.BoolVar(&b.opts.NoSandbox, "browser-no-sandbox", false, "--browser without Chromium's sandbox, as root needs; only for sites that you trust")
	flags.StringVar(&b.opts.Path, "browser-path", "", "--browser with this `PROGRAM` (default: Chromium or Chrome, where it is found)")
}

// open gives opts a browser, if one was asked for. Defer close.
func (b *browserFlags) open(opts *readiness.Options) (err error) {
	if !b.wanted && b.opts == (browser.Options{}) {
		return nil
	}
	if b.chromium, err = browser.New(b.opts); err == nil {
		opts.Browser = b.chromium
	}
	return err
}

func (b *browserFlags) close() {
	if b.chromium != nil {
		b.chromium.Wait()
	}
}
