package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// hookStatus is what Codex shows while the hook runs. It also tells the hook that winnow added from one that the person wrote.
const hookStatus = "winnow is adding what the summary lost"

// hookFile is a client's JSON file with hooks in it, which is only ever spliced.
type hookFile struct {
	text []byte
	// levels are the document, its hooks and their SessionStart list, as far as they exist.
	levels []jsonspan.Value
}

func parseHookFile(path string, text []byte) (f hookFile, err error) {
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	root, err := jsonspan.Parse(body, int64(len(text)-len(body)))
	if syntax, isSyntax := errors.AsType[*jsonspan.SyntaxError](err); isSyntax {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")), err)
	}
	hooks, list := root.Get("hooks"), root.Get("hooks", "SessionStart")
	if err == nil && (!root.IsObject() || hooks.Exists() && !hooks.IsObject() || list.Exists() && !list.IsArray()) {
		err = errors.New(`it is not of the form {"hooks": {"SessionStart": […]}}`)
	}
	if err != nil {
		return f, fmt.Errorf("%s cannot be parsed, so nothing was changed: %w", path, err)
	}
	return hookFile{text, slices.DeleteFunc([]jsonspan.Value{root, hooks, list}, func(v jsonspan.Value) bool { return !v.Exists() })}, nil
}

// winnowHook returns a SessionStart hook that runs winnow, and the entry that holds it: the one that winnow added, or one of the person's.
func (f hookFile) winnowHook(added bool) (entry, hook jsonspan.Value) {
	for entry := range f.levels[0].Get("hooks", "SessionStart").Items() {
		for hook := range entry.Get("hooks").Items() {
			command, isAdded := hook.Get("command").Str(), hook.Get("statusMessage").Is(hookStatus)
			if isAdded == added && (added || strings.Contains(command, "winnow") && slices.Contains(strings.Fields(command), "hook")) {
				return entry, hook
			}
		}
	}
	return entry, hook
}

// hasOwnHook reports whether the person's settings already run winnow after a compaction.
func hasOwnHook(path string) (bool, error) {
	text, err := readIfThere(path)
	if len(bytes.TrimSpace(text)) == 0 {
		return false, err
	}
	f, err := parseHookFile(path, text)
	if err != nil {
		return false, err
	}
	_, hook := f.winnowHook(false)
	return hook.Exists(), nil
}

// additions returns the text that puts an entry first in each of the levels. Each is laid out differently,
// so that the text alone tells how much was added, and a removal leaves the very bytes that were there.
func (f hookFile) additions(entry string) []string {
	newline := "\n"
	if bytes.Contains(f.text, []byte("\r\n")) {
		newline = "\r\n"
	}
	return []string{newline + `  "hooks": {"SessionStart": [` + entry + "]}", newline + `    "SessionStart": [` + entry + "]", newline + "      " + entry}
}

func newHookFile(entry string) []byte {
	return []byte(`{"hooks": {"SessionStart": [` + entry + "]}}\n")
}

// editHooks plans to add the SessionStart hook to a file, or to take it out.
func (s *Setup) editHooks(path, program string, remove bool) error {
	const purpose = "a SessionStart hook, for after a compaction"
	command := jsonspan.Quote(hookCommand(program))
	entry := fmt.Sprintf(`{"matcher": "compact", "hooks": [{"type": "command", "command": %s, "statusMessage": %q}]}`, command, hookStatus)
	before, err := readIfThere(path)
	if before == nil {
		if err == nil && !remove {
			s.change(path, purpose, nil, newHookFile(entry))
		}
		return err
	}
	f, err := parseHookFile(path, before)
	if err != nil {
		return err
	}
	added, hook := f.winnowHook(true)
	switch _, own := f.winnowHook(false); {
	case added.Exists() && remove:
		s.change(path, purpose, before, f.without(added, hook))
	case added.Exists():
		s.change(path, purpose, before, f.spliced(source.Splice{Span: hook.Get("command").Span(), Text: command}))
	case !remove && !own.Exists():
		level := f.levels[len(f.levels)-1]
		addition := source.Splice{Span: jsonspan.Span{Start: level.Span().Start + 1, End: level.Span().Start + 1}, Text: f.additions(entry)[len(f.levels)-1]}
		if level.Len() > 0 {
			addition.Text += ","
		}
		s.change(path, purpose, before, f.spliced(addition))
	}
	return nil
}

// without returns the file without the hook that was added, or nil if the whole file was.
func (f hookFile) without(entry, hook jsonspan.Value) []byte {
	if entry.Get("hooks").Len() > 1 { // the person has put another beside it
		return f.spliced(transcript.RemoveWithin(entry, hook.Span())...)
	}
	if bytes.Equal(f.text, newHookFile(string(entry.Raw()))) {
		return nil
	}
	for level, addition := range f.additions(string(entry.Raw())) {
		start := f.levels[level].Span().Start + 1
		if rest, found := bytes.CutPrefix(f.text[start:], []byte(addition)); found {
			if f.levels[level].Len() == 1 || bytes.HasPrefix(rest, []byte(",")) {
				return slices.Concat(f.text[:start], bytes.TrimPrefix(rest, []byte(",")))
			}
		}
	}
	return f.spliced(transcript.RemoveWithin(f.levels[0], entry.Span())...) // the file has been laid out anew since
}

func (f hookFile) spliced(splices ...source.Splice) []byte {
	return []byte(source.Apply(f.text, splices...))
}
