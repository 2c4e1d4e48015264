package transcript

import "strings"

// ConversationPrefix is the CONVERSATION# of one of a file's transcripts, or "" if it is the only one.
func ConversationPrefix(transcripts []*Transcript, t *Transcript) string {
	if len(transcripts) == 1 {
		return ""
	}
	return strings.TrimPrefix(t.Name, t.Source.Name+"#") + "#"
}
