package files

import (
	"os"
	"path/filepath"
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
