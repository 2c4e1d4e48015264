package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// openForWriting asks for a read lease, which the kernel refuses while any
// process, of any user, has the file open for writing. Closing gives it up.
func openForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	var system unix.Statfs_t
	// NFS and SMB also refuse a lease that their server has not delegated.
	remote := unix.Fstatfs(int(file.Fd()), &system) == nil && slices.Contains([]uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}, uint32(system.Type))
	if err == nil || errors.Is(err, unix.EAGAIN) && !remote {
		return err != nil
	}
	return hasWritingDescriptor(file)
}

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
