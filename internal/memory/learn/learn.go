// Package learn draws from transcripts the records that are worth keeping in a memory store.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/llm"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/transcript"
)

// A Session is what records are drawn from. It holds nothing of the transcript's file.
type Session struct {
	source    string
	scope     memory.Scope // as the user named it
	root      string       // the folder of the log's project, unless the user named one
	delegated bool         // it is a subagent's
	coding    bool         // it is a coding client's
	isCase    bool         // it changed something in a business's system
	turns     []turn
}

// A File is the sessions of one input.
type File struct {
	Sessions []*Session
	Warnings []string
}

// Options say where an input's records belong.
type Options struct {
	Scope   memory.Scope // as the user named it
	Undated time.Time    // the records' date, where the input has no times
}

// A Learner puts what files teach into a store.
type Learner struct {
	Store  *memory.Store
	Model  llm.Completer // if it is not nil, it writes the records in place of the offline extraction
	Tokens int           // the most to send it at once; 0 is 24,000

	Counts     memory.Counts
	ReadBefore int // turns that the model read in an earlier run

	extracted []memory.Record
}

// Add learns from a file. What a model was paid for is stored at once, and the rest by Finish.
func (l *Learner) Add(ctx context.Context, file *File) error {
	for _, s := range file.Sessions {
		if l.Model == nil || len(s.turns) == 0 {
			l.extracted = append(l.extracted, s.Extract()...)
			continue
		}
		records, read, err := l.ask(ctx, s)
		if err == nil {
			l.ReadBefore += len(s.turns) - len(read)
			err = l.keep(ctx, records, read...)
		}
		if err != nil {
			return fmt.Errorf("%w; what was learned before it is kept", err)
		}
	}
	return nil
}

// Finish stores what was extracted offline, all of it or none.
func (l *Learner) Finish(ctx context.Context) error { return l.keep(ctx, l.extracted) }

func (l *Learner) keep(ctx context.Context, records []memory.Record, read ...memory.Passage) error {
	counts, err := l.Store.Learn(ctx, records, read...)
	l.Counts.Include(counts)
	return err
}

// Read takes in an input.
func Read(r io.Reader, reading format.Options, options Options) (*File, error) {
	input, err := format.Open(r, reading)
	if err != nil {
		return nil, err
	}
	file := &File{Warnings: input.Warnings()}
	for _, t := range input.Transcripts {
		session, err := newSession(t, options)
		if err != nil {
			return nil, err
		}
		file.Sessions = append(file.Sessions, session)
	}
	return file, nil
}

func newSession(t *transcript.Transcript, options Options) (*Session, error) {
	h, err := handoff.Read(t, t.Live, facts.Options{})
	if err != nil {
		return nil, err
	}
	s := &Session{source: t.Name, scope: options.Scope, delegated: t.Parent != "", coding: t.Rules.Client, turns: turnsOf(h.Entries)}
	s.isCase = !s.coding && slices.ContainsFunc(s.turns, turn.changesOtherSystem)
	if s.scope.Project == "" {
		s.root = memory.RootOf(cmp.Or(t.Project, t.Folder))
	}
	date, steps := options.Undated, t.OwnSteps()
	for i := range s.turns {
		if step := s.turns[i].step - h.Through + len(steps); step > 0 && step <= len(steps) { // both count back from the last
			date = cmp.Or(steps[step-1].Time, date)
		}
		s.turns[i].date = date
	}
	return s, nil
}

func (s *Session) record(kind memory.Kind, text string, date time.Time) memory.Record {
	return memory.Record{Text: text, Kind: kind, Source: s.source, Date: date, Scope: s.scope, Root: s.root}
}
