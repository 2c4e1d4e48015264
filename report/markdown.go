package report

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// markdownText escapes text so that Markdown shows it as it is: no markup, link, formula or mention.
func markdownText(text string) string {
	text = safeLine(text)
	var escaped strings.Builder
	for i := range len(text) {
		c, before, after := text[i], text[:i], text[i+1:]
		switch {
		case c == '<':
			escaped.WriteString("&lt;")
		case c == '>':
			escaped.WriteString("&gt;")
		case c == '&':
			escaped.WriteString("&amp;")
		// GitHub finds mentions and addresses after escapes are undone, so they are parted with a space of no width.
		case c == '@', c == ':' && strings.HasPrefix(after, "//"), c == '.' && strings.HasSuffix(strings.ToLower(before[max(0, i-3):]), "www"):
			escaped.WriteString("&#8203;" + string(c) + "&#8203;")
		case c == '_' && i > 0 && after != "" && texts.IsAlnum(text[i-1]) && texts.IsAlnum(after[0]):
			escaped.WriteByte(c)
		case strings.IndexByte("\\`*_[]|~$#", c) >= 0, i == 0 && (c == '-' || c == '+'):
			escaped.WriteString(`\` + string(c))
		default:
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// markdownCode sets text as code, outside a table.
func markdownCode(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if fence == "`" {
		return fence + safeLine(text) + fence
	}
	return fence + " " + safeLine(text) + " " + fence
}
