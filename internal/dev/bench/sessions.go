package main

import (
	"fmt"
	"path/filepath"
)

// clientsFolder holds a folder for each client, named after the variable that points to it.
const clientsFolder = "clients"

// listSessions compares listing many sessions with analyzing them.
func listSessions(b *bench) (figure, error) {
	const sessions, projects = 2000, 40
	lengths := []int{3, 5, 12, 8, 30} // short, since only analyze takes longer on long ones
	folder, size := filepath.Join(clientsFolder, "CLAUDE_CONFIG_DIR", "projects"), int64(0)
	for n := range sessions {
		name := filepath.Join(folder, fmt.Sprintf("project-%d", n%projects), fmt.Sprintf("%08x-0000-4000-8000-000000000000.jsonl", n))
		log, err := b.seededLog(name, n, lengths[n%len(lengths)])
		if err != nil {
			return figure{}, err
		}
		size += log.size
	}
	used, err := b.race(b.runs, b.winnow("analyze", folder), b.winnow("sessions", "--all"))
	if err != nil {
		return figure{}, err
	}
	from := fmt.Sprintf("analyze %v, sessions %v, on %.0f MB in %d logs", used[0], used[1], megabytes(size), sessions)
	return ratio(used[0], used[1], atLeast, 4, from), nil
}
