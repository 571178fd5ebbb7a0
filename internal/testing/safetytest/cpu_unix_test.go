//go:build unix

package safetytest

import (
	"syscall"
	"time"
)

// cpuUsed returns the processor time of this process so far.
func cpuUsed() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
