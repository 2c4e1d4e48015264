package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strconv"

	"github.com/winnow/winnow/analyze"
)

// jsonAnalysis writes one document. A long session's results and requests come
// to many megabytes, so they are encoded one at a time, each on a line of its own.
type jsonAnalysis struct {
	w       *bufio.Writer // keeps its first error for Flush
	options AnalysisOptions
	started bool
	billing *analyze.Billing
	value   bytes.Buffer
	encoder *json.Encoder // into value
	row     []byte        // the result or request that is being written
	err     error
}

func newJSONAnalysis(w io.Writer, options AnalysisOptions) Analysis {
	j := &jsonAnalysis{w: bufio.NewWriterSize(w, 32<<10), options: options, billing: newBilling("")}
	j.encoder = newJSONEncoder(&j.value)
	return j
}

func (j *jsonAnalysis) Add(p *analyze.Profile) error {
	opening := ",\n"
	if !j.started {
		opening, j.started = `{"schema":`+strconv.Itoa(schemaVersion)+`,"transcripts":[`+"\n", true
	}
	j.billing.Add(p)
	summary := struct {
		analyze.Profile
		Results  []analyze.Result  `json:"results,omitempty"` // these two hide the profile's
		Requests []analyze.Request `json:"requests,omitempty"`
	}{Profile: *p}
	summary.ByTool = ranked(p.ByTool, j.options, weightOfTool)
	j.write(opening, bytes.TrimSuffix(j.encode(&summary), []byte("}")))
	writeList(j, "results", j.options.topResults(p), j.result)
	writeList(j, "requests", p.Requests, j.request)
	j.write("}", nil)
	return cmp.Or(j.err, j.w.Flush())
}

func writeList[Item any](j *jsonAnalysis, key string, items []Item, encode func(*Item)) {
	j.write(",\n\""+key+`":[`, nil)
	separator := "\n"
	for i := range items {
		j.row = j.row[:0]
		encode(&items[i])
		j.write(separator, j.row)
		separator = ",\n"
	}
	j.write("]", nil)
}

// encode returns a value's JSON, which lasts until the next call.
func (j *jsonAnalysis) encode(value any) []byte {
	j.value.Reset()
	j.err = cmp.Or(j.err, j.encoder.Encode(value))
	return bytes.TrimSpace(j.value.Bytes())
}

func (j *jsonAnalysis) write(punctuation string, value []byte) {
	_, _ = j.w.WriteString(punctuation)
	_, _ = j.w.Write(value)
}

func (j *jsonAnalysis) Close() error {
	if j.started {
		j.write("\n],\n"+`"total":`, j.encode(j.options.filter.statement(j.billing.Statement()).Total))
		j.write("}\n", nil)
	}
	return cmp.Or(j.err, j.w.Flush())
}
