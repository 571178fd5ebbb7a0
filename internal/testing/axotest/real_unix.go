//go:build unix

package axotest

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// GiteaUser is the administrator of the server that [Gitea] starts.
const GiteaUser = "owner"

const giteaSettings = `WORK_PATH = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = http://127.0.0.1:%[2]s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = OFF
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

// onLoopback is loaded into a Node server that would listen on every interface.
const onLoopback = `data:text/javascript,import net from 'node:net'; const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ready) { return listen.call(this, port, '127.0.0.1', ready) }`

// Gitea starts a stock Gitea on loopback, and returns its URL and the administrator's token.
func Gitea(t testing.TB) (url, token string) {
	program, err := os.ReadFile(installed(t, "gitea"))
	must(t, err)
	// Gitea refuses to run as root, and another user may not reach it where it is installed.
	dir, err := os.MkdirTemp("", "gitea")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	port, settings := freePort(t), filepath.Join(dir, "app.ini")
	must(t, os.WriteFile(filepath.Join(dir, "gitea"), program, 0o755))
	must(t, os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, dir, port), 0o600))
	var user syscall.SysProcAttr
	if os.Geteuid() == 0 {
		const nobody = 65534
		user.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(t, cmp.Or(os.Chown(dir, nobody, nobody), os.Chown(settings, nobody, nobody)))
	}
	gitea := func(line string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "gitea"), append([]string{"--config", settings}, strings.Fields(line)...)...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, []string{"HOME=" + dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}, &user
		return cmd
	}
	url = serve(t, gitea("web"), port)
	out, err := gitea("admin user create --admin --access-token --random-password --must-change-password=false --email owner@example.com --username " + GiteaUser).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	words := strings.Fields(string(out))
	return url, words[len(words)-1]
}

// Everything starts the MCP project's "everything" server on loopback, with the transport
// "streamableHttp" or "sse", and returns its origin.
func Everything(t testing.TB, transport string) string {
	port := freePort(t)
	cmd := exec.CommandContext(t.Context(), installed(t, "node"), "--import", onLoopback, installed(t, "mcp-server-everything"), transport)
	cmd.Env = []string{"PORT=" + port} // one of its tools shows the environment
	return serve(t, cmd, port)
}

func installed(t testing.TB, program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not on the PATH; docs/axo.md says how to install it", program)
	} else if testing.Short() {
		t.Skipf("starting %s takes seconds", program)
	}
	return path
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

// serve runs cmd until the test ends, and waits for it to listen.
func serve(t testing.TB, cmd *exec.Cmd, port string) (origin string) {
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
	must(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it is killed
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for limit := time.After(2 * time.Minute); ; {
		select {
		case <-ended:
			t.Fatalf("%s ended at once: %s", cmd.Path, &log)
		case <-limit:
			t.Fatalf("%s does not listen", cmd.Path)
		case <-time.After(50 * time.Millisecond):
		}
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			_ = conn.Close()
			return "http://127.0.0.1:" + port
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
