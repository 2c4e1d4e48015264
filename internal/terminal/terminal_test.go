package terminal_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/terminal"
)

func TestClean(t *testing.T) {
	const warning = "warning: the option is deprecated"
	for _, c := range []struct{ name, text, want string }{
		{"colours", "\x1b[1m\x1b[38;5;196mFAIL\x1b(B\x1b[m a.ts\r\n\x1b[?25h", "FAIL a.ts\r\n"},
		{"a code that was cut", "ok\x1b[3\nnext", "ok\nnext"},
		{"a link", "\x1b]8;;https://example.com/E1\x1b\\E1\x1b]8;;\x1b\\ found", "E1 <https://example.com/E1> found"},
		{"a title", "\x1b]0;build\adone", "done"},
		{"a gap", "a\x1b[4Cb", "a b"},
		{"progress", "Counting: 10% (1/10)\rCounting: 100% (10/10), done.\nnext\n", "Counting: 100% (10/10), done.\nnext\n"},
		{"a spinner", "\x1b[1G⠋ installing\x1b[1G⠙ installing\r   \r", "⠙ installing"},
		{"rows that are redrawn", "a: 1/3\nb: 1/3\n\x1b[2Aa: 3/3\nb: 3/3\nend", "a: 3/3\nb: 3/3\nend"},
		{"an overwritten message", "\rsent 1\rerror: disk full\rsent 2\rsent 3\n", "sent 1\nerror: disk full\nsent 3\n"},
		{"CR for line ends", "1,20\r2,30\r3,40", "1,20\n2,30\n3,40"},
		{"percentages with CR for line ends", "1,2%\r2,3%\r3 4%\r4 1%", "1,2%\n2,3%\n3 4%\n4 1%"},
		{"rows that the cursor places", "disk 1: 9%\x1b[2;1Hdisk 2: 30%", "disk 1: 9%\ndisk 2: 30%"},
		{"equal lines", "a\n" + strings.Repeat(warning+"\r\n", 12) + "b", "a\n" + warning + " [repeated 12 times]\r\nb"},
		{"equal lines at the end", strings.Repeat(warning+"\n", 2) + warning, warning + " [repeated 3 times]"},
		{"short runs", "}\n}\n}\n\n\n\n", "}\n}\n}\n\n\n\n"},
		{"JSON", "[\n" + strings.Repeat("1000000,\n", 9) + "1]", "[\n" + strings.Repeat("1000000,\n", 9) + "1]"},
		{"output in JSON", `{"out": "\u001b[32mok\u001b[0m", "file": "a\rb"}`, `{"out": "ok", "file": "a\rb"}`},
	} {
		if got := terminal.Clean(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCleanKeepsEveryWordAndSettles(t *testing.T) {
	words := []string{" alpha ", " beta ", " 日本語 "}
	pieces := append([]string{
		"\n", "\r", "\r\n", "7%", "\x1b[31m", "\x1b[2K", "\x1b[2A", "\x1b[B", "\x1b[G", "\x1b", " [repeated 3 times]",
		strings.Repeat("the same long line\n", 3),
	}, words...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range random.IntN(16) {
			text += pieces[random.IntN(len(pieces))]
		}
		clean := terminal.Clean(text)
		if again := terminal.Clean(clean); again != clean {
			t.Fatalf("%q became %q and then %q", text, clean, again)
		}
		for _, word := range words {
			if strings.Contains(text, word) && !strings.Contains(clean, word) {
				t.Fatalf("%q became %q, without %q", text, clean, word)
			}
		}
	}
}
