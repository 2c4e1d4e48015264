package analyze

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// remedies words one piece of advice for each kind of user. Claude Code's and Codex's fall back on client.
type remedies struct{ claudeCode, codex, client, developer string }

func (s *session) inClaudeCode() bool { return s.Rules.Program == transcript.ClaudeCode }

// forUser picks the advice that whoever made this history can follow.
func (s *session) forUser(r remedies) string {
	switch {
	case s.inClaudeCode():
		return cmp.Or(r.claudeCode, r.client)
	case s.Rules.Program == transcript.Codex:
		return cmp.Or(r.codex, r.client)
	case s.Rules.Client || s.Rules.Program != transcript.NoProgram:
		return r.client
	}
	return r.developer
}

// command starts a winnow command that reads this file as it was read here.
func (s *session) command(name string) string {
	path := cmp.Or(s.input.Name, "FILE")
	if len(path) > 1 && (path[0] == '-' || path[0] == '@') { // it would be taken for a flag or a session's name
		path = "./" + path
	}
	words := []string{"winnow", name, cmp.Or(s.sessionName, path)}
	for _, flag := range [...][2]string{{"--input-format", s.input.Format}, {"--path", s.input.Path}, {"--model", s.input.Model}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return shellWords(words)
}

func shellWords(words []string) string { return display.Line(display.ShellLine(words)) }

// writeCommand is a command that writes a new history to the current folder, under the input's name with a suffix.
// It is "" for a format that winnow cannot write.
func (s *session) writeCommand(name, suffix string, flags ...string) string {
	if !s.writable {
		return ""
	}
	base := filepath.Base(s.input.Name)
	stem, extension := "history", ".json"
	if at := strings.LastIndex(base, ".json"); at > 0 {
		stem, extension = strings.TrimLeft(base[:at], "-@"), base[at:]
	} else if s.Rules.Client {
		extension = ".jsonl"
	}
	return s.command(name) + " " + shellWords(append(flags, "-o", stem+suffix+extension))
}

func (s *session) compactCommandWith(flags ...string) string {
	if s.writable && s.sessionName != "" {
		return s.command("compact") + " " + shellWords(append(flags, "-w"))
	}
	return s.writeCommand("compact", ".small", flags...)
}

// compactCommandFor is plain compact, or "" if that would change none of some results.
func (s *session) compactCommandFor(results []int) string {
	shortenable := s.shortenable()
	slices.Sort(shortenable)
	if !slices.ContainsFunc(results, func(i int) bool { _, found := slices.BinarySearch(shortenable, i); return found }) {
		return ""
	}
	return s.compactCommandWith()
}

// deepCommandFor is compact --deep, or "" if that would leave the history alone or most of some blocks are too recent to fold.
func (s *session) deepCommandFor(blocks []int) string {
	recent := s.FirstOfLast(strategy.DefaultKeep)
	old := slices.DeleteFunc(slices.Clone(blocks), func(i int) bool { return s.Blocks[i].Step >= recent })
	if s.savings.Deep == 0 || 2*s.tokensOf(old) < s.tokensOf(blocks) {
		return ""
	}
	return s.compactCommandWith("--deep")
}

// compactCommand is the compaction to offer: the plain one, unless that would do little beside the deep one.
func (s *session) compactCommand() string {
	switch {
	case s.savings.OffersDeep():
		return s.compactCommandWith("--deep")
	case s.savings.Plain.Saved() > 0:
		return s.compactCommandWith()
	}
	return ""
}

// capCommand is compact with a cap on results, or "" if none of some results is still sent and can be shortened.
func (s *session) capCommand(results []int, limit int) string {
	if !slices.ContainsFunc(results, func(i int) bool { return s.Blocks[i].Live && !s.Blocks[i].Fixed }) {
		return ""
	}
	return s.compactCommandWith("--max-result-tokens", fmt.Sprint(limit))
}

// hookSettings is the part of Claude Code's settings that runs winnow hook on a tool's results.
func hookSettings(tool, flags string) string {
	const settings = `{"hooks": {"PostToolUse": [{"matcher": %s, "hooks": [{"type": "command",` + "\n" + `  "command": %s}]}]}}`
	return fmt.Sprintf(settings, jsonspan.Quote(display.Line(tool)), jsonspan.Quote("winnow hook "+flags))
}
