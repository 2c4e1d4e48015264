//go:build !linux

package source

import "os"

// mapFile maps nothing: only on Linux has that been measured to be quicker than reading.
func mapFile(*os.File, int) []byte { return nil }

func unmap([]byte) {}
