package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/readiness/readiness/internal/system/atomicfile"
	"github.com/readiness/readiness/internal/text/safetext"
)

// Write sends a report to the named file, atomically, or to standard output if
// the name is "" or "-".
func Write(cmd *cobra.Command, name string, write func(io.Writer) error) error {
	if name != "" && name != "-" {
		return atomicfile.Write(name, write)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// CheckDestination finds a mistyped path before the work is done, not after.
func CheckDestination(flag, name string) error {
	if name == "" || name == "-" {
		return nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return fmt.Errorf("%s %s is a folder; give a file name", flag, name)
	}
	if info, err := os.Stat(filepath.Dir(name)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s %s: there is no folder %s", flag, name, filepath.Dir(name))
	}
	return nil
}

// Columns returns the width of the terminal that w is, or 0 if it is none.
func Columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Colored reports whether w is a terminal whose user has not declined colour.
func Colored(w io.Writer) bool {
	return Columns(w) > 0 && os.Getenv("NO_COLOR") == ""
}

// A Progress is a line on standard error that says how far the work has come. A
// terminal's is redrawn in place. A log gets a line now and then, and none from
// work that is soon over. It is safe for concurrent use.
type Progress struct {
	out     io.Writer
	columns int

	mu    sync.Mutex
	last  time.Time
	drawn bool
}

// NewProgress returns a Progress on the command's standard error.
func NewProgress(cmd *cobra.Command) *Progress {
	p := &Progress{out: cmd.ErrOrStderr(), columns: Columns(cmd.ErrOrStderr())}
	if p.columns == 0 {
		p.last = time.Now()
	}
	return p
}

// Update replaces the line, unless it has only just been drawn.
func (p *Progress) Update(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch waited := time.Since(p.last); {
	case p.columns > 0 && waited >= 50*time.Millisecond:
		fmt.Fprint(p.out, "\r\x1b[K", safetext.Clip(safetext.Terminal(line), p.columns-2))
		p.last, p.drawn = time.Now(), true
	case p.columns == 0 && waited >= 5*time.Second:
		fmt.Fprintln(p.out, safetext.Terminal(line))
		p.last = time.Now()
	}
}

// Println writes a line that stays.
func (p *Progress) Println(line string) {
	p.Clear()
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintln(p.out, safetext.Terminal(line))
}

// Clear removes the line. Call it before printing anything else.
func (p *Progress) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.drawn = false
	}
}
