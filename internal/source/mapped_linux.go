package source

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapFile returns the start of a file as memory that must not be written to, or nil if its file system cannot do that.
func mapFile(f *os.File, size int) []byte {
	text, _ := unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
	return text
}

func unmap(text []byte) { _ = unix.Munmap(text) } // which fails only for what was not mapped
