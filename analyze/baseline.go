package analyze

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Baseline is the sizes of the sessions of an earlier run.
type Baseline struct{ sessions []sessionSize }

// sessionSize is what a comparison needs of a Profile, under the same JSON keys.
type sessionSize struct {
	Source           string   `json:"source"`
	Path             string   `json:"path"`
	Session          string   `json:"session"`
	Parent           string   `json:"parent"`
	CountMethod      string   `json:"count_method"`
	Steps            int      `json:"steps"`
	Tokens           int      `json:"tokens"`
	PeakTokens       int      `json:"peak_tokens"`
	TotalInputTokens int      `json:"total_input_tokens"`
	Cost             *Cost    `json:"cost"`
	ByKind           Kinds    `json:"by_kind"`
	BySource         []Source `json:"by_source"` // nil in the first release's reports
	ByTool           []Tool   `json:"by_tool"`
}

func sizeOf(p *Profile) sessionSize {
	return sessionSize{
		Source: p.Source, Path: p.Path, Session: p.Session, Parent: p.Parent, CountMethod: p.CountMethod,
		Steps: p.Steps, Tokens: p.Tokens, PeakTokens: p.PeakTokens, TotalInputTokens: p.TotalInputTokens, Cost: p.Cost,
		ByKind: p.ByKind, BySource: p.BySource, ByTool: p.ByTool,
	}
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

// sourceView says how sessions that are compared are divided into sources.
type sourceView struct {
	live   bool // leave out the results that are no longer in the context
	byKind bool // some session names no sources but its tools
}

func viewOf(live bool, sessions []sessionSize) sourceView {
	return sourceView{live, slices.ContainsFunc(sessions, func(s sessionSize) bool { return s.BySource == nil && s.Tokens > 0 })}
}

// mean returns the tokens that each source has in the mean of some sessions.
func (v sourceView) mean(sessions ...sessionSize) map[sourceKey]float64 {
	tokens, results := map[sourceKey]float64{}, transcript.ToolResult.String()
	for _, s := range sessions {
		for kind, size := range s.ByKind.All() {
			if v.byKind && kind != results {
				tokens[sourceKey{kind, kind}] += float64(size)
			}
		}
		for _, source := range s.BySource {
			if !v.byKind && source.Kind != results {
				tokens[sourceKey{source.Kind, source.Name}] += float64(source.Tokens)
			}
		}
		for _, tool := range s.ByTool {
			if v.live {
				tool.Tokens = tool.LiveTokens
			}
			tokens[sourceKey{results, tool.Tool}] += float64(tool.Tokens)
		}
	}
	for key := range tokens {
		tokens[key] /= float64(len(sessions))
	}
	return tokens
}
