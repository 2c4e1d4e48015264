package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// openForWriting reports whether any process has the file at path open for writing.
func openForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	return hasWriter(file)
}

// hasWriter asks for a read lease, which the kernel refuses while any process, of any user, has the file open for writing.
func hasWriter(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing would give it up too
		return false
	}
	// NFS and SMB also refuse a lease that their server has not delegated.
	var system unix.Statfs_t
	remoteSystems := []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}
	remote := unix.Fstatfs(int(file.Fd()), &system) == nil && slices.Contains(remoteSystems, uint32(system.Type))
	return errors.Is(err, unix.EAGAIN) && !remote || hasWritingDescriptor(file)
}

// holdOffOthers takes a write lease, where the file system has them. Until the file is closed, whoever opens it waits.
func holdOffOthers(file *os.File) { _, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_WRLCK) }

// hasWritingDescriptor looks through the processes that this user may see, for a file that takes no lease.
func hasWritingDescriptor(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	path, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(int(file.Fd())))
	links, _ := filepath.Glob("/proc/[0-9]*/fd/*") // the pattern is valid
	for _, link := range links {
		if target, err := os.Readlink(link); err != nil || target != path {
			continue
		}
		access, err := os.Lstat(link) // a descriptor's link has its access mode
		if opened, statErr := os.Stat(link); err == nil && statErr == nil && access.Mode()&0o200 != 0 && os.SameFile(info, opened) {
			return true
		}
	}
	return false
}
