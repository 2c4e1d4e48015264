//go:build !linux && !windows

package inplace

// openForWriting cannot tell here without cgo or a subprocess.
func openForWriting(string) bool { return false }
