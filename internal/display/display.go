// Package display words numbers and untrusted text for people.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Tokens rounds a count for reading: 950, 9.1k, 148k, 2.3M.
func Tokens(n int) string {
	switch {
	case n < 0:
		return "-" + Tokens(-n)
	case n < 1000:
		return strconv.Itoa(n)
	case n < 99_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	case n < 999_950_000:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1fB", float64(n)/1e9)
}

// Dollars rounds an amount for reading: $0.004, $0.42, $1250.
func Dollars(amount float64) string {
	switch {
	case amount > 0 && amount < 0.0005:
		return "<$0.001"
	case amount > 0 && amount < 0.0095:
		return fmt.Sprintf("$%.3f", amount)
	case amount < 999.995:
		return fmt.Sprintf("$%.2f", amount)
	}
	return fmt.Sprintf("$%.0f", amount)
}

// Plural counts a noun that takes an s: 1 step, 2 steps.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins the first few of some phrases: a, b, c and 4 more.
func List(phrases []string, most int) string {
	if len(phrases) <= most {
		return strings.Join(phrases, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(phrases[:most], ", "), len(phrases)-most)
}

// Line makes text safe to print as part of one line: no line breaks, terminal
// escapes, changes of direction or invalid UTF-8.
func Line(text string) string {
	plain := 0
	for plain < len(text) && text[plain]-' ' < 0x7f-' ' {
		plain++
	}
	if plain == len(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f:
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// LogLine is Line for what may end up in a CI log, where ##[ or ##vso[ anywhere would be a command.
func LogLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Line(text), "##[", "## ["), "##vso[", "## vso[")
}

// Lines is Line for text that keeps its line feeds and tabs.
func Lines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// ShellWord quotes text, where it must, as one argument of a command.
func ShellWord(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-=.,:/", r)
	}) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// ShellLine joins words into a command, each quoted as ShellWord does.
func ShellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

// IsCommand reports whether a finding's fix is a command to run, and not advice in words.
func IsCommand(fix string) bool { return strings.HasPrefix(fix, "winnow ") }
