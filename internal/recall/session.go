// Package recall finds again what a session ever held, by its name or by its words: what is live, what was
// folded, archived or compacted by the client, and what its subagents did. It keeps no index.
package recall

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// originalThread names the archived form of a history whose steps went without a ledger, and so have other numbers now.
const originalThread = "original#"

// Session is all that a history ever held. It reads from its files and its archive until it is closed.
type Session struct {
	Entries  []*Entry // each thread's in the order that they happened
	Warnings []string

	files   []*format.File
	opened  []io.Closer
	options format.Options
	catalog *archive.Catalog // nil if only the file is read
	folds   []placeholder.Fold
}

// Entry is one thing that was said, called or returned.
type Entry struct {
	// Name picks this entry and no other: [THREAD#]STEP.N for a step's Nth result, and otherwise such as STEP.user or STEP.call2.
	Name   string
	Thread string // THREAD#, for a subagent's log or one of a file's several conversations
	Step   int    // its number before any was folded
	Kind   transcript.Kind
	Tool   string
	ID     string // of a call and of its result
	Origin string // of injected text
	Live   bool   // the next request would hold it
	Tokens int

	hash     uint64
	folder   string // the client's working folder
	pair     *Entry // a call's result and a result's call
	subagent bool
	failed   bool
	isCopy   bool            // a client wrote it again when it compacted
	accesses *[]agent.Access // see files

	// An entry is a block of one of a file's transcripts, or else text from the archive.
	file              *format.File
	transcript, block int
	text              []byte
}

// Open gathers a file's entries, with all that the store has of what was cut from it. The store may be nil.
func Open(file *format.File, options format.Options, store archive.Store) *Session {
	s := &Session{options: options, Warnings: file.Warnings()}
	for _, t := range file.Transcripts {
		for i, block := range t.LiveBlocks() {
			if block.IsLedger() {
				fold := t.FoldOf(i)
				s.folds = append(s.folds, fold)
			}
		}
	}
	whole := file
	if store != nil {
		s.catalog = archive.NewCatalog(store, true)
		whole = s.restore(file)
	}
	if !slices.Equal(lastSteps(whole), lastSteps(file)) {
		s.add(whole, originalThread)
		whole = file
	}
	s.add(whole, "")
	s.addFolded(whole)
	s.name(s.Entries)

	live := map[uint64]bool{}
	for _, t := range file.Transcripts {
		for _, block := range t.LiveBlocks() {
			live[block.Hash] = !block.Marked || block.IsLedger()
		}
	}
	for _, e := range s.Entries {
		e.Live = live[e.hash]
	}
	return s
}

// AddSubagent takes in the log of one of the session's subagents.
func (s *Session) AddSubagent(name, path string) {
	file, log, err := format.OpenLog(format.Options{Name: path, Count: transcript.Chars4})
	if err != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("a subagent's log was passed over: %v", err))
		return
	}
	s.opened = append(s.opened, log)
	first := len(s.Entries)
	s.add(file, name+"#")
	for _, e := range s.Entries[first:] {
		e.subagent = true
	}
	s.name(s.Entries[first:])
}

// Close lets go of the archive, and returns any failure to read a file since it was opened.
func (s *Session) Close() (err error) {
	for _, file := range s.files {
		err = errors.Join(err, file.Source.Err())
	}
	for _, log := range s.opened {
		_ = log.Close() // it was only read
	}
	if s.catalog != nil {
		s.catalog.Close()
	}
	return err
}

// restore returns the file with as much put back as the archive's patches allow.
func (s *Session) restore(file *format.File) *format.File {
	if s.catalog.HasNothingFor(file) {
		return file
	}
	restored, err := s.catalog.Restore(file.Source, s.options)
	whole := file
	if err == nil && restored.Text != file.Source {
		whole, err = format.Read(restored.Text, s.options)
	}
	if err != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the archive was passed over: %v", err))
		return file
	}
	return whole
}

func lastSteps(file *format.File) (numbers []int) {
	for _, t := range file.Transcripts {
		numbers = append(numbers, t.Number(len(t.Steps)))
	}
	return numbers
}

func (s *Session) add(file *format.File, thread string) {
	s.files = append(s.files, file)
	for n, t := range file.Transcripts {
		entries, thread, own := make([]Entry, len(t.Blocks)), thread+transcript.ConversationPrefix(file.Transcripts, t), len(t.OwnSteps())
		foldedThrough, happened := 0, make([]bool, len(t.Blocks))
		for _, i := range t.History(t.Live) {
			happened[i] = true
		}
		for i := range t.Blocks {
			b := &t.Blocks[i]
			entries[i] = Entry{
				Thread: thread, Step: t.Number(b.Step), Kind: b.Kind, Tool: b.Tool, ID: b.ID, Origin: b.Origin, Tokens: b.Tokens,
				hash: b.Hash, folder: t.Folder, subagent: b.Step > own, failed: b.IsError, file: file, transcript: n, block: i,
			}
			entries[i].isCopy = !happened[i] && b.Kind != transcript.Summary && (b.Live || t.CompactedAway(b))
			if b.Kind == transcript.User && handoff.Opens(t.Text(i)) {
				entries[i].Kind = transcript.Summary
			}
			if b.IsLedger() && !t.Rules.SavedByClient() {
				fold := t.FoldOf(i)
				foldedThrough = fold.Last
			} else if !b.FromModel() { // it came after the steps that are gone
				entries[i].Step = max(entries[i].Step, foldedThrough)
			}
			if b.Pair != transcript.None {
				entries[i].pair = &entries[b.Pair]
			}
			s.Entries = append(s.Entries, &entries[i])
		}
	}
}

