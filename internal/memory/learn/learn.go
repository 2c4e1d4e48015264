// Package learn draws from transcripts the records that are worth keeping in a memory store.
package learn

import (
	"cmp"
	"io"
	"time"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/transcript"
)

// A Session is what records are drawn from. It holds nothing of the transcript's file.
type Session struct {
	source    string
	scope     memory.Scope
	named     memory.Scope // the part of the scope that the user named
	delegated bool         // it is a subagent's
	coding    bool         // it is a coding client's
	turns     []turn
}

type turn struct {
	handoff.Turn
	date time.Time
}

// A File is the sessions of one input.
type File struct {
	Sessions []*Session
	Warnings []string
}

// Options say where an input's records belong.
type Options struct {
	Scope memory.Scope // as the user named it
	// Project is the one that the input was started in, if that is known. Otherwise the folder that it records gives one.
	Project string
	Undated time.Time // the records' date, where the input has no times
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
	turns, err := handoff.Turns(t)
	s := &Session{source: t.Name, scope: options.Scope, named: options.Scope, delegated: t.Parent != "", coding: t.Rules.Client}
	s.scope.Project = cmp.Or(s.named.Project, options.Project, memory.ProjectOf(t.Folder))
	date := options.Undated
	for _, each := range turns {
		if each.Step > 0 && each.Step <= len(t.Steps) {
			date = cmp.Or(t.Steps[each.Step-1].Time, date)
		}
		if s.delegated { // a subagent's requests are another agent's, not the user's
			each.Instructions = nil
		}
		each.Request = agent.TaskStatement(each.Request)
		s.turns = append(s.turns, turn{each, date})
	}
	return s, err
}

// Turns counts the session's requests.
func (s *Session) Turns() int { return len(s.turns) }

func (s *Session) record(kind memory.Kind, text string, date time.Time) memory.Record {
	return memory.Record{Text: text, Kind: kind, Source: s.source, Date: date, Scope: s.scope, FromLog: s.scope != s.named}
}
