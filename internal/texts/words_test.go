package texts_test

import (
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/texts"
)

func TestNameParts(t *testing.T) {
	for name, want := range map[string]string{
		"parseHTTPHeader":         "parse http header",
		"mcp__shop__get-orderIDs": "mcp shop get order ids",
		"URLs found utf8 3f2a9c":  "urls found utf8 3f2a9c",
		"größeÄndern用户id":         "größe ändern 用 户 id",
		"\xff--":                  "",
	} {
		if got := strings.Join(texts.NameParts(name), " "); got != want {
			t.Errorf("%q has %q, want %q", name, got, want)
		}
	}
}

func TestCues(t *testing.T) {
	phrase := texts.PhraseOf("Thank you, I’ll get it refunded. 请继续吧")
	for cue, want := range map[string][2]bool{ // contains, starts with
		"thank you": {true, true}, "than*": {true, true}, "than": {}, "hank*": {},
		"i'll get": {true}, "refund": {}, "refund*": {true}, "funded": {}, "继续": {true},
	} {
		if got := [2]bool{phrase.Contains(texts.Cues{cue}), phrase.StartsWith(texts.Cues{cue})}; got != want {
			t.Errorf("%q: got %v, want %v", cue, got, want)
		}
	}
}

func TestWordList(t *testing.T) {
	const list texts.WordList = "orders order\n\tno"
	for word, want := range map[string]bool{"orders": true, "order": true, "no": true, "ord": false, "o": false, "": false, "orders order": false} {
		if list.Has(word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}

func TestWholeValues(t *testing.T) {
	var got []string
	for value := range texts.WholeValues("INV-2026-0042 of 2026-06-14 is $1,299.90, or €5. See refs.go.") {
		got = append(got, value)
	}
	if want := "INV-2026-0042 2026-06-14 $1,299.90 €5 refs.go"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Callers pass the room that they have left, which may be less than none.
func TestCuttingToNoRoom(t *testing.T) {
	const text = "some words"
	if got := texts.Head(text, -1) + texts.Tail(text, -1) + texts.Clip(text, -1); got != "…" {
		t.Errorf("got %q", got)
	}
}
