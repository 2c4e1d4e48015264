package format

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// ErrNoTranscript means that an input is something other than a history, as
// opposed to a history that is broken.
var ErrNoTranscript = errors.New("no transcript found")

// Options say how to read and count an input. The public packages declare
// structs of the same shape and convert them, so only unnamed types go here.
type Options struct {
	Name   string
	Format string
	Path   string
	Model  string
	Count  string

	Conversation string

	Counter interface {
		CountTokens(model, text string) (int, error)
	}
	Models []struct {
		Name                                 string
		Window                               int
		Input, Output, CacheRead, CacheWrite float64
	}
}

// Check refuses options that no input could be read with.
func (o Options) Check() error {
	_, err := candidates(o.Format)
	_, pathErr := parsePath(o.Path)
	return errors.Join(err, pathErr, o.counting().Check())
}

func (o Options) counting() transcript.Counting {
	counting := transcript.Counting{Method: o.Count, Model: o.Model, Remote: o.Counter}
	for _, override := range o.Models {
		counting.Overrides = append(counting.Overrides, model.Override(override))
	}
	return counting
}

// File is one input and the histories in it.
type File struct {
	Source      *source.Source
	Transcripts []*transcript.Transcript // at least one
	// Broken lists the lines that could not be read. Their bytes pass through edits.
	Broken []source.Problem

	options      Options
	candidates   []*reader.Format
	path         path
	isRequestLog bool
	parts        int             // of all its histories together, which its limits bound
	found        []jsonspan.Span // the histories of documents, each with the object around it
}

// Open reads the histories in r. If r is a file, it must stay open while they are used.
// Errors do not repeat the input's name.
func Open(r io.Reader, options Options) (*File, error) {
	src, err := source.Open(options.Name, r)
	if err != nil {
		return nil, err
	}
	return Read(src, options)
}

// Lend is Open for a caller that keeps no part of the text or the transcripts after use returns, which is quicker.
func Lend(r io.Reader, options Options, use func(*File) error) error {
	return source.Lend(options.Name, r, func(src *source.Source) error {
		f, err := Read(src, options)
		if err != nil {
			return err
		}
		err = use(f)
		f.Transcripts[0].Release()
		return err
	})
}

// Read reads the histories in src.
func Read(src *source.Source, options Options) (*File, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	f := &File{Source: src, options: options}
	f.candidates, _ = candidates(options.Format) // both were checked above
	f.path, _ = parsePath(options.Path)
	if err := f.read(); err != nil {
		return nil, err
	}
	if err := f.keepConversation(); err != nil {
		return nil, err
	}
	f.raiseDoubts()
	return f, nil
}

// keepConversation leaves only the conversation that the options name, if they name one.
func (f *File) keepConversation() error {
	if f.options.Conversation == "" {
		return nil
	}
	var labels []string
	for i, t := range f.Transcripts {
		label, _ := strings.CutPrefix(t.Name, f.Source.Name)
		if label == "#"+f.options.Conversation {
			f.Transcripts = f.Transcripts[i : i+1]
			return nil
		}
		labels = append(labels, label)
	}
	if len(labels) == 1 {
		return fmt.Errorf("it holds one conversation, so leave out #%s", f.options.Conversation)
	}
	return display.QuotingError{Summary: "it has no conversation #" + f.options.Conversation, Details: ", but " + display.List(labels, 5)}
}

// read looks at records until it knows whether they are the entries of one
// history or documents that hold histories.
func (f *File) read() (err error) {
	defer transcript.RecoverLimit(&err)
	scanner, entries := f.Source.Scan(), detector{candidates: f.candidates}
	var traced *reader.Format
	for entries.claim < reader.Certain && scanner.Next() {
		if traced == nil && entries.claim == reader.NotMine {
			traced = f.traceFormat(scanner.Record())
			if isTrace, err := f.readTrace(traced); isTrace {
				return err
			}
		}
		for _, target := range f.path.follow(scanner.Record()) {
			f.weigh(&entries, target.value)
		}
		if entries.claim > reader.NotMine {
			continue
		}
		if found := f.locate(scanner.Record()); slices.ContainsFunc(found, func(h history) bool { return !h.doubtful }) {
			return f.readDocuments(scanner, found)
		}
	}
	if entries.claim > reader.NotMine {
		return f.readRecords(entries.best)
	}
	return f.explainNothing(scanner)
}

// readRecords reads a file whose records are the entries of one history, or hold them where the path says.
func (f *File) readRecords(kind *reader.Format) error {
	scanner := f.Source.ScanAhead()
	defer scanner.Close()
	b := f.newBuilder(kind, scanner)
	r, entries := f.start(kind, b, history{}), &editor.List{}
	add := func(entry jsonspan.Value) {
		if len(entries.Entries) == 0 {
			b.Rules.ToldByCalls = isToldByCalls(kind, entry, jsonspan.Value{})
		}
		entries.Add(entry)
		r.Entry(entry)
	}
	size := f.Source.Size()
	for forecastAt := size / 16; scanner.Next(); {
		if read := scanner.Record().Span().Start; read > forecastAt {
			b.ExpectTimes(float64(size) / float64(read))
			forecastAt = read + size/4
		}
		if len(f.path) == 0 {
			add(scanner.Record())
			continue
		}
		for _, target := range f.path.follow(scanner.Record()) {
			add(target.value)
		}
	}
	f.Broken = scanner.Broken
	if scanner.Err() != nil {
		return scanner.Err()
	}
	if b.Editor = r.Close(entries); b.Editor != nil && len(f.path) > 0 {
		b.Editor = scatteredEditor{}
	}
	return f.finish(b)
}

func (f *File) newBuilder(kind *reader.Format, scanner *source.Scanner) *transcript.Builder {
	t := &transcript.Transcript{Name: f.Source.Name, Format: kind.Name, Source: f.Source, Rules: kind.Rules}
	b := transcript.NewBuilder(t, kind.Vendor, f.options.counting(), scanner.Line)
	b.IsNotable = agent.RelaysUser
	return b
}

func (f *File) finish(b *transcript.Builder) error {
	t, err := b.Finish()
	f.Transcripts = append(f.Transcripts, t)
	if err != nil {
		return err
	}
	if f.parts += partsOf(t); f.parts > f.Source.MaxParts()+conversationParts {
		return source.TooMany(0, f.Source.MaxParts(), fmt.Sprintf("blocks, and each conversation counts as %d more", conversationParts))
	}
	return nil
}

// conversationParts is about how many blocks take the memory of one conversation.
const conversationParts = 3

func partsOf(t *transcript.Transcript) int {
	return conversationParts + max(len(t.Blocks), len(t.Messages))
}

// Warnings words what was not understood, and then the lines that could not be read, the first few by number.
func (f *File) Warnings() []string {
	var broken []string
	for _, problem := range f.Broken {
		broken = append(broken, problem.Error()+"; the line was skipped")
	}
	return slices.Concat(f.doubts(), f.unknownBlocks(), firstFew(broken, 5, "%d more lines were skipped"))
}
