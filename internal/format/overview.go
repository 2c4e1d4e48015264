package format

import (
	"io"

	"github.com/winnow/winnow/internal/format/reader"
)

// Overview is what the two ends of a client's log say.
type Overview = reader.Overview

// OverviewReader holds the memory for reading them.
type OverviewReader = reader.OverviewReader

// ReadOverview reads the ends of a client's log in the named format. It is empty for a format that has none.
func ReadOverview(name string, r *OverviewReader, log *io.SectionReader) Overview {
	if read := named(name).Overview; read != nil {
		return read(r, log)
	}
	return Overview{}
}

// OfLog returns the name of the format that a log's first lines show, or "".
func OfLog(log *io.SectionReader) string {
	const mostLines = 100
	var r OverviewReader
	d, lines := detector{candidates: formats}, 0
	for line := range r.Forward(log) {
		if d.entry(r.Parse(line)); d.claim >= reader.Certain {
			return d.best.Name
		}
		if lines++; lines == mostLines {
			break
		}
	}
	return ""
}
