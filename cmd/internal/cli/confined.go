package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// OpenConfined is OpenSiteOrFolder for a site that the user did not type. A loopback host is
// refused like any private one, and a folder must lie under root, which may be nil.
func (s *Source) OpenConfined(ctx context.Context, typed string, root *os.Root) (*Target, error) {
	isPath := typed != "" && (looksLikePath(typed) || isDotlessName(typed))
	name, err := Within(root, typed)
	if err == nil {
		var info fs.FileInfo
		if info, err = root.Stat(name); err == nil && !info.IsDir() {
			return nil, fmt.Errorf("%s is a file; give a URL or a site's folder", typed)
		}
	}
	switch {
	case err != nil && !isPath:
		return s.open(typed, func(t *Target) error { return s.connect(t) })
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder %s in %s; build the site first, or give a URL with its scheme", typed, root.Name())
	case errors.As(err, new(*fs.PathError)):
		return nil, fmt.Errorf("%s cannot be read within the server's --root: %w", typed, errors.Unwrap(err))
	case err != nil:
		return nil, err
	}
	return s.open(name, func(t *Target) error { return t.serveFolder(ctx, root.OpenRoot, s.BaseURL) })
}

// Within returns the name under root of a path that is relative to it, or absolute. Root,
// which may be nil, must have been opened by its absolute path.
func Within(root *os.Root, typed string) (name string, err error) {
	if root == nil {
		return "", fmt.Errorf("%s cannot be read: files are read only if the server is started with --root", typed)
	}
	if name = typed; filepath.IsAbs(typed) {
		name, err = filepath.Rel(root.Name(), typed)
	}
	if err != nil || !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is not under the server's --root, %s", typed, root.Name())
	}
	return name, nil
}
