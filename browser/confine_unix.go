//go:build unix

package browser

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// confine makes ending cmd end all that it started, and meters the pipe on which it
// answers: chromedp would hold a message of any size. Call release once cmd has ended.
func confine(cmd *exec.Cmd, abort func(error)) (release func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	const answers = 1 // of the two pipes
	toClient, err := duplicate(cmd.ExtraFiles[answers])
	if cmd.Err = err; err != nil {
		return func() {}
	}
	fromBrowser, browserEnd, err := os.Pipe()
	if cmd.Err = err; err != nil {
		return func() { _ = toClient.Close() }
	}
	// Standard input is first read when the process has started, and has its own copy.
	cmd.ExtraFiles[answers], cmd.Stdin = browserEnd, closeOnRead{browserEnd}
	go func() {
		if _, err := io.CopyN(toClient, fromBrowser, maxTraffic); err == nil {
			abort(errFlooded)
		}
		_ = toClient.Close()
	}()
	return func() { _, _ = browserEnd.Close(), fromBrowser.Close() }
}

func duplicate(f *os.File) (*os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(f.Fd()))
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), f.Name()), nil
}

type closeOnRead struct{ file *os.File }

func (c closeOnRead) Read([]byte) (int, error) {
	_ = c.file.Close()
	return 0, io.EOF
}
