// Package placeholder writes and recognises the placeholders that winnow leaves in a
// history. They are a stored format: what is written today must parse for good.
//
//	[winnow/1 Bash failed: 1234 tokens cut]
//	[winnow/1 Read: excerpt of 9100 tokens; original at /archive/3f2a.txt]
//	{"winnow/1":"get_order: excerpt of 432 tokens","order_id":"A-4471"}
//	["winnow/1 list_orders: excerpt of 2210 tokens",{"order_id":"A-4471"}]
package placeholder

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Tag opens every placeholder, and holds the format's version.
const Tag = "winnow/1"

const (
	failed      = " failed"
	excerptOf   = "excerpt of "
	originalAt  = "original at "
	alsoCut     = "elsewhere %d+%d tokens cut"
	clauseBreak = "; "
)

// Mark is what a placeholder says.
type Mark struct {
	Tool      string
	Failed    bool
	Excerpt   bool   // some of the original follows
	Tokens    int    // the size of the original
	Note      string // why it went, or what went
	Elsewhere Elsewhere
	Original  string // the path of the archived original
}

// Elsewhere counts tokens removed by edits that leave no placeholder of their
// own. A percentage budget needs them to find the size before the first edit.
type Elsewhere struct{ Results, Other int }

func (m Mark) sentence() string {
	text := strings.ReplaceAll(m.Tool, ": ", ":")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\r", " ")
	if m.Failed {
		text += failed
	}
	if m.Excerpt {
		text += ": " + excerptOf + strconv.Itoa(m.Tokens) + " tokens"
	} else {
		text += ": " + strconv.Itoa(m.Tokens) + " tokens cut"
	}
	if m.Note != "" {
		text += clauseBreak + m.Note
	}
	if m.Elsewhere != (Elsewhere{}) {
		text += clauseBreak + fmt.Sprintf(alsoCut, m.Elsewhere.Results, m.Elsewhere.Other)
	}
	if m.Original != "" {
		text += clauseBreak + originalAt + m.Original
	}
	return text
}

// Over returns the placeholder with text, if there is any, on the lines below it.
func (m Mark) Over(text string) string {
	line := "[" + Tag + " " + m.sentence() + "]"
	if text == "" {
		return line
	}
	return line + "\n" + text
}

// Within returns a JSON object or array with the placeholder as its first entry.
func (m Mark) Within(json string) string {
	entry := jsonspan.Quote(Tag + " " + m.sentence())
	if json[0] == '{' {
		entry = `"` + Tag + `":` + jsonspan.Quote(m.sentence())
	}
	if strings.TrimSpace(json[1:len(json)-1]) != "" {
		entry += ","
	}
	return json[:1] + entry + json[1:]
}

// Parse recognises text that Over or Within wrote, and returns what they were given.
func Parse(text string) (m Mark, kept string, ok bool) {
	if len(text) < len(Tag)+2 || text[1:len(Tag)+1] != Tag && text[2:len(Tag)+2] != Tag {
		return Mark{}, "", false
	}
	if rest, found := strings.CutPrefix(text, "["+Tag+" "); found {
		line, kept, _ := strings.Cut(rest, "\n")
		sentence, closed := strings.CutSuffix(line, "]")
		m, ok = parseSentence(sentence)
		return m, kept, ok && closed
	}
	v, err := jsonspan.ParseString(text)
	entry := v.Get(Tag).Or(v.First())
	if err != nil || !entry.IsString() {
		return Mark{}, "", false
	}
	m, ok = parseSentence(strings.TrimPrefix(entry.Str(), Tag+" "))
	return m, text[:1] + strings.TrimPrefix(text[entry.Span().End:], ","), ok
}

func parseSentence(sentence string) (m Mark, ok bool) {
	subject, rest, _ := strings.Cut(sentence, ": ")
	m.Tool, m.Failed = strings.CutSuffix(subject, failed)
	rest, m.Original, _ = strings.Cut(rest, clauseBreak+originalAt)
	size, clauses, _ := strings.Cut(rest, clauseBreak)
	size, m.Excerpt = strings.CutPrefix(size, excerptOf)
	number, _, found := strings.Cut(size, " tokens")
	tokens, err := strconv.ParseUint(number, 10, 40)
	m.Tokens = int(tokens)
	for clause := range strings.SplitSeq(clauses, clauseBreak) {
		if _, err := fmt.Sscanf(clause, alsoCut, &m.Elsewhere.Results, &m.Elsewhere.Other); err != nil {
			m.Note = clause
		}
	}
	return m, found && err == nil
}
