package batchfile

import (
	"os"
	"path/filepath"
	"strings"
)

// flagsFile names the hidden file beside the results that holds their flags. The
// results have no place for them that a script or a spreadsheet would pass over.
func (w *Writer) flagsFile() string {
	folder, name := filepath.Split(w.file.Name())
	return folder + "." + name + ".flags"
}

// NoteFlags keeps the flags that a file's results are made with, if it can: they
// serve only a warning.
func (w *Writer) NoteFlags(flags string) {
	if w.regular {
		_ = os.WriteFile(w.flagsFile(), []byte(flags+"\n"), 0o600)
	}
}

// Flags returns what NoteFlags kept, and whether there is such a note.
func (w *Writer) Flags() (flags string, known bool) {
	data, err := os.ReadFile(w.flagsFile())
	return strings.TrimSpace(string(data)), err == nil
}
