//go:build !purego

package jsonspan

import "testing"

func TestStringsWithoutWideBlocks(t *testing.T) {
	defer func(was bool) { hasWideBlocks = was }(hasWideBlocks)
	hasWideBlocks = false
	checkStrings(t)
}
