package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Absolute is filepath.Abs, which fails only where the working folder is gone.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Resolve makes a path absolute and follows its symbolic links, as far as it exists.
func Resolve(path string) string {
	if working, err := os.Getwd(); err == nil && !filepath.IsAbs(path) && filepath.VolumeName(path) == "" {
		path = working + string(filepath.Separator) + path // Join would take "link/.." for "."
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// IsFile reports whether path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Within reports whether path is folder or lies below it, by their spelling.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Roles says what each of some files is for, and knows a file by any of its names:
// through symbolic and hard links, and by its path if it does not exist yet. The zero Roles is empty.
type Roles struct {
	byPath map[string]string
	bySize map[int64][]fileRole // spares comparing a file with every other
}

type fileRole struct {
	info fs.FileInfo
	role string
}

// Add gives the file at path a role.
func (r *Roles) Add(path, role string) {
	if info, err := os.Stat(path); err == nil {
		r.AddOpen(info, role)
	}
	if r.byPath == nil {
		r.byPath = map[string]string{}
	}
	r.byPath[Resolve(path)] = role
}

// AddOpen is Add for a file that may have no path.
func (r *Roles) AddOpen(info fs.FileInfo, role string) {
	if r.bySize == nil {
		r.bySize = map[int64][]fileRole{}
	}
	r.bySize[info.Size()] = append(r.bySize[info.Size()], fileRole{info, role})
}

// Of returns the last role that the file at path was given, or "". Devices and pipes hold nothing to lose, and have none.
func (r *Roles) Of(path string) string {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return ""
		}
		for _, other := range slices.Backward(r.bySize[info.Size()]) {
			if os.SameFile(info, other.info) {
				return other.role
			}
		}
	}
	return r.byPath[Resolve(path)]
}
