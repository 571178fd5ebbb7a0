//go:build !unix || aix || solaris

package batchfile

import "os"

// isTaken cannot tell on this system.
func isTaken(*os.File) bool { return false }
