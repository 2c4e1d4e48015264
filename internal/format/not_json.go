package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/winnow/winnow/internal/source"
)

// notJSON marks an ErrNoTranscript whose input is empty or is not sound JSON.
type notJSON struct{ error }

func (e notJSON) Unwrap() error { return e.error }

// IsNotJSON reports whether an input that holds no transcript is empty or is not sound JSON. It may then be a transcript that was damaged.
func IsNotJSON(err error) bool {
	_, marked := errors.AsType[notJSON](err)
	return marked
}

// holdsSoundJSON recognises a small file of values that the scanner passes over, such as strings and numbers.
func holdsSoundJSON(src *source.Source) bool {
	const largest = 1 << 20
	if src.Size() > largest {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(src.Bytes(src.All())))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}
