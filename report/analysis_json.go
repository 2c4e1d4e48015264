package report

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"

	"github.com/winnow/winnow/analyze"
)

// schemaVersion changes when a key of the JSON report goes or changes its meaning.
const schemaVersion = 1

// jsonAnalysis writes one document, with a line for each transcript.
type jsonAnalysis struct {
	w       io.Writer
	options AnalysisOptions
	started bool
}

func newJSONAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	return &jsonAnalysis{w: w, options: options}
}

func (j *jsonAnalysis) Add(p *analyze.Profile) error {
	opening := ","
	if !j.started {
		opening, j.started = `{"schema":`+strconv.Itoa(schemaVersion)+`,"transcripts":[`+"\n", true
	}
	if _, err := io.WriteString(j.w, opening); err != nil {
		return err
	}
	shown := *p
	shown.Results, shown.ByTool = j.options.topResults(p), ranked(p.ByTool, j.options, weightOfTool)
	return newJSONEncoder(j.w).Encode(&shown)
}

func (j *jsonAnalysis) Close() (err error) {
	if j.started {
		_, err = io.WriteString(j.w, "]}\n")
	}
	return err
}

// newJSONEncoder returns an encoder whose output holds no command for a CI runner.
func newJSONEncoder(w io.Writer) *json.Encoder { return json.NewEncoder(inertJSON{w}) }

// inertJSON takes whole JSON values, in which a # can stand only in a string.
type inertJSON struct{ w io.Writer }

func (j inertJSON) Write(value []byte) (int, error) {
	for rest, found := value, true; found; {
		var before []byte
		before, rest, found = bytes.Cut(rest, []byte("##"))
		_, err := j.w.Write(before)
		if found && err == nil {
			_, err = io.WriteString(j.w, `\u0023\u0023`)
		}
		if err != nil {
			return 0, err
		}
	}
	return len(value), nil
}
