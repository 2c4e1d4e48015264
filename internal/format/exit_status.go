package format

import "bytes"

// isFailure reports whether text opens with an exit status other than 0.
func isFailure(status []byte) bool {
	return len(status) > 0 && (status[0] == '-' || '1' <= status[0] && status[0] <= '9')
}

// statusLength is how far from the end of a result OpenHands gives the exit status.
const statusLength = 64

func endsInFailure(result []byte) bool {
	_, status, _ := bytes.Cut(result[max(0, len(result)-statusLength):], []byte("[Command finished with exit code "))
	return isFailure(status)
}