// addFolded adds the steps that no patch gave back, from the texts that ledgers point to.
func (s *Session) addFolded(file *format.File) {
	if s.catalog == nil || len(file.Transcripts) != 1 || !file.Transcripts[0].HasLedger() {
		return
	}
	held := s.heldSteps()
	sections, err := s.catalog.FoldedSections(file, func(section ledger.Section) bool { return !held[section.Step] })
	if err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	calls := map[string]*Entry{}
	for _, section := range sections {
		e := &Entry{Step: section.Step, text: section.Text, hash: xxhash.Sum64(section.Text), Tokens: file.Transcripts[0].Count(string(section.Text))}
		if e.Kind, e.Tool, e.ID = section.Block(); e.Kind == transcript.ToolUse {
			calls[e.ID] = e
		} else if call := calls[e.ID]; call != nil {
			e.Tool, e.pair, call.pair = call.Tool, call, e
		}
		s.Entries = append(s.Entries, e)
	}
	if len(sections) > 0 {
		slices.SortStableFunc(s.Entries, func(a, b *Entry) int { return a.Step - b.Step })
	}
}

// heldSteps says which of the main thread's steps there are entries of.
func (s *Session) heldSteps() map[int]bool {
	held := map[int]bool{}
	for _, e := range s.Entries {
		if e.Thread == "" && e.fromModel() {
			held[e.Step] = true
		}
	}
	return held
}

func (s *Session) name(entries []*Entry) {
	words := [transcript.Kinds]string{
		transcript.System: "system", transcript.Tools: "tool", transcript.User: "user", transcript.Injected: "note", transcript.Summary: "summary",
		transcript.Assistant: "reply", transcript.Thinking: "thinking", transcript.ToolUse: "call", transcript.Other: "other",
	}
	counts := map[string]int{}
	for _, e := range entries {
		e.Name = e.Thread + strconv.Itoa(e.Step) + "." + words[e.Kind]
		if counts[e.Name]++; counts[e.Name] > 1 || e.Kind == transcript.ToolResult {
			e.Name += strconv.Itoa(counts[e.Name])
		}
	}
}

// Find returns the entries that a name picks. It is an entry's Name, a call's id or a step's number, and the
// last two may have THREAD# before them. A step gives its results. One that was folded, or has none, gives
// its reply and its calls too, and then isStep is true.
func (s *Session) Find(name string) (found []*Entry, isStep bool, err error) {
	where := func(fits func(e *Entry, name string) bool) []*Entry {
		return slices.DeleteFunc(slices.Clone(s.Entries), func(e *Entry) bool {
			rest, hasThread := strings.CutPrefix(name, e.Thread)
			return !hasThread && strings.HasPrefix(e.Thread, originalThread) || !fits(e, rest)
		})
	}
	for _, fits := range []func(*Entry, string) bool{
		func(e *Entry, _ string) bool { return e.Name == name },
		func(e *Entry, id string) bool { return e.Kind == transcript.ToolResult && e.ID == id && id != "" },
		func(e *Entry, place string) bool { return e.Name == e.Thread+place },
	} {
		if found = where(fits); len(found) > 0 {
			return found, false, nil
		}
	}
	step := where(func(e *Entry, number string) bool {
		return e.fromModel() && e.Kind != transcript.Thinking && strconv.Itoa(e.Step) == number
	})
	number, _, _ := strings.Cut(name, ".")
	results := slices.DeleteFunc(slices.Clone(step), func(e *Entry) bool { return e.Kind != transcript.ToolResult })
	switch n, _ := strconv.Atoi(number); {
	case len(results) > 0 && (!s.wasFolded(n) || results[0].Thread != results[len(results)-1].Thread):
		return results, false, nil
	case len(step) > 0:
		return step, true, nil
	case s.wasFolded(n) && !s.heldSteps()[n]:
		return nil, false, fmt.Errorf("step %d was folded into a ledger, and the archive does not have it; name the one that compact wrote with --archive", n)
	}
	return nil, false, fmt.Errorf("no result has the call id or step %q; winnow analyze --format csv lists them all", name)
}

func (s *Session) wasFolded(step int) bool {
	return slices.ContainsFunc(s.folds, func(fold placeholder.Fold) bool { return fold.First <= step && step <= fold.Last })
}

// Content returns what an entry held before it was cut. If its original is missing, it returns what is left and the reason.
func (s *Session) Content(e *Entry) (transcript.Content, error) {
	if e.file == nil {
		return transcript.Content{Text: e.text}, nil
	}
	t := e.file.Transcripts[e.transcript]
	if s.catalog == nil || !e.isCut() {
		return t.Content(e.block), nil
	}
	original, err := s.catalog.Original(e.file, s.options, e.transcript, e.block)
	if err != nil {
		return t.Content(e.block), err
	}
	return original, nil
}

// isCut reports whether the file holds a placeholder for a result.
func (e *Entry) isCut() bool {
	return e.file != nil && e.Kind == transcript.ToolResult && e.file.Transcripts[e.transcript].Blocks[e.block].Marked
}

func (e *Entry) fromModel() bool {
	return e.Kind >= transcript.Assistant && e.Kind <= transcript.ToolResult
}

// Arguments returns those of a call, or of the call that a result answers.
func (e *Entry) Arguments() (arguments jsonspan.Value) {
	switch {
	case e.Kind == transcript.ToolResult && e.pair != nil:
		return e.pair.Arguments()
	case e.Kind != transcript.ToolUse:
		return arguments
	case e.file != nil:
		return e.file.Transcripts[e.transcript].Arguments(e.block)
	}
	return transcript.ParseArguments(e.text)
}
