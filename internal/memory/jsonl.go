package memory

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const exportVersion = 1

// An exportLine is one line of an export.
type exportLine struct {
	Schema int `json:"schema"`
	Record
}

// WriteJSONL writes one record a line, in the form that Import reads.
func WriteJSONL(w io.Writer, records []Record) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for _, r := range records {
		if err := encoder.Encode(exportLine{exportVersion, r}); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// Import adds the records of an export, all of them or none. A line needs only
// "text". It masks secrets and skips exact repeats. Records keep their ids where
// the store has not used them. name stands for the input in errors.
func (s *Store) Import(ctx context.Context, name string, input io.Reader) (Counts, error) {
	data, err := io.ReadAll(input)
	if err != nil {
		return Counts{}, fmt.Errorf("%s: %w", name, err)
	}
	var batch []Record
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		r, err := parseLine(line)
		if err != nil {
			return Counts{}, fmt.Errorf("%s:%d: %w; nothing was imported", name, number, err)
		}
		batch = append(batch, r)
	}
	return s.addBatch(ctx, batch, false, nil)
}

func parseLine(data []byte) (Record, error) {
	var line exportLine
	err := json.Unmarshal(data, &line)
	switch line.Text = tidy(line.Text); {
	case line.Schema > exportVersion:
		return Record{}, fmt.Errorf("a newer winnow wrote this export (schema %d, not %d)", line.Schema, exportVersion)
	case err != nil:
		return Record{}, fmt.Errorf("not a memory record: %w", err)
	case line.Text == "":
		return Record{}, errors.New(`not a memory record: it has no "text"`)
	}
	return line.completed()
}
