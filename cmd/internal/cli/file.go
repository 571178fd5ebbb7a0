package cli

import (
	"path/filepath"
	"slices"
	"strings"
)

// NamesFile reports whether typed, which does not exist, was meant as a file and not as a URL.
func NamesFile(typed string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(typed), "/")
	return looksLikePath(typed) || isDotlessName(typed) || slices.Contains(fileExtensions, filepath.Ext(first))
}
