//go:build !linux && !windows

package files

// openForWriting cannot tell here without cgo or a subprocess.
func openForWriting(string) bool { return false }
