package analyze

import (
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	previewBytes = 400
	// longestArguments bounds a page's size where a call holds a whole large file.
	longestArguments = 100_000
)

// nameBlocks gives every block a Ref. A result's is the name that winnow show takes.
func (s *session) nameBlocks(conversation string) {
	s.refs = make([]string, len(s.Blocks))
	results := make([]int, len(s.Steps)+1)
	for i := range s.Blocks {
		if b := &s.Blocks[i]; b.Kind == transcript.ToolResult {
			results[b.Step]++
			s.refs[i] = display.Line(conversation) + strconv.Itoa(s.stepOf(i)) + "." + strconv.Itoa(results[b.Step])
		} else {
			s.refs[i] = "b" + strconv.Itoa(i)
		}
	}
}

// ref is "" without Options.Detail.
func (s *session) ref(block int) string {
	if s.refs == nil {
		return ""
	}
	return s.refs[block]
}

func (s *session) preview(block int) string {
	const escapes = 8 // colour codes can take several times the room of their text
	text := s.Text(block)
	if s.Blocks[block].Kind == transcript.ToolResult {
		text = text[agent.BodyStart(text):]
	}
	return display.Lines(excerpt(terminal.Plain(text[:min(len(text), escapes*previewBytes)]), previewBytes))
}

// arguments writes out a call's arguments, each on a line of its own and its text as it is.
func (s *session) arguments(block int) string {
	arguments := s.Arguments(block)
	text := arguments.AppendText(nil)
	if arguments.IsArray() {
		text = arguments.AppendCompact(text)
	}
	for key, value := range arguments.Members() {
		if text = append(append(text, key...), ": "...); value.IsString() {
			text = value.AppendText(text)
		} else {
			text = value.AppendCompact(text)
		}
		text = append(text, '\n')
	}
	return display.Lines(excerpt(strings.TrimSuffix(string(text), "\n"), longestArguments))
}

// describeBlocks describes what is not a result, in file order.
func (s *session) describeBlocks() (blocks []Block) {
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if b.Kind == transcript.ToolResult {
			continue
		}
		block := Block{Ref: s.ref(i), Step: s.stepOf(i), Line: b.Line, Live: b.Live && !b.Lapsed, Resent: s.stays[i].Requests()}
		if b.Kind == transcript.ToolUse {
			block.Call, block.Text = describeCall(s.Arguments(i)), s.arguments(i)
		} else {
			block.Text = s.preview(i)
		}
		if b.Kind == transcript.Injected { // the file that it tells of
			block.Call = display.Line(secret.Mask(b.ID))
		}
		perToken := s.dollarsFor(i) / float64(max(b.Tokens, 1))
		s.eachShare(i, func(part share) {
			if part.kind == framingKind {
				return
			}
			entry := block
			entry.Kind, entry.Name, entry.Tokens, entry.Dollars = part.kind, part.shownName(), part.tokens, roundDollars(perToken*float64(part.tokens))
			if main := s.sourceOf(i); part.sourceKey != main {
				entry.Ref += "." + strconv.Itoa(len(blocks))
			}
			if part.kind != b.Kind.String() {
				entry.Call, entry.Text = "", ""
			}
			blocks = append(blocks, entry)
		})
	}
	return blocks
}
