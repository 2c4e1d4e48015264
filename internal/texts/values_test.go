package texts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/texts"
)

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"Order A-4471 of 2026-06-14 went to C-88213.":  "A-4471 2026-06-14 C-88213",
		"parseRefs(max_size) in src/refs.go, line 120": "parseRefs max_size refs.go",
		"pid 48213 at 9f3c2ab in 2026":                 "48213 9f3c2ab",
		`"one\nnewName\tOther"`:                        "newName",
		"Plain words. HTTP ____ e.g. a1":               "",
		"用户user_id的值":                                  "user_id",
		"2026-06-1":                                    "",
	} {
		if got := strings.Join(slices.Collect(texts.Values(text)), " "); got != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}
