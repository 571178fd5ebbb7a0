// Package cli holds what the commands share: exit codes, network flags, output
// and progress.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/internal/text/safetext"
)

// The exit codes.
const (
	ExitOK     = 0
	ExitMissed = 1 // the work was done, and a gate was missed
	ExitFailed = 2 // the work could not be done
)

// Missed is the error of a command whose gates were not met.
type Missed []string

func (m Missed) Error() string { return strings.Join(m, "\n") }

// Main runs a command as the whole program. The first interrupt cancels its
// context, and the second ends it at once.
func Main(root *cobra.Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	code := Run(ctx, root, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// Run runs a command, prints its error, and returns the exit code.
func Run(ctx context.Context, root *cobra.Command, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if number := new(strconv.NumError); errors.As(err, &number) {
			wanted := map[string]string{"ParseFloat": "a number", "ParseBool": "true or false"}[number.Func]
			err = errors.New(strings.Replace(err.Error(), number.Error(), "give "+cmp.Or(wanted, "a whole number"), 1))
		}
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	err := root.ExecuteContext(ctx)
	if err == nil {
		return ExitOK
	}
	text := err.Error()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		text = strings.Replace(text, ctx.Err().Error(), "interrupted", 1)
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			fmt.Fprintf(stderr, "%s: %s\n", root.Name(), safetext.Terminal(line))
		}
	}
	if errors.As(err, new(Missed)) {
		return ExitMissed
	}
	return ExitFailed
}

// Args requires exactly the named arguments.
func Args(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == len(names) {
			return nil
		}
		want := "no arguments"
		if len(names) > 0 {
			want = strings.Join(names, " and ")
		}
		return fmt.Errorf("%s takes %s, and was given %d; see %s --help", cmd.Name(), want, len(args), cmd.CommandPath())
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
