package analyze

import (
	"io"
	"time"

	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// Options say how to read an input and how much to tell of it.
type Options struct {
	Input Input
	// Detail adds what a picture of the session needs: a preview of each result and
	// block, every jump and place, and each request's context by kind.
	Detail bool
	// ForBilling is faster where only a Billing will read the profiles. They then have only their names, their requests and their cost.
	ForBilling bool
	// SessionName is what the command line calls this log of a client, such as "@4a37fa2d". Suggested
	// commands then use it in place of the path, and compact the log in place, where its client resumes it.
	SessionName string
	// Now tells whether the prompt cache has expired, which bears on what to do first. It may be zero.
	Now time.Time
}

// File is what was found in one input.
type File struct {
	Profiles []*Profile // one for each conversation, and at least one
	Warnings []string
	Partial  bool // some lines could not be read, so the figures may be too low
}

// Read profiles the conversations in r. The result holds no reference to r.
// Errors do not repeat the input's name.
func Read(r io.Reader, options Options) (*File, error) {
	var file *File
	err := format.Lend(r, format.Options(options.Input), func(input *format.File) error {
		file = profileFile(input, options)
		return input.Source.Err()
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

func profileFile(input *format.File, options Options) *File {
	file := &File{Warnings: input.Warnings(), Partial: len(input.Broken) > 0}
	readOnly := input.Writable() != nil
	for _, t := range input.Transcripts {
		if options.ForBilling {
			file.Profiles = append(file.Profiles, newSession(t).billingProfile(options))
			continue
		}
		var decision *advice.Decision
		var calls []call
		decide := func() { decision = advice.Decide(t, advice.Situation{Now: options.Now, ReadOnly: readOnly}) }
		s := newSession(t, decide, func() { calls = describeCalls(t) })
		s.decision, s.calls = decision, calls
		file.Profiles = append(file.Profiles, s.profile(options, transcript.ConversationPrefix(input.Transcripts, t)))
	}
	return file
}
