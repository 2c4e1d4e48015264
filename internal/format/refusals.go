package format

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/texts"
)

// unreadable is a client's log that winnow knows and does not read.
type unreadable struct{ client, reason string }

func (u unreadable) Error() string {
	return "this is " + u.client + ", which winnow does not read: " + u.reason
}

// Is has a folder's search skip such a log, as it does any file that holds no history.
func (unreadable) Is(target error) bool { return target == ErrNoTranscript }

// knownUnreadable recognises Cursor's and Aider's logs by how they open. It returns nil for anything else.
func knownUnreadable(src *source.Source) error {
	const sample = 64 << 10
	head := bytes.TrimLeft(src.Bytes(jsonspan.Span{End: min(src.Size(), sample)}), "\ufeff \t\r\n")
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	opening := string(head[:min(len(head), 300)])
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	first, isJSON := jsonspan.Of(string(firstLine)), texts.HasAnyPrefix(opening, "{", "[")
	switch {
	case texts.HasAnyPrefix(opening, "# aider chat started at", "TO LLM 2"):
		return unreadable{"a log of Aider", "it is text for people, with no tool calls or results and no sure way to tell its messages apart"}
	case first.Get("role").IsString() && first.Get("message", "content").Exists() && first.Len() == 2,
		texts.HasAnyPrefix(opening, "user:") && has("<user_query>"),
		!isJSON && strings.Contains(opening, "Exported on") && strings.Contains(opening, "from Cursor"):
		return unreadable{"a transcript of Cursor", "it leaves out the tools' results, which are most of a context, so any figure would be wrong"}
	case texts.HasAnyPrefix(opening, "SQLite format 3") && (has("cursorDiskKV") || has("CREATE TABLE blobs")),
		isJSON && (has(`"bubbleId"`) || has(`"composerId"`)):
		return unreadable{"a chat store of Cursor", "it holds what the editor shows, and not what the model was sent"}
	}
	return nil
}
