// Package atomicfile writes a file so that a reader finds the old content or
// the new, never a part of either.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	newFileMode = 0o666 // less the umask
	maxLinks    = 40
)

// Write replaces the named file with what write produces, and leaves it as it
// was if anything fails. A file that exists keeps its permissions, and a
// symbolic link is followed. A device or a pipe, such as /dev/stdout, cannot be
// replaced and is written to directly.
func Write(name string, write func(io.Writer) error) error {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = replace(followLinks(name), nil, write)
	case err != nil:
	case old.IsDir():
		err = errors.New("is a directory")
	case old.Mode().IsRegular():
		err = replace(followLinks(name), old, write)
	default:
		err = writeInPlace(name, write)
	}
	if err == nil {
		return nil
	}
	// The temporary file's name would only puzzle the reader.
	switch cause := err.(type) { //nolint:errorlint // an error that write has wrapped keeps its words
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(name string) string {
	for range maxLinks {
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(name)
			target = dir + target // not Join, whose cleaning of ".." ignores links
		}
		name = target
	}
	return name
}

func replace(name string, old fs.FileInfo, write func(io.Writer) error) error {
	mode := fs.FileMode(newFileMode)
	if old != nil {
		mode = old.Mode().Perm()
	}
	dir, _ := filepath.Split(name)
	file, err := os.OpenFile(dir+"."+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) // there is nothing to remove once it is renamed
	defer file.Close()
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, on file systems that have permissions
	}
	if err := cmp.Or(buffered(file, write), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

func writeInPlace(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(buffered(file, write), file.Close())
}

func buffered(file io.Writer, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}
