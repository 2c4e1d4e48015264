// Package synth makes up coding sessions of any length, as Claude Code logs and
// as Anthropic request bodies. Their proportions follow public logs: about 10 kB
// of log a step, most results short and a few huge, and copies for display that
// take twice the room of the results. The same seed gives the same bytes.
package synth

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

const (
	model   = "claude-opus-4-8"
	project = "/home/dev/depot"
)

// Limit ends a session at a number of steps or of bytes, whichever is set.
type Limit struct {
	Steps int
	Bytes int64
}

func (l Limit) reached(steps int, written int64) bool {
	return l.Steps > 0 && steps >= l.Steps || l.Bytes > 0 && written >= l.Bytes
}

// step is one response with one call. The parts before the call may be empty.
type step struct {
	prompt, thinking, signature, text string
	id                                string
	call
}

type call struct {
	tool   string
	input  string // JSON
	result string
	shown  string // JSON: the copy that Claude Code keeps for display
	failed bool
}

type session struct {
	*rand.Rand
	steps int
	// The latest paths and names that results showed, for later calls to use.
	recentPaths, recentNames []string
}

func newSession(seed uint64) *session { return &session{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (s *session) next() step {
	next := step{id: "toolu_01" + s.random(alphanumerics, 22)}
	if s.steps == 0 || s.chance(0.08) {
		next.prompt = s.prose(s.size(200, 0.8, 4000))
	}
	if s.chance(0.4) {
		next.thinking = s.prose(s.size(300, 1, 8000))
		next.signature = s.random(alphanumerics+"+/", 4*(100+len(next.thinking)/3))
	}
	if s.chance(0.45) {
		next.text = s.prose(s.size(130, 1, 4000))
	}
	next.call = s.call()
	s.steps++
	return next
}

func (s *session) call() call {
	switch n := s.IntN(100); {
	case n < 22:
		return s.read()
	case n < 48:
		return s.edit()
	case n < 56:
		return s.grep()
	case n < 68:
		return s.bash("go test ./... -run "+s.knownName(), s.testLine)
	case n < 80:
		return s.bash("kubectl logs deploy/"+s.pick(nouns), s.logLine)
	case n < 94:
		return s.bash("ls -lR internal/"+s.pick(nouns), s.listingLine)
	}
	return s.bash("curl -s localhost:8080/"+s.pick(nouns)+"/export", s.recordLine)
}

func (s *session) read() call {
	path, source := s.knownPath(), s.source(s.size(2500, 1.1, 60_000))
	var numbered strings.Builder
	count := 0
	for line := range strings.Lines(source) {
		count++
		fmt.Fprintf(&numbered, "%d\t%s", count, line)
	}
	return call{
		tool: "Read", input: fmt.Sprintf(`{"file_path":%q}`, path), result: numbered.String(),
		shown: fmt.Sprintf(`{"type":"text","file":{"filePath":%q,"content":%s,"numLines":%d,"startLine":1,"totalLines":%[3]d}}`, path, quote(source), count),
	}
}

func (s *session) edit() call {
	path, old, replacement := s.knownPath(), quote(s.source(s.size(200, 1, 4000))), quote(s.source(s.size(350, 1, 8000)))
	return call{
		tool: "Edit", input: fmt.Sprintf(`{"file_path":%q,"old_string":%s,"new_string":%s}`, path, old, replacement),
		result: "The file " + path + " has been updated successfully.",
		shown: fmt.Sprintf(`{"filePath":%q,"oldString":%s,"newString":%s,"originalFile":%s,"userModified":false}`,
			path, old, replacement, quote(s.source(s.size(5500, 1, 80_000)))),
	}
}

func (s *session) grep() call {
	name := s.knownName()
	found := fill(s.size(500, 1.2, 20_000), func() string {
		return fmt.Sprintf("%s:%d:\t%s := %s(ctx, %s)", s.path(), 1+s.IntN(900), s.pick(nouns), name, s.name())
	})
	return call{
		tool: "Grep", input: fmt.Sprintf(`{"pattern":%q,"output_mode":"content","-n":true}`, name), result: found,
		shown: fmt.Sprintf(`{"mode":"content","numFiles":0,"filenames":[],"content":%s}`, quote(found)),
	}
}

func (s *session) bash(command string, line func() string) call {
	c := call{tool: "Bash", result: fill(s.size(450, 1.7, 30_000), line), failed: s.chance(0.08)}
	c.input = fmt.Sprintf(`{"command":%q,"description":%q}`, command, "Look at the "+s.pick(nouns))
	c.shown = fmt.Sprintf(`{"stdout":%s,"stderr":"","interrupted":false,"isImage":false}`, quote(c.result))
	if c.failed {
		c.result = fmt.Sprintf("Exit code 1\n%serror: %s: %s", c.result, s.name(), s.pick(troubles))
		c.shown = quote("Error: " + c.result)
	}
	return c
}

func (s *session) chance(p float64) bool { return s.Float64() < p }

// size draws from a log-normal distribution, which has the long tail of real sizes.
func (s *session) size(median, spread, most float64) int {
	return int(min(most, median*math.Exp(spread*s.NormFloat64()))) + 1
}

// quote is text as a JSON string, spelled as JavaScript would.
func quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// The step's parts as content blocks, which both formats spell alike.

func (s step) responseBlocks() []string {
	var blocks []string
	if s.thinking != "" {
		blocks = append(blocks, fmt.Sprintf(`{"type":"thinking","thinking":%s,"signature":%q}`, quote(s.thinking), s.signature))
	}
	if s.text != "" {
		blocks = append(blocks, textBlock(s.text))
	}
	return append(blocks, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, s.id, s.tool, s.input))
}

func (s step) resultBlock() string {
	return fmt.Sprintf(`{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}`, s.id, quote(s.result), s.failed)
}

func textBlock(text string) string { return `{"type":"text","text":` + quote(text) + `}` }
