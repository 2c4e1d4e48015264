// Package ledger writes the text that stands for a run of folded steps: the entries of their
// account between two tags. It is a stored format, whose version is in its opening tag.
//
//	<ledger winnow="2" steps="3-41" tokens="52310">
//	9 ran (2 times, failed): go test ./upload
//	> retry_test.go:41: connection refused
//	12 said: The test dials a real port, so it needs a listener.
//	</ledger>
package ledger

import (
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/placeholder"
)

// Ledger is a run of folded steps.
type Ledger struct {
	placeholder.Fold
	HasPreface bool // only the first of a history has one
	// Root is the folder that paths start at, and RecallWith how the agent can recall. The preface gives them, if they are set.
	Root, RecallWith string
	Entries          []account.Entry
}

const preface = "Notes on the agent's earlier steps, which were taken out to save room. The user did not write them. "

func (l *Ledger) String() string {
	var lines strings.Builder
	if l.HasPreface {
		lines.WriteString(preface + account.Legend(l.Root, l.RecallWith) + "\n")
	}
	for i := range l.Entries {
		lines.WriteString(l.Entries[i].String())
	}
	return l.Around(lines.String())
}

// Fill gives each ledger the entries for its run of blocks, in one choice across all of them. The room's Limit is
// the tokens that they may take beside their tags and preface. The last whole to-do list is taken to stay outside.
func Fill(ledgers []Ledger, runs [][]int, reader *account.Reader, room account.Room) {
	var entries []account.Entry
	sizes := make([]int, len(ledgers))
	for n, blocks := range runs {
		for _, i := range blocks {
			reader.Add(i)
		}
		run := account.WithoutWholeLists(account.Merge(reader.Take()))
		slices.SortStableFunc(run, func(a, b account.Entry) int { return a.Step - b.Step })
		for _, e := range run {
			e.Part = n
			entries = append(entries, e)
		}
		sizes[n] = room.Count(ledgers[n].String())
		room.Limit += sizes[n]
	}
	account.MarkOutdated(entries)
	room.Size = func(told []account.Entry) (tokens int) {
		for n := range ledgers {
			end := sort.Search(len(told), func(i int) bool { return told[i].Part > n })
			if !slices.EqualFunc(ledgers[n].Entries, told[:end], account.ReadAlike) { // most ledgers stay as they are from one try to the next
				ledgers[n].Entries = told[:end]
				sizes[n] = room.Count(ledgers[n].String())
			}
			told, tokens = told[end:], tokens+sizes[n]
		}
		return tokens
	}
	room.Size(account.Fit(entries, room)) // which shares the entries out
}
