package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// mentionsMessages reports whether text that did not parse opens as a history would.
func mentionsMessages(src *source.Source) bool {
	const sample = 64 << 10
	head := src.Bytes(jsonspan.Span{End: min(src.Size(), sample)})
	if head = bytes.TrimLeft(head, "\ufeff \t\r\n"); len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	for _, word := range []string{
		`"role"`, `'role'`, `"messages"`, `"parentUuid"`, `"sessionId"`, `"session_meta"`, `Message(`, `"tool_call_id"`, `"langchain`,
		`"ATIF-`, `"gen_ai.`, `"openinference.`, `"run_type"`, `"originalInput"`,
	} {
		if bytes.Contains(head, []byte(word)) {
			return true
		}
	}
	return false
}

// explainNothing says why a whole scan found no history.
func (f *File) explainNothing(scanner *source.Scanner) error {
	err := scanner.Err()
	if err == nil && len(scanner.Broken) > 0 {
		err = scanner.Broken[0]
	}
	switch refusal := knownUnreadable(f.Source); {
	case refusal != nil:
		return refusal
	case f.Source.Err() != nil, err != nil && mentionsMessages(f.Source):
		return err
	case err != nil && holdsSoundJSON(f.Source):
		return fmt.Errorf("%w: %w", ErrNoTranscript, err)
	case err != nil:
		return notJSON{fmt.Errorf("%w: %w", ErrNoTranscript, err)}
	case !scanner.Record().Exists():
		return notJSON{fmt.Errorf("%w: the input is empty", ErrNoTranscript)}
	case f.options.Path != "":
		return fmt.Errorf("%w at the path %q; it must lead to a list of messages, to an object that holds one, or to single messages",
			ErrNoTranscript, f.options.Path)
	case f.options.Format != "":
		return fmt.Errorf("%w in the %s format; leave out --input-format to have it detected", ErrNoTranscript, f.options.Format)
	}
	return fmt.Errorf("%w: it holds no messages in a known format; if they are nested, say where with --path", ErrNoTranscript)
}
