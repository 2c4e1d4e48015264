package recall

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// ToolName is what recall is called as an agent's tool. A client may put a prefix before it.
const ToolName = "recall"

// searchable returns the entries that say something of their own: not the earlier of two that are the same,
// not a ledger whose steps are at hand, and not an earlier search, which would match itself best.
func (s *Session) searchable() (entries []*Entry) {
	seen, held, missing := map[uint64]bool{}, s.heldSteps(), 0
	typed := map[uint64]bool{} // a fold writes some of the user's messages anew
	for _, e := range s.Entries {
		typed[e.hash] = typed[e.hash] || e.Kind == transcript.User
	}
	for _, e := range slices.Backward(s.Entries) {
		if e.isCopy || seen[e.hash] || e.Kind == transcript.Summary && typed[e.hash] || e.Kind == transcript.Tools || e.isSearch() {
			continue
		}
		seen[e.hash] = true
		if e.Kind == transcript.Summary {
			text := s.unmasked(e)
			if fold, _, isLedger := placeholder.ParseFold(text); isLedger && held[fold.First] || !isLedger && holdsLedger(text) {
				continue
			} else if isLedger && e.Live {
				missing += fold.Steps()
			}
		}
		if e.isCut() { // here, since the archive is not safe for concurrent use
			content, err := s.Content(e)
			if e.file, e.text = nil, content.Text; err != nil {
				missing++
			}
		}
		entries = append(entries, e)
	}
	if missing > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf(
			"no archive has the originals of %d of the steps and results that were cut, so only what is left of them was searched", missing))
	}
	slices.Reverse(entries)
	return entries
}

// holdsLedger recognises the summary that a fold gives pi, whose log keeps all that it was made of.
func holdsLedger(summary string) bool { return strings.Contains(summary, "\n<ledger winnow=") }

func (e *Entry) isSearch() bool {
	return e.Tool == ToolName || strings.HasSuffix(e.Tool, "winnow__"+ToolName) || strings.HasPrefix(e.command(), "winnow "+ToolName+" ")
}

// text is what is quoted of an entry. Secrets are masked before it is cut, which could hide them from the mask.
func (s *Session) text(e *Entry) string { return secret.Mask(s.unmasked(e)) }

func (s *Session) unmasked(e *Entry) string {
	if e.Kind == transcript.ToolUse {
		if arguments := e.Arguments(); arguments.IsObject() {
			var text []byte
			for key, value := range arguments.Members() {
				if text = append(append(text, key...), ": "...); value.IsString() {
					text = append(value.AppendText(text), '\n')
				} else {
					text = append(append(text, unescaped(string(value.AppendCompact(nil)))...), '\n')
				}
			}
			return string(text)
		}
	}
	content, _ := s.Content(e) // searchable has counted what is missing
	return terminal.Plain(unescaped(string(content.Text)))
}

// escapes matches a run of characters that JSON gives by their numbers, and a backslash so that no run starts inside one.
var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\\|(\\u[[:xdigit:]]{4})+`) })

// unescaped spells out the letters of other scripts in JSON, which Python writes as escapes.
func unescaped(text string) string {
	if !texts.HasAnyPrefix(text, "{", "[", `"`) || !strings.Contains(text, `\u`) {
		return text
	}
	return escapes().ReplaceAllStringFunc(text, func(run string) string {
		if v, err := jsonspan.ParseString(`"` + run + `"`); err == nil && run != `\\` {
			return v.Str()
		}
		return run
	})
}

// Call is the telling part of the arguments of a call, or of the call that a result answers, fit to be shown.
func (e *Entry) Call() string {
	const longest = 80
	call := secret.Mask(agent.Describe(e.Arguments()))
	isPath := agent.IsPath(call)
	if len(e.folder) > len("/") && strings.Contains(call, e.folder) { // it is the same in every heading
		call = strings.NewReplacer("cd "+e.folder+" && ", "", "cd "+e.folder+"; ", "", e.folder+"/", "").Replace(call)
	}
	if isPath && len(call) > longest { // its end tells most
		return "…" + texts.Tail(call, longest)
	}
	return texts.Clip(call, longest)
}

// Title says which part of its step an entry is.
func (e *Entry) Title() string { return ledger.Title(e.Kind, e.Tool, e.ID) }

// source says who or what an entry came from.
func (e *Entry) source() string {
	who := "the agent"
	if e.subagent {
		who = "a subagent"
	}
	switch e.Kind {
	case transcript.User:
		if e.subagent {
			return "the request to a subagent"
		}
		return "the user said"
	case transcript.Assistant:
		return who + " said"
	case transcript.Thinking:
		return who + " thought"
	case transcript.ToolUse:
		return who + " called " + e.Tool + " " + e.Call()
	case transcript.ToolResult:
		return "result of " + cmp.Or(e.Tool, "a tool") + " " + e.Call()
	case transcript.Summary:
		return "a summary of earlier steps"
	case transcript.System:
		return "the system prompt"
	}
	return "the client added " + cmp.Or(e.Origin, "text")
}

// supersededBy returns the last later step of the same thread that changed the file which an entry shows, or that made
// the same call and got another result, and which of the two it did. It is 0 if there is none.
func (s *Session) supersededBy(e *Entry) (step int, how string) {
	if e.pair == nil {
		return 0, ""
	}
	command, files := e.command(), e.files()
	for _, later := range slices.Backward(s.Entries) {
		result := later.pair
		if later.Thread != e.Thread || later.subagent != e.subagent || later.Step <= e.Step || later.Kind != transcript.ToolUse || result == nil {
			continue
		}
		if e.Kind == transcript.ToolResult && later.Tool == e.Tool && (later.hash == e.pair.hash || command != "" && command == later.command()) {
			if result.hash == e.hash {
				return 0, ""
			}
			return later.Step, "made this call again"
		}
		if len(files) == 0 || result.failed {
			continue
		}
		for _, changed := range later.files() {
			if changed.Action != agent.Read && slices.ContainsFunc(files, func(file agent.Access) bool { return file.Path == changed.Path }) {
				return later.Step, "changed this file"
			}
		}
	}
	return 0, ""
}

func (e *Entry) command() string { return agent.Command(e.Arguments()) }

// files is what a call does with files. It is remembered, since a search asks again and again, and a command has to be parsed.
func (e *Entry) files() []agent.Access {
	if e.accesses == nil {
		e.accesses = new(agent.Files(e.Tool, e.Arguments()))
	}
	return *e.accesses
}
