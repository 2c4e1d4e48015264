package reader

import "bytes"

// IsFailure reports whether text opens with an exit status other than 0.
func IsFailure(status []byte) bool {
	return len(status) > 0 && (status[0] == '-' || '1' <= status[0] && status[0] <= '9')
}

// StatusLength is how far from the end of a result OpenHands gives the exit status.
const StatusLength = 64

func EndsInFailure(result []byte) bool {
	_, status, _ := bytes.Cut(result[max(0, len(result)-StatusLength):], []byte("[Command finished with exit code "))
	return IsFailure(status)
}

const ReturnCode = "<returncode>"
