//go:build !linux && !windows

package files

import "os"

// openForWriting cannot tell here without cgo or a subprocess.
func openForWriting(string) bool { return false }

func hasWriter(*os.File) bool { return false }

func holdOffOthers(*os.File) {}
