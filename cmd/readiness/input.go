package main

import (
	"errors"
	"os"
	"strings"
)

// openFile is os.Open, except that advice is the error if name is a site or a folder.
func openFile(name, advice string) (*os.File, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() || err != nil && strings.Contains(name, "://") {
		return nil, errors.New(advice)
	}
	return os.Open(name)
}
