package report

import (
	"bytes"
	"encoding/json"
	"io"
)

// schemaVersion changes when a key of a JSON report goes or changes its meaning.
const schemaVersion = 1

// writeJSON writes one indented document.
func writeJSON[T any](w io.Writer, document T) error {
	encoder := newJSONEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// newJSONEncoder returns an encoder whose output holds no command for a CI runner.
func newJSONEncoder(w io.Writer) *json.Encoder { return json.NewEncoder(safeJSON{w}) }

// safeJSON takes whole JSON values, in which a # can stand only in a string.
type safeJSON struct{ w io.Writer }

func (j safeJSON) Write(value []byte) (int, error) {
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
