package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/readiness/readiness/fetch"
	"github.com/readiness/readiness/internal/testing/testsite"
)

// BenchmarkCommand runs the built program against the demo shop on loopback, with a
// delay added to each reply, and gives its wall time and its highest resident size.
func BenchmarkCommand(b *testing.B) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("peak memory is read from Linux's /proc")
	}
	program := filepath.Join(b.TempDir(), "readiness")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	const public = "http://ropewalk.example"
	site := testsite.Serve(fetch.FS(public, os.DirFS("../../examples/site")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(50 * time.Millisecond)
		r.Host = strings.TrimPrefix(public, "http://")
		site.ServeHTTP(w, r)
	}))
	defer server.Close()

	var peakKiB int
	for b.Loop() {
		// The gate makes the exit code say that the shop was really read.
		command := exec.CommandContext(b.Context(), program, "audit", server.URL, "--base-url", "https://ropewalk.example", "--min-level", "1")
		peakKiB = max(peakKiB, runForPeak(b, command))
	}
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
}

// runForPeak returns the last high-water mark, in KiB, that the process shows before
// it ends. getrusage would count this process's own peak too.
func runForPeak(b *testing.B, command *exec.Cmd) (peakKiB int) {
	var complaints bytes.Buffer
	command.Stdout, command.Stderr = io.Discard, &complaints
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	for ; ; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		_, mark, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			break
		}
		if _, err := fmt.Sscan(mark, &peakKiB); err != nil {
			b.Fatal(err)
		}
	}
	if err := command.Wait(); err != nil {
		b.Fatalf("%v: %s", err, &complaints)
	}
	return peakKiB
}
