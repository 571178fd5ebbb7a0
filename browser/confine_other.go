//go:build !unix

package browser

import "os/exec"

// confine does nothing here: Chromium ends its own children, and its pipe is not metered.
func confine(*exec.Cmd, func(error)) (release func()) { return func() {} }
