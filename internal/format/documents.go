package format

import (
	"sync"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// readDocuments reads the histories found in the current record, and those in all later ones.
func (f *File) readDocuments(scanner *source.Scanner, found []history) error {
	var all []names
	log, usual := requestLog{open: map[uint64]*loggedRequest{}}, sync.OnceValue(f.usualFormat)
	drop := func(histories []int) {
		for _, i := range histories {
			f.Transcripts[i], f.parts = nil, f.parts-partsOf(f.Transcripts[i])
		}
	}
	for {
		for _, h := range found {
			if h.claim == reader.Possible && len(f.candidates) > 1 && usual() != nil && (h.value.Len() == 0 || usual().Claims(h.value.First()) != reader.NotMine) {
				h.format = usual()
			}
			b := f.readHistory(scanner, h)
			drop(log.add(len(all), b, h))
			all = append(all, h.names)
			if err := f.finish(b); err != nil {
				return err
			}
		}
		if !scanner.Next() {
			break
		}
		found = f.locate(scanner.Record())
	}
	drop(log.repeats())
	kept := 0
	for i, t := range f.Transcripts {
		if t != nil {
			f.Transcripts[kept], all[kept], kept = t, all[i], kept+1
			if log.found {
				t.Editor = nil
			}
		}
	}
	f.Transcripts, f.Broken, f.isRequestLog = f.Transcripts[:kept], scanner.Broken, log.found
	nameApart(f.Transcripts, all[:kept])
	return scanner.Err()
}

func (f *File) readHistory(scanner *source.Scanner, h history) *transcript.Builder {
	b := f.newBuilder(h.format, scanner)
	b.Request = h.parent.Span()
	b.SetModel(h.model)
	r, entries := f.start(h.format, b, h), &editor.List{Array: h.value.Span()}
	f.noteFound(b, h)
	b.Rules.ToldByCalls = isToldByCalls(h.format, h.value.First(), h.parent)
	b.Expect(h.value.Len())
	for entry := range h.value.Items() {
		entries.Add(entry)
		r.Entry(entry)
	}
	if b.Editor = r.Close(entries); b.Editor != nil && h.key != "" {
		if key, found := h.parent.DuplicateKey(h.value.Span().Start); found {
			b.Editor = refusingEditor{transcript.DuplicateKey(b.LineOf(h.value), key)}
		}
	}
	return b
}
