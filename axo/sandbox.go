package axo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/text/safetext"

	"github.com/readiness/readiness/axo/internal/proxy"
)

// A Sandbox runs a service's command-line tools away from the host. Their
// arguments come from a model that reads the service's text, so it must assume the
// worst of them. It must be safe for concurrent use.
type Sandbox interface {
	// Run runs one command to its end, or until ctx ends. A command that fails is an
	// Output; an error means that it could not be run.
	Run(ctx context.Context, cmd Command) (Output, error)
}

// A Command is what a [Sandbox] is asked to run.
type Command struct {
	// Args is one of [Options.Programs] and its arguments. No shell reads them.
	Args []string
	// Fetcher must be the command's only way to the network: it keeps to the allowed
	// hosts and methods, adds the credentials and masks them in replies. Nil means
	// no network at all.
	Fetcher fetch.Fetcher
}

// An Output is how a [Command] ended.
type Output struct {
	// Text is its standard output and error together.
	Text     string
	ExitCode int
}

// Bubblewrap is a [Sandbox] for Linux, which needs bwrap, and socat for commands
// that use the network. The zero value is ready to use.
//
// A command sees /usr read-only and an empty home that lasts as long as it does.
// It has no other file, process or environment variable of the host, and no
// network. Its way out is an HTTP proxy, named in HTTPS_PROXY and its kin, that
// hands each request to [Command.Fetcher]. The certificate to trust is named in
// SSL_CERT_FILE and its kin. Memory and CPU are not bounded.
type Bubblewrap struct {
	// Mounts lists further files and folders to show read-only, at their own paths.
	// A folder is added to PATH, as is the one that holds a file.
	Mounts []string
	// Env lists further variables, as "NAME=value". The model may come to see them,
	// so give a program that insists on a key a dummy, and the real one as a
	// [Credential].
	Env []string
}

const (
	maxCommandOutput = 1 << 20
	scratchBytes     = "67108864"
	// started is written to descriptor 3 once the sandbox stands, which tells its own
	// failures from the command's.
	launcher = `command -v "$1" >/dev/null || { echo "$1 is not in the sandbox" >&2; exit 1; }
if [ -S /run/axo/proxy ]; then
	command -v socat >/dev/null || { echo "socat is not installed" >&2; exit 1; }
	socat TCP-LISTEN:3128,bind=127.0.0.1,fork UNIX-CONNECT:/run/axo/proxy >/dev/null 2>&1 3>&- &
	until grep -q ':0C38 ' /proc/net/tcp; do kill -0 $! || exit 1; sleep 0.01; done
fi
echo started >&3
exec "$@" 3>&-`
)

// Run runs the command in a sandbox of its own. It keeps the first MiB of output.
func (b Bubblewrap) Run(ctx context.Context, cmd Command) (Output, error) {
	if len(cmd.Args) == 0 {
		return Output{}, errors.New("the command is empty")
	}
	args, err := b.arguments()
	if err != nil {
		return Output{}, err
	}
	if cmd.Fetcher != nil {
		dir, stop, err := startProxy(ctx, cmd.Fetcher)
		if err != nil {
			return Output{}, fmt.Errorf("starting the sandbox's proxy: %w", err)
		}
		defer stop()
		args = append(args, proxyArguments(dir)...)
	}
	return runBubblewrap(ctx, append(append(args, "--remount-ro", "/", "--", "/bin/sh", "-c", launcher, "sh"), cmd.Args...))
}

func (b Bubblewrap) arguments() ([]string, error) {
	args := []string{
		"--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--clearenv", "--hostname", "sandbox",
		"--proc", "/proc", "--dev", "/dev", "--size", scratchBytes, "--tmpfs", "/tmp", "--chdir", "/tmp", "--setenv", "HOME", "/tmp",
	}
	for _, dir := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	path := ""
	for _, mount := range b.Mounts {
		mount, err := filepath.Abs(mount)
		var info os.FileInfo
		if err == nil {
			info, err = os.Stat(mount)
		}
		if err != nil {
			return nil, err
		}
		if args = append(args, "--ro-bind", mount, mount); !info.IsDir() {
			mount = filepath.Dir(mount)
		}
		path += mount + ":"
	}
	args = append(args, "--setenv", "PATH", path+"/usr/local/bin:/usr/bin:/bin")
	for _, variable := range b.Env {
		name, value, _ := strings.Cut(variable, "=")
		args = append(args, "--setenv", name, value)
	}
	return args, nil
}

func proxyArguments(dir string) []string {
	args := []string{"--ro-bind", dir, "/run/axo", "--setenv", "NODE_USE_ENV_PROXY", "1"}
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		args = append(args, "--setenv", name, "http://127.0.0.1:3128")
	}
	for _, name := range []string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"} {
		args = append(args, "--setenv", name, "/run/axo/ca.pem")
	}
	return args
}

// startProxy serves on a socket in a new folder, beside the certificate to trust.
func startProxy(ctx context.Context, fetcher fetch.Fetcher) (dir string, stop func(), err error) {
	if dir, err = os.MkdirTemp("", "axo"); err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	stop = func() {
		cancel()
		serving.Wait()
		_ = os.RemoveAll(dir) // it holds nothing secret
	}
	p, err := proxy.New(ctx, fetcher)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "ca.pem"), p.Authority(), 0o600)
	}
	var listener net.Listener
	if err == nil {
		listener, err = net.Listen("unix", filepath.Join(dir, "proxy"))
	}
	if err != nil {
		stop()
		return "", nil, err
	}
	serving.Go(func() { p.Serve(listener) })
	return dir, stop, nil
}

func runBubblewrap(ctx context.Context, args []string) (Output, error) {
	signal, signalled, err := os.Pipe()
	if err != nil {
		return Output{}, err
	}
	defer signal.Close()
	var output cappedBuffer
	process := exec.CommandContext(ctx, "bwrap", args...)
	// The sandbox's first process is bwrap's own, and shows its environment in /proc.
	process.Env = []string{}
	process.Stdout, process.Stderr, process.ExtraFiles, process.WaitDelay = &output, &output, []*os.File{signalled}, time.Second
	err = process.Run()
	_ = signalled.Close()
	_ = signal.SetReadDeadline(time.Now().Add(time.Second))
	started, _ := signal.Read(make([]byte, 1))
	switch {
	case ctx.Err() != nil:
		return Output{}, ctx.Err()
	case process.ProcessState == nil:
		return Output{}, fmt.Errorf("bubblewrap could not be started: %w", err)
	case started == 0:
		return Output{}, fmt.Errorf("the sandbox did not start: %s", safetext.Terminal(safetext.Excerpt(output.kept.String(), 300)))
	}
	return Output{Text: output.kept.String(), ExitCode: process.ProcessState.ExitCode()}, nil
}

// A cappedBuffer takes everything, and keeps the start.
type cappedBuffer struct{ kept bytes.Buffer }

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.kept.Write(p[:min(len(p), maxCommandOutput-b.kept.Len())])
	return len(p), nil
}
