package source

import (
	"errors"
	"fmt"
)

const (
	// maxBroken is the most lines that are passed over as broken.
	maxBroken = 10_000
	// A broken value is parsed again from each of its lines that might start a record, until the parses that
	// failed add up to maxRetries times the input, and freeRetries bytes more.
	maxRetries  = 2
	freeRetries = 16 << 20

	// An input may have freeParts parts, or one for each partSize bytes if that is more.
	freeParts = 500_000
	partSize  = 100
)

// ErrOverLimit means that an input, whatever it holds, would take memory or time out of all proportion to its size.
var ErrOverLimit = errors.New("over a limit")

// MaxParts is the most records, messages or blocks that the text may hold, since each takes memory however short it is.
func (s *Source) MaxParts() int { return int(max(freeParts, s.size/partSize)) }

// TooMany is the error for more than a limit of some kind of part, reached at a line or, for 0, at no one place.
func TooMany(line, limit int, parts string) error {
	err := fmt.Errorf("%w: an input of this size may hold %d %s; split it into smaller files", ErrOverLimit, limit, parts)
	if line > 0 {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}
