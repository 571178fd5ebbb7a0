//go:build !unix

package safetytest

import "time"

// cpuUsed is zero where it cannot be read finely, which leaves memory alone to be judged.
func cpuUsed() time.Duration { return 0 }
