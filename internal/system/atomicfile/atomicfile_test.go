package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/readiness/readiness/internal/system/atomicfile"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func holds(t *testing.T, name, want string, files int) {
	t.Helper()
	got, err := os.ReadFile(name)
	beside, _ := os.ReadDir(filepath.Dir(name))
	if string(got) != want || len(beside) != files {
		t.Errorf("got %.20q (%v) and %d files, want %q and %d", got, err, len(beside), want, files)
	}
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), strings.Repeat("n", 250))
	if err := atomicfile.Write(name, text("old")); err != nil {
		t.Fatal(err)
	}
	broke := errors.New("broke")
	err := atomicfile.Write(name, func(w io.Writer) error {
		_ = text(strings.Repeat("new", 1<<16))(w)
		holds(t, name, "old", 2)
		return broke
	})
	if !errors.Is(err, broke) {
		t.Errorf("got %v", err)
	}
	holds(t, name, "old", 1)

	defer func() {
		_ = recover()
		holds(t, name, "old", 1)
	}()
	_ = atomicfile.Write(name, func(io.Writer) error { panic("boom") })
}

func TestErrorsNameTheFile(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{dir, filepath.Join(dir, "missing", "a")} {
		err := atomicfile.Write(name, text("a"))
		if err == nil || !strings.HasPrefix(err.Error(), "write "+name+": ") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("got %v", err)
		}
		if name != dir && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v does not match fs.ErrNotExist", err)
		}
	}
}

func TestLinksPermissionsAndPipesSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix files")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	err := errors.Join(os.Symlink("target", link), atomicfile.Write(link, text("old")), os.Chmod(target, 0o660), atomicfile.Write(link, text("new")))
	if err != nil {
		t.Fatal(err)
	}
	holds(t, target, "new", 2)
	if info, _ := os.Stat(target); info.Mode() != 0o660 {
		t.Errorf("mode %v", info.Mode())
	}

	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	err = errors.Join(atomicfile.Write(fmt.Sprint("/dev/fd/", w.Fd()), text("piped")), w.Close())
	if got, _ := io.ReadAll(r); err != nil || string(got) != "piped" {
		t.Errorf("got %q, %v", got, err)
	}
}
