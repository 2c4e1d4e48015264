// Package format reads saved histories into transcripts and writes edits back.
// It is the only package that knows their JSON.
package format

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// formats lists every format. Where two claim a history equally, the earlier wins.
var formats = []*format{
	&anthropic, &openAIChat, &responses, &gemini, &bedrock, &vercelModel, &vercelUI, &langChain,
	&claudeCode, &codex, &cline, &sweAgent, &miniSWEAgent, &openHands, &claudeStream, &geminiCLI,
	&openAIAgents, &agentsState, &mastra, &adk, &pi, &opencode, &atif, &copilot, &qwenCode, &genAIMessages, &otel, &langSmith, &anthropicThread,
}

// format describes one way to store a history: a list of entries, which are the
// items of an array or the records of a file, and perhaps a request around them.
type format struct {
	name   string
	vendor model.Vendor // whose model to assume where none is named
	rules  transcript.Rules

	claims        func(entry jsonspan.Value) claim
	claimsRequest func(request jsonspan.Value) claim // optional
	// holds returns the list of entries of a document that is certainly this format's own, or a missing value. It is optional.
	holds func(document jsonspan.Value) jsonspan.Value
	// sent returns the part of an entry that is meant for the model. It is optional: by default that is all of it.
	sent func(entry jsonspan.Value) jsonspan.Value
	// ordersEntries says that the reader, and not the order of the file, decides what is live.
	ordersEntries bool
	// newReader starts on a history. Request is missing where there is none.
	newReader func(b *transcript.Builder, request jsonspan.Value) reader

	// A trace has no reader. Opens recognises its first record, and collect takes each. A file with fewer than leastRequests is something else.
	opens         func(record jsonspan.Value) bool
	collect       func(t *trace, record jsonspan.Value)
	leastRequests int
}

// reader turns the entries of one history into messages and blocks.
type reader interface {
	// entry reads the next entry, which is valid only during the call.
	entry(v jsonspan.Value)
	// close returns what edits the history, or nil if it is read only.
	close(entries *list) transcript.Editor
}

// claim is how sure a format is that something is its own.
type claim uint8

const (
	notMine  claim = iota
	possible       // legal here, as in other formats
	likely         // more usual here than elsewhere
	certain        // no other format has it
	dialect        // certain, and a variant of a format that may be certain of it too
)

func claimsNothing(jsonspan.Value) claim { return notMine }

// Names lists the formats by the names that Options.Format takes.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// candidates returns the named format, or all of them for no name.
func candidates(name string) ([]*format, error) {
	if name == "" {
		return formats, nil
	}
	for i, f := range formats {
		if f.name == name {
			return formats[i : i+1], nil
		}
	}
	return nil, fmt.Errorf("unknown input format %q; use one of %s", name, strings.Join(Names(), ", "))
}

// detector weighs the claims on one history.
type detector struct {
	candidates []*format
	best       *format
	claim      claim
}

func (d *detector) entry(v jsonspan.Value) {
	for _, f := range d.candidates {
		d.weigh(f, f.claims(v))
	}
}

func (d *detector) request(v jsonspan.Value) {
	for _, f := range d.candidates {
		if f.claimsRequest != nil && v.Exists() {
			d.weigh(f, f.claimsRequest(v))
		}
	}
}

func (d *detector) weigh(f *format, c claim) {
	if c > d.claim {
		d.best, d.claim = f, c
	}
}
