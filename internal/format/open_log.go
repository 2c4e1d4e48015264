package format

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// OpenLog is Open for the log at a path that a client gave. The caller closes the file, unless there is an error.
func OpenLog(options Options) (*File, io.Closer, error) {
	if info, err := os.Stat(options.Name); err != nil || !info.Mode().IsRegular() { // opening a pipe could block for good
		return nil, nil, fmt.Errorf("the session's log, %q, is not a file", options.Name)
	}
	log, err := os.Open(options.Name)
	if err != nil {
		return nil, nil, err
	}
	file, err := Open(log, options)
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("%s: %w", options.Name, err), log.Close())
	}
	return file, log, nil
}
