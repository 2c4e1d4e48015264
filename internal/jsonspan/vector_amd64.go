//go:build !purego

package jsonspan

import "golang.org/x/sys/cpu"

// These do the bulk of a string with no branch for each escape, and leave the rest to the portable code that calls them.
// They take blocks of 64 bytes: in two halves with AVX2, and not at all on an older processor.

var hasAVX2 = cpu.X86.HasAVX2

// skipBlocks moves from i over plain text and the escapes \" \\ \n \r \t. It stops at any other
// escape, at a quote or control character, or near the end of src, but never inside an escape.
//
//go:noescape
func skipBlocks(src []byte, i int) (next int, escaped bool)

// unescapeBlocks decodes the start of body into dst, which is at least as long, and stops at a \u escape or near the end.
//
//go:noescape
func unescapeBlocks(dst, body []byte, unescaped *[256]byte) (written, read int)
