package cmd

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/settings"
	"github.com/winnow/winnow/report"
)

// The two ways in which a memory command uses a scope, for its help.
const (
	scopeOfWrite = "tie the records to"
	scopeOfRead  = "take only what holds for"
)

// memoryRun is what every memory command has.
type memoryRun struct {
	*app
	store  storeFlags
	format string
}

func memoryCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "memory",
		GroupID: groupOther,
		Short:   "Keep what is worth knowing across sessions, and find it again",
		Long: `Memory keeps problems, attempts, outcomes and preferences in one private SQLite file.
winnow fresh --memory puts those that bear on the next request into a fresh session.`,
		Example: `  winnow memory learn ~/.claude/projects
  winnow memory search why did the deploy time out
  winnow memory add "Staging runs Postgres 16" --project shop`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return command.Help()
			}
			var names []string
			for _, sub := range command.Commands() {
				names = append(names, sub.Name())
			}
			return display.Unknown("command", args[0], names)
		},
	}
	for _, define := range []func(*memoryRun) *cobra.Command{
		learnCommand, addCommand, searchCommand, listCommand, editCommand, removeCommand, exportCommand, importCommand,
	} {
		run := &memoryRun{app: a}
		sub := define(run)
		run.store.define(sub)
		if sub.Flags().Lookup("format") == nil {
			formatFlag(sub, &run.format, report.MemoryFormats()...)
		}
		command.AddCommand(sub)
	}
	return command
}

func addCommand(m *memoryRun) *cobra.Command {
	kind := string(memory.Note)
	command := &cobra.Command{
		Use: "add TEXT", Short: "Keep a record in your own words", Args: argumentCount(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return m.store.write(ctx, m.app, func(store *memory.Store) error {
				r, added, err := store.Add(ctx, memory.Record{Text: strings.Join(args, " "), Kind: memory.Kind(kind), Scope: m.store.scope})
				if err != nil {
					return err
				}
				if !added {
					m.note("skipped: record %d has that text already", r.ID)
				}
				return m.print(r)
			})
		},
	}
	choiceFlag(command, &kind, "kind", "its `KIND`: note, problem, attempt, outcome or preference",
		string(memory.Note), string(memory.Problem), string(memory.Attempt), string(memory.Outcome), string(memory.Preference))
	settings.CommandLineOnly(command, "kind")
	m.store.defineScope(command, scopeOfWrite)
	m.store.defineEmbeddings(command)
	return command
}

func searchCommand(m *memoryRun) *cobra.Command {
	top := 10
	command := &cobra.Command{
		Use: "search QUERY", Short: "Find the records that best match a question or a few words", Args: argumentCount(1, -1),
		Long: "Search ranks the records for a query in plain words. Put -- before a query that starts with a dash.",
		RunE: func(command *cobra.Command, args []string) error {
			return m.store.with(m.app, func(store *memory.Store) error {
				project, err := store.ProjectAt(command.Context(), "")
				if err != nil {
					return err
				}
				store.Prefer(project)
				hits, err := store.Search(command.Context(), strings.Join(args, " "), m.store.scope, top)
				if err != nil {
					return err
				}
				return m.printHits(hits)
			})
		},
	}
	countFlag(command.Flags(), &top, "top", "list the first `N` records")
	settings.AllowInProject(command, "top")
	m.store.defineScope(command, scopeOfRead)
	m.store.defineEmbeddings(command)
	return command
}

func listCommand(m *memoryRun) *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "Show all that is kept", Args: argumentCount(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			records, err := m.list(command.Context())
			if err != nil {
				return err
			}
			return m.print(records...)
		},
	}
	m.store.defineScope(command, scopeOfRead)
	return command
}

func (m *memoryRun) list(ctx context.Context) (records []memory.Record, err error) {
	err = m.store.with(m.app, func(store *memory.Store) error {
		records, err = store.List(ctx, m.store.scope)
		return err
	})
	return records, err
}

func editCommand(m *memoryRun) *cobra.Command {
	command := &cobra.Command{
		Use: "edit ID TEXT", Short: "Replace a record's text", Args: argumentCount(2, -1),
		RunE: func(command *cobra.Command, args []string) error {
			ids, err := parseIDs(args[:1])
			if err != nil {
				return err
			}
			return m.store.write(command.Context(), m.app, func(store *memory.Store) error {
				r, err := store.Edit(command.Context(), ids[0], strings.Join(args[1:], " "))
				if err != nil {
					return err
				}
				return m.print(r)
			})
		},
	}
	m.store.defineEmbeddings(command)
	return command
}

func removeCommand(m *memoryRun) *cobra.Command {
	return &cobra.Command{
		Use: "rm ID...", Short: "Delete records for good", Args: argumentCount(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			ids, err := parseIDs(args)
			if err == nil {
				err = m.store.with(m.app, func(store *memory.Store) error { return store.Remove(command.Context(), ids...) })
			}
			if err != nil {
				return err
			}
			return m.printSummary(map[string][]int64{"removed": ids}, "removed "+display.Plural(len(ids), "record"))
		},
	}
}

// parseIDs returns each id once.
func parseIDs(args []string) ([]int64, error) {
	ids := make([]int64, len(args))
	for i, arg := range args {
		var err error
		if ids[i], err = strconv.ParseInt(arg, 10, 64); err != nil {
			return nil, fmt.Errorf("%q is not a record's id; winnow memory list shows the ids", arg)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

func (m *memoryRun) print(records ...memory.Record) error {
	hits := make([]memory.Hit, len(records))
	for i, r := range records {
		hits[i].Record = r
	}
	return m.printHits(hits)
}

func (m *memoryRun) printHits(hits []memory.Hit) error {
	if len(hits) == 0 && m.format != "json" {
		m.note("no records")
	}
	records := make([]report.MemoryRecord, len(hits))
	for i, h := range hits {
		records[i] = report.MemoryRecord{
			ID: h.ID, Text: h.Text, Kind: string(h.Kind), Source: h.Source, Date: h.Date, Project: h.Project, User: h.User, Score: h.Score,
		}
	}
	return report.WriteMemory(m.stdout, records, report.MemoryOptions{Format: m.format, Color: m.color()})
}

// printSummary says what a command did: as the JSON of figures, or in words.
func (m *memoryRun) printSummary(figures any, words string) error {
	if m.format == "json" {
		return json.NewEncoder(m.stdout).Encode(figures)
	}
	_, err := fmt.Fprintln(m.stdout, words)
	return err
}
