package texts

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
)

// reservedTags open the blocks that winnow and the clients give a meaning to.
var reservedTags = []string{"case-facts", "ledger", "memory-notes", "system-reminder", "transcript"}

// Defuse escapes the reserved tags in text, so that quoted text can neither open nor close such a block.
func Defuse(text string) string { return escapeTags(text, "&lt;") }

func escapeTags(text, with string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	parts := strings.Split(text, "<")
	var escaped strings.Builder
	escaped.WriteString(parts[0])
	for _, part := range parts[1:] {
		name := strings.TrimLeft(part, "/ ")
		if slices.ContainsFunc(reservedTags, func(tag string) bool { return strings.EqualFold(Head(name, len(tag)), tag) }) {
			escaped.WriteString(with)
		} else {
			escaped.WriteByte('<')
		}
		escaped.WriteString(part)
	}
	return escaped.String()
}

// Quote returns text as a JSON string on one line, with the reserved tags escaped.
func Quote(text string) string { return escapeTags(display.Line(jsonspan.Quote(text)), `\u003c`) }

// Unquote reads the string that text starts with, as Quote wrote it.
func Unquote(text string) (value, rest string, ok bool) {
	for i := 1; i < len(text) && text[0] == '"'; i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			err := json.Unmarshal([]byte(text[:i+1]), &value)
			return value, text[i+1:], err == nil
		}
	}
	return "", text, false
}
