package format

import (
	"cmp"

	"github.com/winnow/winnow/internal/format/framework"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/format/trace"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// traceFormat returns the format of the trace that a record opens, or nil.
func (f *File) traceFormat(record jsonspan.Value) *reader.Format {
	for _, kind := range f.candidates {
		if kind.Opens != nil && len(f.path) == 0 && kind.Opens(record) {
			return kind
		}
	}
	return nil
}

// readTrace reads each run as a transcript. It reports false, having read nothing, for no format or if the file holds no requests.
func (f *File) readTrace(kind *reader.Format) (bool, error) {
	if kind == nil {
		return false, nil
	}
	scanner := f.Source.Scan()
	var all []names
	for run := range kind.Runs(scanner) {
		all = append(all, names{conversation: run.Name})
		if err := f.readRun(kind, run); err != nil {
			return true, err
		}
	}
	if len(all) == 0 {
		return scanner.Err() != nil, scanner.Err()
	}
	f.Broken = scanner.Broken
	nameApart(f.Transcripts, all)
	return true, nil
}

func (f *File) readRun(kind *reader.Format, run reader.Run) error {
	t := &transcript.Transcript{Name: f.Source.Name, Source: source.FromText(f.Source.Name, run.Messages)}
	b, readers := transcript.NewBuilder(t, kind.Vendor, f.options.counting(), run.LineAt), map[*reader.Format]reader.Reader{}
	run.Read(b, func(message jsonspan.Value) { f.readAnyMessage(b, readers, message) })
	t.Format = kind.Name
	err := f.finish(b)
	t.Faults = nil // nobody will send this history again
	return cmp.Or(err, t.Source.Err())
}

// readAnyMessage reads a message in whichever format it is, or a list of tools.
func (f *File) readAnyMessage(b *transcript.Builder, readers map[*reader.Format]reader.Reader, v jsonspan.Value) {
	if v.IsArray() {
		reader.AddTools(b, v)
		return
	}
	d := detector{candidates: []*reader.Format{
		&provider.Anthropic, &provider.OpenAIChat, &provider.Responses, &provider.Gemini, &provider.Bedrock,
		&framework.VercelModel, &framework.VercelUI, &framework.LangChain, &trace.GenAIMessages,
	}}
	if d.entry(v); d.best == nil {
		d.best = &provider.OpenAIChat
	}
	if readers[d.best] == nil {
		readers[d.best] = f.start(d.best, b, history{})
	}
	readers[d.best].Entry(v)
}
