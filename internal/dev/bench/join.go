package main

import (
	"bufio"
	"io"
	"os"

	"github.com/winnow/winnow/internal/source"
)

// joinLogs writes Claude Code logs as one session in which each record follows the one before, so that all of it is live.
// It leaves out subagents' threads, records that it has written already, and whatever would move the end of the chain.
func joinLogs(w io.Writer, paths []string) error {
	out, written, parent := bufio.NewWriter(w), map[string]bool{}, "null"
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		log := source.FromText(path, text)
		for scanner := log.Scan(); scanner.Next(); {
			record := scanner.Record()
			id, link := string(record.Get("uuid").Raw()), record.Get("parentUuid")
			if written[id] || record.Get("isSidechain").Bool() || record.Get("subtype").Is("compact_boundary") || record.Get("type").Is("last-prompt") {
				continue
			}
			var splices []source.Splice
			if id != "" && link.Exists() {
				splices = []source.Splice{{Span: link.Span(), Text: parent}}
				written[id], parent = true, id
			}
			if _, err := out.WriteString(log.Excerpt(record.Span(), splices) + "\n"); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
