package transcript

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// HashID makes one RequestID of the numbers that together identify a request.
func HashID(parts ...uint64) uint64 {
	bytes := make([]byte, 0, 64)
	for _, part := range parts {
		bytes = binary.LittleEndian.AppendUint64(bytes, part)
	}
	return xxhash.Sum64(bytes)
}
