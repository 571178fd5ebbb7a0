//go:build unix && !aix && !solaris

package batchfile

import (
	"errors"
	"os"
	"syscall"
)

// isTaken locks the file until it is closed or the process dies, and reports whether
// another has done so first. A file system without locks takes nobody's side.
func isTaken(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
