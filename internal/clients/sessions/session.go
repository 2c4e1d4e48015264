package sessions

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/texts"
)

// TimeLayout is how a session's time is shown.
const TimeLayout = "2006-01-02 15:04"

// Session is one conversation that a client has saved.
type Session struct {
	Listing
	log Log
	// listed is false for a subagent's log, and for a file that holds no conversation.
	listed bool
}

// Listing converts to report.Session, which describes its fields.
type Listing struct {
	ID, ShortID, Client, Title, Project, Path string
	Updated                                   time.Time
	Tokens                                    int
	Bytes                                     int64
}

// read describes a log by its two ends.
func (log Log) read(reader *format.OverviewReader) (Session, error) {
	const longestTitle, longestMasked = 120, 1 << 10
	var o format.Overview
	info, err := withContent(log.Path, func(content *io.SectionReader, whole bool) {
		if o = format.ReadOverview(log.client.format, reader, content); !whole {
			o.Updated, o.Tokens = time.Time{}, 0
		}
	})
	if err != nil {
		return Session{}, err
	}
	log.ID = cmp.Or(log.ID, o.ID)
	if o.UserTitle == "" && log.indexed && log.client.titleOf != nil {
		o.UserTitle = log.client.titleOf(log)
	}
	if log.indexed && log.client.folderOf != nil {
		o.Folder = log.client.folderOf(log, o)
	}
	if o.Updated.IsZero() {
		o.Updated = info.ModTime()
	}
	if handoff.Opens(o.Prompt) {
		o.Prompt = "Fresh start: " + handoff.GoalIn(o.Prompt)
		if o.Tokens == 0 { // it has not been resumed, and its records have the old session's times
			o.Updated = info.ModTime()
		}
	}
	title := cmp.Or(o.UserTitle, o.Title, o.Prompt)
	title = texts.Clip(secret.Mask(terminal.Plain(texts.Head(title, longestMasked))), longestTitle)
	return Session{
		Listing: Listing{
			ID: log.ID, Client: log.client.name, Title: title, Project: o.Folder,
			Path: log.Path, Updated: o.Updated, Tokens: o.Tokens, Bytes: info.Size(),
		},
		log:    log,
		listed: !log.subagent && !o.Subagent && (o.ID != "" || o.Prompt != "" || o.Tokens > 0),
	}, nil
}

// withContent calls use with a log's content. The end of a compressed one cannot be reached without
// unpacking all of it, so use gets only the start of a long one, and whole is false.
func withContent(path string, use func(content *io.SectionReader, whole bool)) (fs.FileInfo, error) {
	const mostUnpacked = 256 << 10
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe could otherwise block for good
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, fmt.Errorf("%s is not a plain file", path))
	}
	compression := source.CompressionNamed(path)
	if compression == source.Uncompressed {
		use(io.NewSectionReader(file, 0, info.Size()), true)
		return info, nil
	}
	var start []byte
	err = compression.Unpack(file, func(r io.Reader) (err error) {
		start, err = io.ReadAll(io.LimitReader(r, mostUnpacked))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	use(io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), len(start) < mostUnpacked)
	return info, nil
}
