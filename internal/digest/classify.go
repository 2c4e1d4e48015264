package digest

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// These functions recognise a line by its wording, in as many languages and tools as a few words can cover.

func isDeclaration(body string, indent int) bool {
	keyword, rest, _ := strings.Cut(body, " ")
	switch keyword {
	case "func", "def", "defp", "defmodule", "class", "fn", "function", "fun", "sub", "interface", "struct", "enum", "trait", "impl", "module", "namespace",
		"pub", "pub(crate)", "export", "public", "private", "protected", "internal", "abstract", "typedef", "#define",
		"CREATE", "message", "service", "rpc", "resource":
		return rest != "" && rest[0] != '=' && rest[0] != ':' && (indent == 0 || !isSentence(body))
	case "async", "static", "override", "data", "sealed", "open":
		return isDeclaration(rest, indent) || strings.HasSuffix(body, "{") && strings.Contains(rest, "(")
	case "type", "const", "var", "let", "val", "package", "object":
		return indent == 0 && rest != "" && (!isSentence(body) || isCodeLike(body))
	case "if", "else", "for", "while", "switch", "case", "return", "try", "catch", "do", "import", "from", "with":
		return false
	}
	if indent > 0 || body == "" || !texts.IsLetter(body[0]) && body[0] != '.' && body[0] != '_' {
		return strings.HasPrefix(body, "describe(") || strings.HasPrefix(body, "it(") || strings.HasPrefix(body, "test(")
	}
	isConstant := strings.HasPrefix(rest, "= ") && keyword == strings.ToUpper(keyword)
	return isConstant || body[len(body)-1] == '{'
}

// isSection reports whether a line opens a section of a TOML or INI file.
func isSection(body string) bool {
	name := strings.Trim(body, "[]")
	return body[0] == '[' && body[len(body)-1] == ']' && name != "" && texts.IsLetter(name[0]) && !strings.ContainsAny(name, " []")
}

func isCodeLike(body string) bool {
	switch body[len(body)-1] {
	case '{', '}', ';', '(', '[':
		return !texts.IsDigit(body[0]) && body[0] != '[' && !strings.HasPrefix(body, `{"`)
	case ')', ',', ':', ']':
		return len(body) < 4 || strings.Contains(body, " = ") || strings.Contains(body, " := ") ||
			strings.HasPrefix(body, "if ") || strings.HasPrefix(body, "for ")
	}
	return strings.HasPrefix(body, "//") || strings.HasPrefix(body, "import ") || strings.HasPrefix(body, "return ") || strings.Contains(body, " = ")
}

func isComment(body string) bool {
	return strings.HasPrefix(body, "//") || strings.HasPrefix(body, "# ") || strings.HasPrefix(body, "/*") || strings.HasPrefix(body, "* ")
}

func isHeading(body string) bool {
	return strings.HasPrefix(strings.TrimLeft(body, "#"), " ") || strings.HasPrefix(body, "**") && strings.HasSuffix(strings.TrimSuffix(body, ":"), "**")
}

// isSentence reports whether a line is mostly words.
func isSentence(body string) bool {
	const leastWords = 6
	letters, spaces := 0, 0
	for i := range len(body) {
		letters, spaces = letters+oneIf(texts.IsLetter(body[i]) || body[i] >= 0x80), spaces+oneIf(body[i] == ' ')
	}
	return (spaces >= leastWords || body[len(body)-1] >= 0x80) && 10*(letters+spaces) >= 9*len(body)
}

func isPath(body string) bool {
	return strings.ContainsAny(body, "/.") && !strings.ContainsAny(body, " \t(:")
}

func startsDiff(line string) bool {
	return strings.HasPrefix(line, "diff -") || strings.HasPrefix(line, "@@ -") || strings.HasPrefix(line, "+++ ")
}

func continuesDiff(line string) bool {
	switch firstWord(line) {
	case "index", "new", "old", "deleted", "similarity", "rename", "Binary":
		return true
	}
	return strings.IndexByte("+- \\@", line[0]) >= 0
}

func firstWord(body string) string {
	word, _, _ := strings.Cut(body, " ")
	return word
}

// citesSource reports whether a claim names where or when it is from.
func citesSource(claim string) bool {
	if strings.Contains(claim, "://") || strings.Contains(claim, "ource:") {
		return true
	}
	for word := texts.NextWord(claim, 0); word.Start < len(claim); word = texts.NextWord(claim, word.End) {
		if word.Form == texts.Date || word.Form == texts.FileName {
			return true
		}
	}
	return false
}

// isSourceNote reports whether text starts with the source or date of what was said before it.
func isSourceNote(text string) bool {
	text = strings.TrimLeft(text[:min(len(text), shortPiece)], "-*_([ ")
	return texts.HasAnyPrefix(text, "Source", "source", "http", "URL:", "Date:", "Published", "As of ", "Retrieved", "See ") &&
		!strings.HasPrefix(text, "Sources")
}
