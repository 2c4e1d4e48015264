package model

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// canonical reduces a name to the table's spelling: lower case, parts joined by dashes, a Claude
// family before its version, and none of the routes, regions and revisions that hosts add.
func canonical(name string) string {
	name = strings.ToLower(name)
	name = name[strings.LastIndexByte(name, '/')+1:]
	if end := strings.IndexAny(name, "@["); end >= 0 {
		name = name[:end]
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.: ", r) })
	start := slices.IndexFunc(parts, func(part string) bool { return vendorOfWord(part) != Other })
	if start < 0 {
		return strings.Join(parts, "-")
	}
	parts = parts[start:]
	if isClaudeFamily(parts[0]) {
		parts = slices.Insert(parts, 0, "claude")
	}
	if family := slices.IndexFunc(parts, isClaudeFamily); parts[0] == "claude" && family > 1 {
		word := parts[family]
		copy(parts[2:], parts[1:family])
		parts[1] = word
	}
	return strings.Join(parts, "-")
}

// Spellings yields the names that the table may have for a model, the most specific first:
// its canonical name, and then each shorter one that it is a revision of.
func Spellings(name string) iter.Seq[string] {
	id := canonical(name)
	return func(yield func(string) bool) {
		for end := len(id); end > 0; end = strings.LastIndexByte(id[:end], '-') {
			if (end == len(id) || isRevision(id[end+1:])) && !yield(id[:end]) {
				return
			}
		}
	}
}

// HostName is the table's spelling of a host, such as "together" for a route's "together_ai".
func HostName(host string) string {
	return strings.TrimSuffix(strings.ReplaceAll(host, "_", "-"), "-ai")
}

func isClaudeFamily(word string) bool {
	switch word {
	case "opus", "sonnet", "haiku", "fable", "mythos":
		return true
	}
	return false
}

func vendorOfWord(word string) Vendor {
	switch word {
	case "gpt", "chatgpt", "codex", "o1", "o3", "o4":
		return OpenAI
	case "gemini":
		return Google
	}
	if word == "claude" || isClaudeFamily(word) {
		return Anthropic
	}
	return Other
}

// vendorOf returns the vendor that a canonical name implies, if it implies one.
func vendorOf(id string) (vendor Vendor, named bool) {
	first, _, _ := strings.Cut(id, "-")
	if vendor := vendorOfWord(first); vendor != Other {
		return vendor, true
	}
	others := [...]string{
		"deepseek", "qwen", "llama", "mistral", "mixtral", "codestral", "devstral", "grok", "kimi", "glm", "gemma", "minimax", "nova-", "command-",
	}
	return Other, slices.ContainsFunc(others[:], func(family string) bool { return strings.Contains(id, family) })
}

// version is a model's major version times 100 plus its minor one: 4.5 is 405. Zero is none.
type version int

// versionOf reads the first number in a canonical name, and the next part if that is a minor version.
func versionOf(id string) version {
	parts := strings.Split(id, "-")
	for i, part := range parts {
		major, ok := smallNumber(strings.TrimSuffix(part, "o"))
		if !ok {
			continue
		}
		minor := 0
		if i+1 < len(parts) {
			minor, _ = smallNumber(parts[i+1])
		}
		return version(100*major + minor)
	}
	return 0
}

// smallNumber tells a version's part from a date.
func smallNumber(part string) (int, bool) {
	if len(part) > 2 {
		return 0, false
	}
	n, err := strconv.Atoi(part)
	return n, err == nil
}

// isRevision reports whether suffix, what a canonical name has beyond a row's, leaves it the same
// model at the same price: a date, a revision or a mode, but not another version or size.
func isRevision(suffix string) bool {
	for i, part := range strings.Split(suffix, "-") {
		switch part {
		case "0", "latest", "preview", "exp", "beta", "thinking", "chat", "codex", "max", "low", "medium", "high", "xhigh", "customtools", "v1", "v2":
		default:
			// Two digits are a month or a day, unless they come first: 4-10 is no revision of 4.
			if _, err := strconv.Atoi(part); err != nil || len(part) < 2 || len(part) == 2 && i == 0 {
				return false
			}
		}
	}
	return true
}
