package report

import (
	"encoding/json"
	"io"

	"github.com/winnow/winnow/analyze"
)

// jsonAnalysis writes one document, with a line for each transcript.
type jsonAnalysis struct {
	w       io.Writer
	started bool
}

func newJSONAnalysis(w io.Writer, _ AnalysisOptions) Analysis { return &jsonAnalysis{w: w} }

func (j *jsonAnalysis) Add(p *analyze.Profile) error {
	opening := ","
	if !j.started {
		opening, j.started = `{"schema":1,"transcripts":[`+"\n", true
	}
	if _, err := io.WriteString(j.w, opening); err != nil {
		return err
	}
	return json.NewEncoder(j.w).Encode(p)
}

func (j *jsonAnalysis) Close() (err error) {
	if j.started {
		_, err = io.WriteString(j.w, "]}\n")
	}
	return err
}
