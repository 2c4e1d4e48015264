package hook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/clients/plugin"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

const postToolUse, sessionStart = "PostToolUse", "SessionStart"

// IsEvent reports whether input is what Claude Code gives a hook, even if it is damaged.
func IsEvent(input []byte) bool {
	event, err := parseEvent(input)
	if err != nil {
		return bytes.HasPrefix(input, []byte("{")) && bytes.Contains(input, []byte(`"hook_event_name"`))
	}
	return event.Get("hook_event_name").Exists() || event.Get("tool_response").Exists()
}

func parseEvent(input []byte) (jsonspan.Value, error) {
	return jsonspan.Parse(bytes.TrimPrefix(input, []byte("\ufeff")), 0)
}

// Event returns the reply to a PostToolUse or SessionStart event, or to a plugin's. It is "" for no change: hooks
// run side by side and the last reply wins, so a copy would undo another's work.
func (f *Filter) Event(input []byte) (string, error) {
	if !IsEvent(input) {
		return "", errors.New("standard input is not a Claude Code hook event; to filter a tool's plain output, give --tool NAME")
	}
	event, err := parseEvent(input)
	if err != nil {
		return "", fmt.Errorf("the hook event is damaged: %w", err)
	}
	switch name := event.Get("hook_event_name"); {
	case name.Is(sessionStart) && os.Getenv(plugin.FoldedVariable) != "" && event.Get("transcript_path").Is(os.Getenv(plugin.FoldedVariable)):
		return "", nil // the fold has kept it all
	case name.Is(sessionStart):
		return afterCompaction(event)
	case name.Is(plugin.ClaudeCodeEvent), name.Is(plugin.PiEvent):
		return plugin.Compact(event)
	case name.Exists() && !name.Is(postToolUse):
		return "", fmt.Errorf("this is a %s and %s hook, and was run for %s", postToolUse, sessionStart, name.Raw())
	case event.Get("turn_id").Exists():
		return "", errors.New("this is an event of Codex, which lets no hook rewrite a result")
	case f.readsArchive(event.Get("tool_input")), savedByClient(event.Get("tool_response")):
		return "", nil
	}
	f.Model = cmp.Or(f.Model, event.Get("model").Str(), event.Get("model", "id").Str())
	tool, raw := event.Get("tool_name").Str(), event.Get("tool_response").Raw()
	response, _ := jsonspan.Parse(raw, 0) // missing if the event has none
	slots := slotsOf(tool, response)
	if _, ruled := fields.For(f.Rules, tool); ruled && len(slots) == 0 && response.Len() > 0 && !agent.IsClaudeCodeTool(tool) {
		slots = []slot{{values: []jsonspan.Value{response}}}
	}
	streams := make([]*stream, len(slots))
	for i, slot := range slots {
		streams[i] = &stream{before: slot.texts()}
	}
	if err := f.shorten(tool, event.Get("tool_input"), streams); err != nil {
		return "", err
	}
	var splices []source.Splice
	for i, slot := range slots {
		if streams[i].changed() {
			splices = append(splices, slot.fill(streams[i].after)...)
		}
	}
	if err := source.Sort(splices); err != nil || len(splices) == 0 {
		return "", err
	}
	return fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":%q,"updatedToolOutput":%s}}`+"\n", postToolUse, source.Apply(raw, splices...)), nil
}

// savedByClient reports whether the response holds only the start of an output. The client has then saved the
// whole, and gives the model a short preview and the path, so there is no original here to digest or to archive.
func savedByClient(response jsonspan.Value) bool {
	return response.Get("persistedOutputPath").Str() != ""
}

// readsArchive reports whether a call follows a placeholder to its original, which must then arrive whole.
func (f *Filter) readsArchive(arguments jsonspan.Value) bool {
	for _, argument := range arguments.Members() {
		if f.Archive != nil && archive.Mentioned(f.Archive, argument.Str()) {
			return true
		}
	}
	return false
}

// slot is where a response holds one stream: a string, the texts of a list of blocks, or JSON data.
type slot struct {
	values []jsonspan.Value
	list   jsonspan.Value
	blocks []jsonspan.Span // in list, one for each value
}

// slotsOf returns the parts of a response that the model reads. Claude Code
// ignores a built-in tool's output in any shape but its own, so only strings change there.
func slotsOf(tool string, response jsonspan.Value) (slots []slot) {
	add := func(v jsonspan.Value) { slots = append(slots, slot{values: []jsonspan.Value{v}}) }
	blocks, isList := textBlocks(response.Get("content").Or(response))
	switch {
	case isList:
		slots = append(slots, blocks)
		if data := response.Get("structuredContent"); data.IsObject() {
			add(data)
		}
	case response.IsString(), agent.MCPServer(tool) != "" && response.Len() > 0:
		add(response)
	case response.Get("isImage").Bool(), response.Get("structuredPatch").Exists(): // not text; an edit, of which the model reads only that it was made
	default:
		for _, path := range [][]string{{"stdout"}, {"stderr"}, {"file", "content"}, {"content"}, {"result"}} {
			if v := response.Get(path...); v.IsString() {
				add(v)
			}
		}
	}
	return slots
}

// textBlocks also reports whether list is one of content blocks, as opposed to data.
func textBlocks(list jsonspan.Value) (s slot, isList bool) {
	s.list = list
	for block := range list.Items() {
		switch string(block.Get("type").Bytes()) {
		case "text":
			if text := block.Get("text"); text.IsString() {
				s.values, s.blocks, isList = append(s.values, text), append(s.blocks, block.Span()), true
			}
		case "image", "audio", "document", "resource", "resource_link":
			isList = isList || block.Get("data").Or(block.Get("source")).Or(block.Get("resource")).Or(block.Get("uri")).Exists()
		}
	}
	return s, isList
}

func (s slot) texts() (texts []string) {
	for _, v := range s.values {
		if v.IsString() {
			texts = append(texts, v.Str())
		} else {
			texts = append(texts, string(v.AppendCompact(nil)))
		}
	}
	return texts
}

// fill puts texts in place of the slot's, and removes the blocks that are left over.
func (s slot) fill(texts []string) (splices []source.Splice) {
	for i, text := range texts {
		v := s.values[i]
		switch data, _ := jsonspan.Parse([]byte(text), 0); {
		case v.IsString():
			text = jsonspan.Quote(text)
		case !data.Exists() && v.IsObject(): // a bare placeholder, where data has to keep its type
			text = `{"text":` + jsonspan.Quote(text) + "}"
		case !data.Exists():
			text = "[" + jsonspan.Quote(text) + "]"
		}
		splices = append(splices, source.Splice{Span: v.Span(), Text: text})
	}
	if len(texts) < len(s.blocks) {
		splices = append(splices, transcript.RemoveWithin(s.list, s.blocks[len(texts):]...)...)
	}
	return splices
}
