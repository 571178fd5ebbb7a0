package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness"
	"github.com/readiness/readiness/indexai"
	"github.com/readiness/readiness/internal/text/textfile"
)

// A storedFile is the JSON of one report, or the JSON Lines of a batch, which are too many to hold.
type storedFile struct {
	io.Reader
	io.Closer
	name    string
	isBatch bool
}

// openStored opens a file, or standard input if name is "-".
func openStored(cmd *cobra.Command, name string) (*storedFile, error) {
	input := io.NopCloser(cmd.InOrStdin())
	if name != "-" {
		var err error
		if input, err = openFile(name, "give a stored report in place of a site or a folder; readiness audit --output report.json writes one"); err != nil {
			return nil, err
		}
	}
	var start bytes.Buffer
	var first struct{ Error, Columns json.RawMessage }
	decoder := json.NewDecoder(textfile.NewReader(io.TeeReader(input, &start)))
	isBatch := decoder.Decode(&first) == nil && (first.Error != nil || first.Columns != nil || decoder.More())
	return &storedFile{io.MultiReader(&start, input), input, name, isBatch}, nil
}

func readReport(cmd *cobra.Command, name string) (*readiness.Report, error) {
	file, err := openStored(cmd, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return decodeReport(name, file)
}

func decodeReport(name string, r io.Reader) (*readiness.Report, error) {
	report, err := readiness.ReadReport(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return report, nil
}

// decodeValidation returns the report of the indexai command, or nil if data is not one.
func decodeValidation(data []byte) *indexai.Report {
	var report indexai.Report
	text := textfile.Decode(string(data))
	if json.Unmarshal([]byte(text), &report) != nil || report.Findings == nil || report.Evaluated == nil {
		return nil
	}
	return &report
}
