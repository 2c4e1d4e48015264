//go:build !unix

package files

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

// isLocked reports whether a process has the lock file at path open.
func isLocked(path string) bool { return openForWriting(path) }
