package sessions

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format"
)

// Subagents returns the logs of the subagents of the session at a path, which has the given format and id.
func Subagents(path, formatName, id string) (logs []Log) {
	var reader format.OverviewReader
	overview := func(path string) (o format.Overview) {
		_, _ = withContent(path, func(content *io.SectionReader, _ bool) { o = format.ReadOverview(formatName, &reader, content) }) // empty if it cannot be read
		return o
	}
	switch formatName {
	case agent.ClaudeCodeFormat:
		add := func(path string) {
			logs = append(logs, Log{Path: path, ID: strings.TrimSuffix(filepath.Base(path), ".jsonl")})
		}
		folder := strings.TrimSuffix(path, ".jsonl")
		if _, err := os.Stat(filepath.Join(folder, "subagents")); err != nil && filepath.IsLocal(id) {
			folder = filepath.Join(filepath.Dir(path), id)
		}
		_ = filepath.WalkDir(filepath.Join(folder, "subagents"), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && isClaudeSubagent(entry) {
				add(path)
			}
			return nil
		})
		beside, _ := os.ReadDir(filepath.Dir(path)) // where early releases kept them
		for _, entry := range beside {
			if other := filepath.Join(filepath.Dir(path), entry.Name()); isClaudeSubagent(entry) && id != "" && overview(other).ID == id {
				add(other)
			}
		}
	case agent.CodexFormat:
		c := codexCLI()
		own, inFolder := c.logAt(path)
		if !inFolder || id == "" {
			return nil
		}
		reader.Wanted = func(string) bool { return false } // the first line is enough
		family := map[string]bool{id: true}
		for _, log := range c.logs(func(error) {}) { // the names start with the time, so a parent comes before its children
			if filepath.Base(log.Path) <= filepath.Base(own.Path)[:min(len(filepath.Base(own.Path)), len("rollout-"+timeInName))] {
				continue
			}
			if o := overview(log.Path); family[o.Parent] {
				log.ID = cmp.Or(log.ID, o.ID)
				logs, family[o.ID] = append(logs, log), true
			}
		}
	}
	return logs
}

func isClaudeSubagent(entry fs.DirEntry) bool {
	return entry.Type().IsRegular() && strings.HasPrefix(entry.Name(), "agent-") && strings.HasSuffix(entry.Name(), ".jsonl")
}
