package reader

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
)

// ReportsFailure reports whether a result, a string or a list of parts, gives the exit status of a command that failed.
// That stands in a header or at either end, in plain ASCII, so the rest is not decoded.
func ReportsFailure(result jsonspan.Value) bool {
	const longestHeader, longestStatus = 16 << 10, 64
	raw := bytes.Trim(result.First().Get("text").Or(result).Raw(), `"`)
	var ends string
	if header, _, found := bytes.Cut(raw[:min(len(raw), longestHeader)], []byte(`\nOutput:`)); found && bytes.Contains(header, []byte("Wall time")) {
		ends = string(header) + `\nOutput:`
	} else {
		ends = string(raw[:min(len(raw), longestStatus)]) + `\n…` + string(raw[max(0, len(raw)-longestStatus):])
	}
	return agent.ReadOutput(strings.ReplaceAll(ends, `\n`, "\n")).Failed
}
