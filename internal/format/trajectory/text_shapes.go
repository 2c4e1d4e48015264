package trajectory

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// framedShape is a string with a client's header and footer, of these lengths, around its text.
type framedShape struct{ header, footer int }

func (s framedShape) split(body jsonspan.Value) (header, text, footer []byte) {
	all := body.Bytes()
	start := min(s.header, len(all))
	end := max(start, len(all)-s.footer)
	return all[:start], all[start:end], all[end:]
}

func (s framedShape) Decode(body jsonspan.Value, c *transcript.Content) {
	header, text, footer := s.split(body)
	c.Text = append(c.Text, text...)
	c.Frame = append(append(c.Frame, header...), footer...)
}

func (s framedShape) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	header, _, footer := s.split(body)
	return jsonspan.Quote(string(header) + with.Text + string(footer))
}

// besideCall is the prose of a string that has a call from start to end.
type besideCall struct{ start, end int }

func (s besideCall) split(body jsonspan.Value) (prose, call string) {
	text := body.Str()
	start, end := min(s.start, len(text)), min(s.end, len(text))
	return strings.TrimSpace(text[:start] + text[end:]), text[start:end]
}

func (s besideCall) Decode(body jsonspan.Value, c *transcript.Content) {
	prose, _ := s.split(body)
	c.Text = append(c.Text, prose...)
}

func (s besideCall) Encode(body jsonspan.Value, with transcript.Rewrite) string {
	_, call := s.split(body)
	return jsonspan.Quote(with.Text + "\n\n" + call)
}

func (s besideCall) Without(body jsonspan.Value) string {
	_, call := s.split(body)
	return jsonspan.Quote(call)
}

// callInText is that call, read as JSON arguments. Its wording is the agent's own, so it cannot be rewritten.
type callInText struct {
	prose besideCall
	find  func(text string) (TextCall, bool)
}

func (s callInText) Decode(body jsonspan.Value, c *transcript.Content) {
	_, wording := s.prose.split(body)
	call, _ := s.find(wording)
	c.Text, c.Shown, c.Fixed = append(c.Text, call.Arguments...), []byte(wording), true
}

func (callInText) Encode(body jsonspan.Value, _ transcript.Rewrite) string { return string(body.Raw()) }

func (s callInText) Without(body jsonspan.Value) string {
	prose, _ := s.prose.split(body)
	return jsonspan.Quote(prose)
}

// fencedCommand finds the last block between fences whose language is one of those given, and returns it as a call of bash.
func fencedCommand(text string, languages ...string) (call TextCall, found bool) {
	at, start, opened, wanted := 0, 0, 0, false // opened is where the open block's lines start, or 0
	for line := range strings.Lines(text) {
		fence := strings.Index(line, "```")
		switch language := strings.TrimSpace(line[fence+1:]); {
		case opened == 0 && fence >= 0 && !strings.Contains(language[2:], "`"):
			start, opened, wanted = at+fence, at+len(line), slices.Contains(languages, language[2:])
		case opened > 0 && strings.TrimSpace(line) == "```":
			if wanted {
				command := strings.TrimSpace(text[opened:at])
				call = TextCall{start, at + fence + len("```"), "bash", `{"command":` + jsonspan.Quote(command) + "}"}
				found = true
			}
			opened = 0
		}
		at += len(line)
	}
	return call, found
}

// TaggedArguments turns a run of <name>value</name>, as the tags function spells them, into a JSON object.
func TaggedArguments(text string, tags func(opener string) (name, closer string)) string {
	var members []string
	for {
		_, rest, _ := strings.Cut(text, "<")
		opener, rest, _ := strings.Cut(rest, ">")
		name, closer := tags(opener)
		value, rest, closed := strings.Cut(rest, closer)
		if !closed {
			return "{" + strings.Join(members, ",") + "}"
		}
		members = append(members, jsonspan.Quote(name)+":"+jsonspan.Quote(strings.Trim(value, "\n")))
		text = rest
	}
}
