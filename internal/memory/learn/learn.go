// Package learn draws from transcripts the records that are worth keeping in a memory store.
package learn

import (
	"cmp"
	"io"
	"time"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/transcript"
)

// A Session is what records are drawn from. It holds nothing of the transcript's file.
type Session struct {
	source string
	scope  memory.Scope
	turns  []turn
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

// Read takes in an input. Where that has no times, its records get the date undated.
func Read(r io.Reader, options format.Options, scope memory.Scope, undated time.Time) (*File, error) {
	input, err := format.Open(r, options)
	if err != nil {
		return nil, err
	}
	file := &File{Warnings: input.Warnings()}
	for _, t := range input.Transcripts {
		session, err := newSession(t, scope, undated)
		if err != nil {
			return nil, err
		}
		file.Sessions = append(file.Sessions, session)
	}
	return file, nil
}

func newSession(t *transcript.Transcript, scope memory.Scope, undated time.Time) (*Session, error) {
	turns, err := handoff.Turns(t)
	s := &Session{source: t.Name, scope: scope}
	date := undated
	for _, each := range turns {
		if each.Step > 0 && each.Step <= len(t.Steps) {
			date = cmp.Or(t.Steps[each.Step-1].Time, date)
		}
		if t.Parent != "" { // a subagent's requests are another agent's, not the user's
			each.Instructions = nil
		}
		each.Request = statement(each.Request)
		s.turns = append(s.turns, turn{each, date})
	}
	return s, err
}

// Turns counts the session's requests.
func (s *Session) Turns() int { return len(s.turns) }

func (s *Session) record(kind memory.Kind, text string, date time.Time) memory.Record {
	return memory.Record{Text: text, Kind: kind, Source: s.source, Date: date, Scope: s.scope}
}
