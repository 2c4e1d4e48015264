//go:build !purego

package jsonspan

import "testing"

func TestStringsWithoutAVX2(t *testing.T) {
	defer func(had bool) { hasAVX2 = had }(hasAVX2)
	hasAVX2 = false
	checkStrings(t)
}
