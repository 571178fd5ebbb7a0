package publish

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/readiness/readiness/publish/internal/ledger"
	"github.com/readiness/readiness/publish/internal/twin"
)

// Changes are the paths at which a folder differs from a view, each list in order.
type Changes struct {
	Added, Changed, Removed []string
}

// None reports whether the folder is up to date.
func (c Changes) None() bool { return len(c.Added)+len(c.Changed)+len(c.Removed) == 0 }

// Compare returns what [View.Write] would change in a folder, and writes nothing.
func (v *View) Compare(dir string) (Changes, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		var all Changes
		for _, f := range v.Files {
			all.Added = append(all.Added, f.Path)
		}
		return all, nil
	} else if err != nil {
		return Changes{}, err
	}
	defer root.Close()
	changes, _, err := v.compare(root.FS())
	return changes, err
}

// Write brings a folder up to date with the view, and makes it if need be. The folder
// stands for the view's URL, and may be the site's build folder.
//
// It replaces and removes only files that an earlier Write left and nobody has edited,
// and writes nothing outside the folder. If another file is in the way, as when the
// folder was not Options.Out, that is an error. The new files are all written before
// any takes its place, so a full disk changes nothing.
func (v *View) Write(dir string) (Changes, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Changes{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Changes{}, err
	}
	defer root.Close()
	changes, old, err := v.compare(root.FS())
	if err == nil && !changes.None() {
		err = v.apply(root, changes, old)
	}
	if err != nil {
		return Changes{}, fmt.Errorf("writing to %s: %w", dir, err)
	}
	return changes, nil
}

func (v *View) compare(folder fs.FS) (changes Changes, old *ledger.Ledger, err error) {
	if old, err = ledger.Read(folder); err != nil {
		return changes, nil, err
	}
	for _, f := range v.Files {
		switch content, exists, err := readRegular(folder, f.Path); {
		case err != nil:
			return changes, nil, fmt.Errorf("%s is in the way: %w", f.Path, err)
		case !exists:
			changes.Added = append(changes.Added, f.Path)
		case content == f.Content:
		case f.Path == ledger.Path || old.Holds(f.Path, content):
			changes.Changed = append(changes.Changed, f.Path)
		default:
			return changes, nil, fmt.Errorf("%s is in the way: it was not generated, or has been edited since", f.Path)
		}
	}
	old = cmp.Or(old, ledger.New(v.Generated))
	for _, path := range slices.Sorted(maps.Keys(old.Files)) {
		if _, wanted := v.file(path); wanted || !couldBeGenerated(path) {
			continue
		}
		if content, exists, _ := readRegular(folder, path); exists && old.Holds(path, content) {
			changes.Removed = append(changes.Removed, path)
		}
	}
	return changes, old, nil
}

// couldBeGenerated keeps a ledger that someone has edited from removing a page.
func couldBeGenerated(name string) bool {
	return twin.Is(name) && twin.IsFileName(name) || isRootFile(name)
}

// isRootFile reports whether a path is one at which a view may have a file about the whole site.
func isRootFile(name string) bool {
	isNested := strings.HasPrefix(name, nestedFolder) && strings.HasSuffix(name, "/"+llmsPath)
	return isNested || strings.HasPrefix(name, sitemapPartPrefix) || slices.Contains(rootPaths, name)
}

func (v *View) apply(root *os.Root, changes Changes, old *ledger.Ledger) (err error) {
	stage := ".readiness-" + rand.Text()
	if err := root.Mkdir(stage, 0o777); err != nil {
		return err
	}
	defer func() { _ = root.RemoveAll(stage) }()

	// The first ledger lists the old files and the new, so that a run that is killed
	// halfway leaves none that the next would take for the owner's.
	paths := slices.DeleteFunc(slices.Concat(changes.Added, changes.Changed), func(path string) bool { return path == ledger.Path })
	files := make([]File, 1, len(paths)+2)
	for _, path := range paths {
		f, _ := v.file(path)
		files = append(files, f)
	}
	old.Admit(v.ledger)
	files[0] = File{ledger.Path, old.String()}
	files = append(files, File{ledger.Path, v.ledger.String()})

	staged := func(i int) string { return fmt.Sprintf("%s/%d", stage, i) }
	for i, f := range files {
		if err := create(root, staged(i), f.Content); err != nil {
			return err
		}
	}
	if err := makeFolders(root, files); err != nil {
		return err
	}
	last := len(files) - 1
	for i, f := range files[:last] {
		if err := root.Rename(staged(i), f.Path); err != nil {
			return err
		}
	}
	for _, name := range changes.Removed {
		if err := root.Remove(name); err != nil {
			return err
		}
		removeEmpty(root, path.Dir(name))
	}
	return root.Rename(staged(last), ledger.Path)
}

func create(root *os.Root, name, content string) error {
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// makeFolders makes the files' folders, and finds one that cannot be written to before any file is moved.
func makeFolders(root *os.Root, files []File) error {
	made := map[string]bool{".": true}
	for _, f := range files {
		folder := path.Dir(f.Path)
		if made[folder] {
			continue
		}
		info, err := root.Stat(folder)
		if err != nil {
			err = root.MkdirAll(folder, 0o777)
		} else if info.Mode().Perm()&0o222 == 0 && os.Geteuid() > 0 {
			err = &fs.PathError{Op: "write", Path: folder, Err: fs.ErrPermission}
		}
		if made[folder] = true; err != nil {
			return err
		}
	}
	return nil
}

// removeEmpty removes a folder and those above it, as far as they are empty.
func removeEmpty(root *os.Root, folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		if info, err := root.Lstat(folder); err != nil || !info.IsDir() || root.Remove(folder) != nil {
			return
		}
	}
}
