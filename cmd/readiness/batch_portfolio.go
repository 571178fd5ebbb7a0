package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/readiness/readiness/render"
)

// resultsSuffix makes the name of a portfolio's JSON Lines from its own.
const resultsSuffix = ".jsonl"

// A portfolioOutput is a document about a whole batch. It can be written only at the end,
// so the results go to a file of JSON Lines first, which a later run can resume or compare with.
type portfolioOutput struct {
	outputFlags
	results string
	// scratch is the folder of the results, if the document goes to a stream and they are not kept.
	scratch string
}

func newPortfolioOutput(format render.Format, file string, resume bool) (*portfolioOutput, error) {
	p := &portfolioOutput{outputFlags: outputFlags{format: format, file: file}, results: file + resultsSuffix}
	info, err := os.Stat(file)
	exists := err == nil
	switch {
	case file == "" || exists && !info.Mode().IsRegular():
		p.scratch, err = os.MkdirTemp("", "readiness")
		p.results = filepath.Join(p.scratch, "results"+resultsSuffix)
		return p, err
	case !exists || info.Size() == 0:
	case holdsJSON(file):
		return nil, fmt.Errorf("%s holds JSON Lines; rename it to %s and add --resume, or give --format json", file, p.results)
	case !resume:
		return nil, fmt.Errorf("%s is not empty; add --resume to continue it, or remove it and %s to start again", file, p.results)
	}
	return p, nil
}

func holdsJSON(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	first, _ := bufio.NewReader(file).ReadByte()
	return first == '{'
}

// finish writes the document from the results so far.
func (p *portfolioOutput) finish(cmd *cobra.Command) error {
	results, err := os.Open(p.results)
	if err != nil {
		return err
	}
	defer results.Close()
	return p.write(cmd, func(w io.Writer, opts render.Options) error { return render.Portfolio(w, results, p.format, opts) })
}

func (p *portfolioOutput) close() {
	if p.scratch != "" {
		_ = os.RemoveAll(p.scratch)
	}
}
