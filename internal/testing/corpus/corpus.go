// Package corpus gives tests the third-party data that READINESS_CORPUS names.
// The data is not ours to ship, so a test that needs it skips without it.
package corpus

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// File returns the bytes of a file in the corpus, exactly as stored.
func File(tb testing.TB, name string) []byte {
	tb.Helper()
	dir := os.Getenv("READINESS_CORPUS")
	if dir == "" {
		tb.Skip("READINESS_CORPUS is not set, so the third-party corpus is not measured")
	}
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Text is File, unpacked if the name ends in ".gz".
func Text(tb testing.TB, name string) string {
	tb.Helper()
	data := File(tb, name)
	if !strings.HasSuffix(name, ".gz") {
		return string(data)
	}
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	if data, err = io.ReadAll(packed); err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	return string(data)
}

// Rows decodes a JSON Lines file of the corpus.
func Rows[T any](tb testing.TB, name string) []T {
	tb.Helper()
	var rows []T
	for dec := json.NewDecoder(strings.NewReader(Text(tb, name))); dec.More(); {
		var row T
		if err := dec.Decode(&row); err != nil {
			tb.Fatalf("%s, row %d: %v", name, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	return rows
}
