package files

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// openForWriting opens the file without sharing it with writers, which fails if there is one.
func openForWriting(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = windows.CloseHandle(handle)
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

// A file that is open cannot be replaced here, so no write comes late.

func hasWriter(*os.File) bool { return false }

func holdOffOthers(*os.File) {}
