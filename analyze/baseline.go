package analyze

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/winnow/winnow/internal/source"
)

// Baseline is the sizes of the sessions of an earlier run.
type Baseline struct{ sessions []sessionSize }

// sessionSize is what a comparison needs of a Profile, under the same JSON keys.
type sessionSize struct {
	Source      string `json:"source"`
	Path        string `json:"path"`
	CountMethod string `json:"count_method"`
	Tokens      int    `json:"tokens"`
	PeakTokens  int    `json:"peak_tokens"`
	ByTool      []Tool `json:"by_tool"`
}

// ReadBaseline reads what "winnow analyze --format json" wrote.
func ReadBaseline(r io.Reader) (*Baseline, error) {
	const remedy = "write one with winnow analyze --format json"
	var report struct {
		Schema      int           `json:"schema"`
		Transcripts []sessionSize `json:"transcripts"`
	}
	// A source also undoes compression, and the UTF-16 that PowerShell makes of redirected output.
	text, err := source.Open("", r)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(io.NewSectionReader(text, 0, text.Size()))
	err = decoder.Decode(&report)
	_, otherJSON := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the baseline is empty; " + remedy)
	case err != nil && !otherJSON:
		return nil, fmt.Errorf("the baseline is not valid JSON (%w); %s", err, remedy)
	case report.Schema > 1:
		return nil, fmt.Errorf("the baseline has schema %d, from a newer winnow; %s", report.Schema, remedy)
	case otherJSON || report.Schema != 1 || decoder.More():
		return nil, errors.New("this is not a baseline; " + remedy)
	case len(report.Transcripts) == 0:
		return nil, errors.New("the baseline holds no transcripts, so there is nothing to compare with; " + remedy)
	}
	for i := range report.Transcripts {
		s := &report.Transcripts[i]
		s.Path, s.PeakTokens = cmp.Or(s.Path, s.Source), max(s.PeakTokens, s.Tokens)
	}
	return &Baseline{report.Transcripts}, nil
}

// key is the same for a session however its path was typed, and on whichever system.
func (s sessionSize) key() string {
	place, ok := strings.CutPrefix(s.Source, s.Path)
	if !ok {
		return s.Source
	}
	path, _ := pathFrom(".", strings.ReplaceAll(s.Path, `\`, "/"))
	return path + place
}
