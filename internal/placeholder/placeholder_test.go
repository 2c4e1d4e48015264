package placeholder_test

import (
	"testing"

	"github.com/winnow/winnow/internal/placeholder"
)

// These texts are what users have stored: add to them, and change none.
func TestVersion1(t *testing.T) {
	for _, c := range []struct {
		text, kept string
		inJSON     bool
		mark       placeholder.Mark
	}{
		{text: "[winnow/1 Bash failed: 1234 tokens cut]", mark: placeholder.Mark{Tool: "Bash", Failed: true, Tokens: 1234}},
		{
			text: "[winnow/1 Read: excerpt of 9100 tokens; original at /a; b/3f.txt]\n1\tpackage a\n…", kept: "1\tpackage a\n…",
			mark: placeholder.Mark{Tool: "Read", Excerpt: true, Tokens: 9100, Original: "/a; b/3f.txt"},
		},
		{
			text: "[winnow/1 ls: 90 tokens cut; same as a later result; elsewhere 12+-3 tokens cut]",
			mark: placeholder.Mark{Tool: "ls", Tokens: 90, Note: "same as a later result", Elsewhere: placeholder.Elsewhere{Results: 12, Other: -3}},
		},
		{
			text: `{"winnow/1":"get: excerpt of 432 tokens; 3 fields cut","id":"A-4471"}`, kept: `{"id":"A-4471"}`, inJSON: true,
			mark: placeholder.Mark{Tool: "get", Excerpt: true, Tokens: 432, Note: "3 fields cut"},
		},
		{text: `["winnow/1 list: excerpt of 22 tokens",1]`, kept: `[1]`, inJSON: true, mark: placeholder.Mark{Tool: "list", Excerpt: true, Tokens: 22}},
	} {
		if m, kept, ok := placeholder.Parse(c.text); !ok || m != c.mark || kept != c.kept {
			t.Errorf("Parse(%q) = %+v, %q, %v", c.text, m, kept, ok)
		}
		written := c.mark.Over(c.kept)
		if c.inJSON {
			written = c.mark.Within(c.kept)
		}
		if written != c.text {
			t.Errorf("wrote %q, want %q", written, c.text)
		}
	}
}

func TestOtherTextIsNoPlaceholder(t *testing.T) {
	for _, text := range []string{
		"", "[winnow/1", "[winnow/1 is a tag]", "see [winnow/1 a: 1 tokens cut]", "[winnow/1 a: 1 tokens cut] and more",
		`{"winnow/1":7}`,
	} {
		if _, _, ok := placeholder.Parse(text); ok {
			t.Errorf("%q was taken for one", text)
		}
	}
}
