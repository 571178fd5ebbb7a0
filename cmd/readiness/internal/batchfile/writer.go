package batchfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// A Writer writes each Result whole, and at once, so that a process that is killed
// leaves at most its last line torn.
type Writer struct {
	out     io.Writer
	file    *os.File // if it was opened here
	regular bool
	format  Format
	begun   bool // a line of the file has been read
	line    bytes.Buffer
}

// NewWriter returns a Writer to a stream.
func NewWriter(out io.Writer, format Format) *Writer {
	return &Writer{out: out, format: format}
}

// Create returns a Writer to a file that is new or empty, and refuses any other.
func Create(name string, format Format) (*Writer, error) {
	w, size, err := open(name, os.O_WRONLY, format)
	if err == nil && w.regular && size > 0 {
		_ = w.file.Close()
		return nil, fmt.Errorf("%s is not empty; add --resume to continue it, or remove it to start again", name)
	}
	return w, err
}

// Resume passes each entry of a file to earlier, drops a torn last line, and returns
// a Writer that adds to the file, which need not exist. A file that holds anything
// else is refused, and left as it is.
func Resume(ctx context.Context, name string, format Format, earlier func(Entry)) (*Writer, error) {
	w, size, err := open(name, os.O_RDWR, format)
	if err != nil {
		return nil, err
	}
	if err := w.recover(ctx, size, earlier); err != nil {
		_ = w.file.Close()
		return nil, fmt.Errorf("cannot resume %s: %w", name, err)
	}
	return w, nil
}

func open(name string, access int, format Format) (w *Writer, size int64, err error) {
	file, err := os.OpenFile(name, access|os.O_CREATE, 0o666)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		if isTaken(file) {
			err = fmt.Errorf("another batch is writing %s; stop it first", name)
		} else {
			info, err = file.Stat() // whoever held it may have written since
		}
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return &Writer{out: file, file: file, regular: info.Mode().IsRegular(), format: format}, info.Size(), nil
}

func (w *Writer) recover(ctx context.Context, size int64, earlier func(Entry)) error {
	if !w.regular {
		return errors.New("it is not a regular file")
	}
	sound, ended, err := w.scan(ctx, earlier)
	if err != nil {
		return err
	}
	if sound < size {
		if err := w.file.Truncate(sound); err != nil {
			return err
		}
	}
	if _, err = w.file.Seek(sound, io.SeekStart); err == nil && !ended {
		_, err = w.file.WriteString("\n")
	}
	return err
}

// scan returns how many bytes of the file are sound, and whether they end a line.
func (w *Writer) scan(ctx context.Context, earlier func(Entry)) (sound int64, ended bool, err error) {
	in := bufio.NewReaderSize(w.file, 64<<10)
	ended = true
	for number := 1; ctx.Err() == nil; number++ {
		raw, err := in.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, false, err
		}
		whole := err == nil
		raw = bytes.TrimRight(raw, "\x00") // as a power cut may leave at the end
		text := bytes.TrimRight(bytes.TrimPrefix(raw, []byte("\uFEFF")), "\r\n")
		var fault error
		switch {
		case len(text) == 0 && !whole:
			return sound, ended, nil
		case len(text) == 0:
		case !w.begun && w.format.hasHeader():
			if !whole || !w.format.readHeader(text) {
				fault = errors.New("it is not the header")
			}
		// Only its line end shows that a row of CSV is complete.
		case !whole && (w.format.hasHeader() || !json.Valid(text)):
			fault = errors.New("it is incomplete")
		default:
			var entry Entry
			if entry, fault = w.format.decode(text); fault == nil {
				earlier(entry)
			}
		}
		if fault != nil {
			if _, err := in.Peek(1); errors.Is(err, io.EOF) && w.isTorn(text, whole) {
				return sound, ended, nil
			}
			return 0, false, w.refusal(number, fault)
		}
		sound, ended, w.begun = sound+int64(len(raw)), whole, w.begun || len(text) > 0
	}
	return 0, false, ctx.Err()
}

// isTorn reports whether a last line that cannot be read is the start of one of
// ours. An editor may have ended it since.
func (w *Writer) isTorn(text []byte, whole bool) bool {
	if w.format.hasHeader() {
		if !w.begun {
			return !whole && w.format.opens(text)
		}
		return !whole || bytes.Contains(text, []byte(","))
	}
	return !json.Valid(text) && (w.begun && !whole || w.format.opens(text))
}

func (w *Writer) refusal(number int, fault error) error {
	if !w.begun {
		return fmt.Errorf("it is not the output of a batch with --format %s; give its format, or another --output", w.format)
	}
	return fmt.Errorf("line %d is damaged (%w); delete that line, and its site is audited again", number, fault)
}

// Write adds a Result.
func (w *Writer) Write(r Result) error {
	w.line.Reset()
	if err := w.format.encode(&w.line, r); err != nil {
		return err
	}
	_, err := w.out.Write(w.line.Bytes())
	return err
}

// Close puts a file safely on disk.
func (w *Writer) Close() error {
	switch {
	case w.regular:
		return errors.Join(w.file.Sync(), w.file.Close())
	case w.file != nil:
		return w.file.Close()
	}
	return nil
}
