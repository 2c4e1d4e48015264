package fields

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// anyID is the one field that stands for all of an object's keys that are ids.
const anyID = "*"

// Usage is what one field holds across a tool's results, with all that is under it, and how
// often a model used any of that. Paths go through arrays, and through JSON inside strings.
type Usage struct {
	Tokens, Dollars float64
	Seen, Used      int // sessions

	key      string
	children []*Usage // in the order that they came
	byKey    map[string]*Usage
}

// child returns the field for a key. Beyond some number of names an object is data, and not a schema.
func (u *Usage) child(key string) *Usage {
	const mostNames = 500
	if u.byKey[key] == nil && len(u.children) >= mostNames {
		key = anyID
	}
	if u.byKey[key] == nil {
		if u.byKey == nil {
			u.byKey = map[string]*Usage{}
		}
		u.byKey[key] = &Usage{key: key}
		u.children = append(u.children, u.byKey[key])
	}
	return u.byKey[key]
}

// Add adds the usage of other sessions.
func (u *Usage) Add(other *Usage) {
	u.Tokens, u.Dollars, u.Seen, u.Used = u.Tokens+other.Tokens, u.Dollars+other.Dollars, u.Seen+other.Seen, u.Used+other.Used
	for _, child := range other.children {
		u.child(child.key).Add(child)
	}
}

func (u *Usage) scale(factor float64) {
	u.Tokens, u.Dollars = u.Tokens*factor, u.Dollars*factor
	for _, child := range u.children {
		child.scale(factor)
	}
}

// Survey finds out which fields a model used in one session.
type Survey struct {
	*transcript.Transcript
	Dollars func(result int) float64 // what a result cost over the session

	said *vocabulary
}

// ResultsByTool lists each tool's results that the model has replied to, and that a rule could trim.
func (s *Survey) ResultsByTool() map[string][]int {
	results, last := map[string][]int{}, s.FirstOfLast(1)
	for i := range s.Blocks {
		if b := &s.Blocks[i]; b.Kind == transcript.ToolResult && b.Step != last && !b.IsError && !b.Marked && !b.Fixed && b.Pair != transcript.None && b.Tool != "" {
			results[b.Tool] = append(results[b.Tool], i)
		}
	}
	return results
}

// Usage weighs the JSON in some results of one tool, and says which of them had any.
func (s *Survey) Usage(results []int) (usage *Usage, records []int) {
	usage = &Usage{Seen: 1}
	tokens := 0.0
	for _, i := range results {
		// A shell and a file reader return another shape each time.
		b, arguments := &s.Blocks[i], s.Arguments(i)
		if arguments.IsString() || agent.Command(arguments) != "" || len(agent.Files(b.Tool, arguments)) > 0 {
			if len(records) == 0 {
				break
			}
			continue
		}
		text, jsonBytes := s.Content(i).Text, 0
		for v := range valuesIn(text) {
			jsonBytes += len(v.Raw())
		}
		if 2*jsonBytes <= len(text) {
			continue
		}
		if s.said == nil {
			s.said = vocabularyOf(s.Transcript)
		}
		w := weigher{laterWords{s.said, i}, s.Tokenizer().Count, s.Dollars(i) / float64(max(b.Tokens, 1))}
		for v := range valuesIn(text) {
			w.weigh(usage, v, 0)
		}
		records, tokens = append(records, i), tokens+float64((b.Tokens-b.MediaTokens)*jsonBytes)/float64(len(text))
	}
	if len(usage.children) == 0 {
		return usage, nil
	}
	usage.scale(tokens / usage.Tokens) // counted in pieces, they lack the layout between them
	return usage, records
}

// weigher adds one result to a Usage.
type weigher struct {
	laterWords
	count    func(text string) int
	perToken float64
}

// weigh adds a value to its field, beside the tokens of its key, and returns the tokens of both.
func (w weigher) weigh(u *Usage, v jsonspan.Value, keyTokens int) int {
	tokens := keyTokens + w.visit(u, v)
	u.Tokens, u.Dollars, u.Seen = u.Tokens+float64(tokens), u.Dollars+float64(tokens)*w.perToken, 1
	return tokens
}

func (w weigher) visit(u *Usage, v jsonspan.Value) (tokens int) {
	const punctuation = 1
	v = embedded(v).Or(v)
	if v.Len() == 0 {
		if u.Used == 0 && !v.IsObject() && !v.IsArray() && w.uses(u.key, v) {
			u.Used = 1
		}
		return w.count(string(v.Raw()))
	}
	for item := range v.Items() {
		tokens += w.visit(u, item) + punctuation
	}
	allIDs := keyedByID(v)
	for key, member := range v.Members() {
		name := string(key)
		if allIDs || u.byKey[name] == nil && !isName(name) {
			name = anyID
		}
		child := u.child(name)
		if child.key == anyID && child.Used == 0 && w.repeats(string(key)) {
			child.Used = 1
		}
		tokens += w.weigh(child, member, w.count(string(key))+2*punctuation)
		u.Used = max(u.Used, child.Used)
	}
	return tokens + punctuation
}

// isName tells a key that a path can hold as it is from an id.
func isName(key string) bool {
	const longest, mostDigits = 48, 3
	digits := 0
	for i, r := range key {
		if unicode.IsDigit(r) && i > 0 {
			digits++
		} else if !unicode.IsLetter(r) && !strings.ContainsRune("_-@$ ", r) {
			return false
		}
	}
	if key == "" || key != strings.TrimSpace(key) || len(key) > longest || digits > mostDigits || digits > 1 && key == strings.ToUpper(key) {
		return false
	}
	_, isSecret := secret.Find(key)
	return !isSecret
}

// keyedByID recognises an object that is a table whatever its keys look like: its members are
// records of one shape, or records that hold their own keys, or its keys are codes such as JFK.
func keyedByID(v jsonspan.Value) bool {
	const leastRows = 3
	var firstKey []byte
	var firstShape []string
	alike, ownKeys, codes := v.Len() >= leastRows, true, v.Len() >= leastRows
	for key, member := range v.Members() {
		var shape []string
		holdsKey := false
		for name, value := range member.Members() {
			shape, holdsKey = append(shape, string(name)), holdsKey || value.Is(string(key))
		}
		if firstKey == nil {
			firstKey, firstShape = bytes.Clone(key), shape
		}
		alike, ownKeys = alike && len(shape) > 0 && slices.Equal(shape, firstShape), ownKeys && holdsKey
		codes = codes && len(key) == len(firstKey) && !slices.ContainsFunc(key, func(c byte) bool { return !texts.IsUpper(c) && !texts.IsDigit(c) })
		if !alike && !ownKeys && !codes {
			return false
		}
	}
	return true
}
