//go:build !amd64 || purego

package jsonspan

// Without vector instructions, the portable code that calls these does all of the work.

func skipBlocks(_ []byte, i int) (next int, escaped bool) { return i, false }

func unescapeBlocks(_, _ []byte, _ *[256]byte) (written, read int) { return 0, 0 }
